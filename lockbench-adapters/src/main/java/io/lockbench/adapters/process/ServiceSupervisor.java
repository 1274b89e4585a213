package io.lockbench.adapters.process;

import io.lockbench.domain.Waits;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A small JVM that is the parent of one instance of a user's service. It kills the instance's process tree when its
 * input closes, which happens on any exit of LockBench, or when the command exits. It exits with the command's code.
 */
public final class ServiceSupervisor {
    private static final int START_FAILURE_EXIT_CODE = 127;
    private static final Duration SCAN_INTERVAL = Duration.ofSeconds(1);
    private static final Duration KILL_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration KILL_POLL_INTERVAL = Duration.ofMillis(5);

    // If SIGKILL ends the supervisor itself, this kills the process group that it leads.
    private static final String GROUP_WATCHDOG = "read -r _; kill -s KILL -- \"-$PPID\"";

    private final Subreaper subreaper = Subreaper.registerCurrentProcess();

    /** Without a subreaper, an orphan is known only from an earlier scan. Parents precede their children. */
    private final Set<ProcessHandle> knownProcesses = new LinkedHashSet<>();

    /** The JDK reaps these. The references also keep their input pipes open. */
    private final List<Process> startedProcesses = new ArrayList<>();

    private ServiceSupervisor() {}

    /** Writes the input that {@link #main} reads. The variables override those that the supervisor inherits. */
    static void writeLaunch(OutputStream stream, Path directory, List<String> command, Map<String, String> variables)
            throws IOException {
        DataOutputStream output = new DataOutputStream(stream);
        writeStrings(output, List.of(directory.toString()));
        writeStrings(output, command);
        writeStrings(
                output,
                variables.entrySet().stream()
                        .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
                        .toList());
        output.flush();
    }

    private static void writeStrings(DataOutputStream output, List<String> strings) throws IOException {
        output.writeInt(strings.size());
        for (String string : strings) {
            output.writeUTF(string);
        }
    }

    private static List<String> readStrings(DataInputStream input) throws IOException {
        List<String> strings = new ArrayList<>();
        for (int remainingCount = input.readInt(); remainingCount > 0; remainingCount--) {
            strings.add(input.readUTF());
        }
        return strings;
    }

    private static ProcessBuilder readLaunch(DataInputStream input) throws IOException {
        ProcessBuilder builder = new ProcessBuilder()
                .directory(new File(readStrings(input).getFirst()))
                .command(readStrings(input));
        List<String> namesAndValues = readStrings(input);
        for (int index = 0; index < namesAndValues.size(); index += 2) {
            builder.environment().put(namesAndValues.get(index), namesAndValues.get(index + 1));
        }
        return builder.redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.INHERIT);
    }

    public static void main(String[] arguments) throws InterruptedException {
        ServiceSupervisor supervisor = new ServiceSupervisor();
        Runtime.getRuntime().addShutdownHook(new Thread(supervisor::killTree));
        Process process;
        try {
            process = supervisor.startCommand(readLaunch(new DataInputStream(System.in)));
        } catch (IOException e) {
            System.err.println(e.getMessage());
            System.exit(START_FAILURE_EXIT_CODE);
            return;
        }
        Thread.ofPlatform().daemon().start(ServiceSupervisor::exitAtEndOfInput);
        do {
            supervisor.scanProcesses();
        } while (!process.waitFor(SCAN_INTERVAL));
        System.exit(process.exitValue());
    }

    private static void exitAtEndOfInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            // A broken pipe also means that LockBench has exited.
        }
        System.exit(0);
    }

    private synchronized Process startCommand(ProcessBuilder builder) throws IOException {
        if (!Processes.IS_WINDOWS) {
            startedProcesses.add(new ProcessBuilder("/bin/sh", "-c", GROUP_WATCHDOG).start());
        }
        startedProcesses.add(builder.start());
        return startedProcesses.getLast();
    }

    /** Updates {@link #knownProcesses}, and reaps the orphans that have exited. */
    private synchronized void scanProcesses() {
        knownProcesses.stream()
                .filter(process -> startedProcesses.stream().noneMatch(started -> started.pid() == process.pid()))
                .forEach(subreaper::reapIfExited);
        knownProcesses.removeIf(process -> !process.isAlive());
        ProcessHandle.current().descendants().forEach(knownProcesses::add);
    }

    /** Repeats until a scan after the last exit finds no process, because one can fork between a scan and its kill. */
    private synchronized void killTree() {
        long deadlineNanos = System.nanoTime() + KILL_TIMEOUT.toNanos();
        scanProcesses();
        while (!knownProcesses.isEmpty() && System.nanoTime() - deadlineNanos < 0) {
            knownProcesses.forEach(ProcessHandle::destroyForcibly);
            Waits.sleep(KILL_POLL_INTERVAL);
            scanProcesses();
        }
    }
}
