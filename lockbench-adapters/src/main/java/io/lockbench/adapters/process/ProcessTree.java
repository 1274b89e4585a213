package io.lockbench.adapters.process;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lockbench.domain.EnvironmentException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** One execution of a service's command, with all of its descendants, under a {@link ServiceSupervisor}. */
final class ProcessTree {
    private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration SIGNAL_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration OUTPUT_DRAIN_TIMEOUT = Duration.ofSeconds(1);

    /** These apply to every JVM, and may load an agent that opens a port. Only the service gets them. */
    private static final List<String> JVM_OPTION_VARIABLES =
            List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

    private final Process supervisor;
    private final CompletableFuture<Integer> exitCode;

    /** Starts {@code command} without waiting for it. */
    ProcessTree(List<String> command, Map<String, String> variables, Path directory, ServiceLog log) {
        ProcessBuilder builder = Processes.createBuilder(Processes.detachFromProcessGroup(List.of(
                Processes.JAVA,
                "-Xmx16m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                ServiceSupervisor.class.getName())));
        Map<String, String> overrides = new HashMap<>(variables);
        for (String name : JVM_OPTION_VARIABLES) {
            String value = builder.environment().remove(name);
            if (value != null) {
                overrides.putIfAbsent(name, value);
            }
        }
        try {
            this.supervisor = builder.start();
        } catch (IOException e) {
            throw new EnvironmentException("cannot start the supervisor of the service", e);
        }
        // A platform thread, because reading a pipe would block a virtual thread's carrier.
        CompletableFuture<Boolean> outputClosed = CompletableFuture.runAsync(
                        () -> log.readOutput(supervisor.getInputStream()),
                        Thread.ofPlatform().daemon().name("service output")::start)
                .thenApply(_ -> true);
        this.exitCode = supervisor
                .onExit()
                .thenCompose(_ -> outputClosed.completeOnTimeout(false, OUTPUT_DRAIN_TIMEOUT.toMillis(), MILLISECONDS))
                .thenApply(_ -> supervisor.exitValue());
        try {
            ServiceSupervisor.writeLaunch(supervisor.getOutputStream(), directory, command, overrides);
        } catch (IOException e) {
            killTree();
            throw new EnvironmentException(
                    "cannot pass service.command and service.env to the supervisor of the service", e);
        }
    }

    /** Completes after the tree has ended and its output is in the log. */
    CompletableFuture<Integer> getExitCode() {
        return exitCode;
    }

    /** Sends SIGSTOP to every process. Returns an action that sends SIGCONT. */
    Runnable pauseTree() {
        Set<ProcessHandle> pausedProcesses = new HashSet<>();
        // A process can fork between a scan and its signal.
        while (true) {
            List<ProcessHandle> runningProcesses =
                    supervisor.descendants().filter(pausedProcesses::add).toList();
            if (runningProcesses.isEmpty()) {
                return () -> sendSignal("CONT", pausedProcesses);
            }
            sendSignal("STOP", runningProcesses);
        }
    }

    /** Ignores a process that has exited. */
    private static void sendSignal(String signal, Collection<ProcessHandle> processes) {
        List<String> command = new ArrayList<>(
                List.of("/bin/sh", "-c", "kill -s " + signal + " \"$@\" 2>/dev/null; exit 0", "lockbench-signal"));
        processes.stream()
                .filter(ProcessHandle::isAlive)
                .forEach(process -> command.add(String.valueOf(process.pid())));
        if (Processes.readOutput(command, SIGNAL_TIMEOUT).isEmpty()) {
            throw new EnvironmentException("cannot send SIG" + signal + " to the service");
        }
    }

    /** Sends SIGKILL to every process, and waits for their exit. Ignores interrupts, since it is part of every cleanup. */
    void killTree() {
        ChildCpuTimes.recordBeforeKill(supervisor.toHandle());
        Processes.closeInput(supervisor);
        exitCode.copy()
                .completeOnTimeout(0, EXIT_TIMEOUT.toMillis(), MILLISECONDS)
                .join();
        Processes.killTree(supervisor);
    }
}
