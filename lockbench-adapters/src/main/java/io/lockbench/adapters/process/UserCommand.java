package io.lockbench.adapters.process;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lockbench.domain.Durations;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Waits;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Runs a program that a scenario names. No shell interprets its arguments, and it ends if LockBench does. */
public final class UserCommand {
    private static final Duration OUTPUT_DRAIN_TIMEOUT = Duration.ofMillis(200);

    // Runs the program in a process group of its own, and kills the group if the input from this JVM closes first.
    private static final String GROUP_WATCHDOG = """
            exec 3<&0 4>&2 2>/dev/null
            trap : HUP INT TERM
            set -m
            (exec -- "$@") </dev/null 2>&4 3<&- 4>&- &
            group=$!
            (read -r _ <&3; kill -9 -- "-$group") >/dev/null 4>&- &
            watchdog=$!
            wait "$group"
            status=$?
            kill -0 "$group" && kill -9 -- "-$group"
            kill -9 "$watchdog"
            exit "$status"
            """;

    private UserCommand() {}

    /**
     * Throws {@link EnvironmentException} unless the program exits with 0 within {@code timeout}. Interruptible.
     *
     * @param subject names the command in an error message
     * @param redactor masks the secrets in each line of output
     */
    public static void runCommand(
            String subject, List<String> command, Path directory, Duration timeout, UnaryOperator<String> redactor) {
        Process process = startProcess(subject, command, directory);
        OutputTail outputTail = new OutputTail();
        // A platform thread, because reading a pipe would block a virtual thread's carrier.
        CompletableFuture<?> outputClosed = CompletableFuture.runAsync(
                () -> outputTail.readOutput(process, _ -> {}),
                Thread.ofPlatform().daemon()::start);
        try {
            if (Waits.waitFor(Processes.createExitFuture(process, timeout))) {
                return;
            }
            String reason = process.isAlive()
                    ? "it did not end within " + Durations.format(timeout)
                    : "exit code " + process.exitValue();
            Waits.waitFor(outputClosed
                    .thenApply(_ -> true)
                    .completeOnTimeout(false, OUTPUT_DRAIN_TIMEOUT.toMillis(), MILLISECONDS));
            throw new EnvironmentException("%s failed (%s). %s"
                    .formatted(
                            subject,
                            reason,
                            ServerExit.formatOutput(outputTail.listLines().stream()
                                    .map(redactor)
                                    .toList())));
        } finally {
            Processes.closeInput(process);
            Processes.createExitFuture(process, OUTPUT_DRAIN_TIMEOUT).join();
            Processes.killTree(process);
        }
    }

    private static Process startProcess(String subject, List<String> command, Path directory) {
        List<String> wrapper = Processes.IS_WINDOWS ? List.of() : List.of("bash", "-c", GROUP_WATCHDOG, "lockbench");
        ProcessBuilder builder = Processes.createBuilder(
                        Stream.concat(wrapper.stream(), command.stream()).toList())
                .directory(directory.toFile());
        try {
            Process process = builder.start();
            if (Processes.IS_WINDOWS) {
                Processes.closeInput(process);
                var _ = process.onExit().thenRun(Watchdog.watchProcess(process.pid())::close);
            }
            return process;
        } catch (IOException e) {
            throw new EnvironmentException(subject + " cannot start", e);
        }
    }
}
