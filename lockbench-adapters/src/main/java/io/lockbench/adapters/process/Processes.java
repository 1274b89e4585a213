package io.lockbench.adapters.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lockbench.domain.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Bounded operations on operating system processes. */
final class Processes {
    static final boolean IS_WINDOWS = System.getProperty("os.name").startsWith("Windows");
    static final boolean IS_LINUX = System.getProperty("os.name").equals("Linux");
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private static final Path SETSID = Path.of("/usr/bin/setsid");
    private static final Duration KILL_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration SELF_TERMINATION_TIMEOUT = Duration.ofMillis(100);

    private Processes() {}

    static List<String> appendArguments(List<String> command, String... arguments) {
        return Stream.concat(command.stream(), Stream.of(arguments)).toList();
    }

    /** Merges the error stream into the output, and omits the LOCKBENCH_ variables, which may hold credentials. */
    static ProcessBuilder createBuilder(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("LOCKBENCH_"));
        return builder;
    }

    /** Returns a command that runs outside LockBench's process group, if the system has setsid. The process id is the same. */
    static List<String> detachFromProcessGroup(List<String> command) {
        return Files.isExecutable(SETSID)
                ? Stream.concat(Stream.of(SETSID.toString()), command.stream()).toList()
                : command;
    }

    /** Returns the command's standard output, or empty if it fails or exceeds {@code timeout}. Interruptible. */
    static Optional<String> readOutput(List<String> command, Duration timeout) {
        Process process;
        try {
            process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        } catch (IOException e) {
            return Optional.empty();
        }
        try {
            // A platform thread, because reading a pipe would block a virtual thread's carrier.
            return Waits.waitFor(CompletableFuture.supplyAsync(
                            () -> readUntilExit(process), Thread.ofPlatform().daemon()::start)
                    .completeOnTimeout(Optional.empty(), timeout.toMillis(), MILLISECONDS));
        } finally {
            // A watchdog kills its whole process group when the input closes, which no concurrent fork escapes.
            closeInput(process);
            createExitFuture(process, SELF_TERMINATION_TIMEOUT).join();
            killTree(process);
        }
    }

    private static Optional<String> readUntilExit(Process process) {
        try {
            String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
            return process.waitFor() == 0 ? Optional.of(output) : Optional.empty();
        } catch (IOException | InterruptedException e) {
            return Optional.empty();
        }
    }

    static void closeInput(Process process) {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            // The process has already exited.
        }
    }

    /** Completes when the process exits or {@code timeout} elapses, with whether it exited with code 0. */
    static CompletableFuture<Boolean> createExitFuture(Process process, Duration timeout) {
        return process.onExit()
                .thenApply(exited -> exited.exitValue() == 0)
                .completeOnTimeout(false, timeout.toMillis(), MILLISECONDS);
    }

    /** Sends SIGKILL to the process and its descendants. Ignores interrupts, since it is part of every cleanup. */
    static void killTree(Process process) {
        List<ProcessHandle> descendants =
                process.isAlive() ? process.descendants().toList() : List.of();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        createExitFuture(process, KILL_TIMEOUT).join();
    }
}
