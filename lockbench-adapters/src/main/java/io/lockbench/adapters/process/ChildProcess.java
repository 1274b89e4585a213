package io.lockbench.adapters.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Waits;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A child process that terminates with LockBench. Its standard input is a pipe from this JVM, which the operating
 * system closes on any exit, including SIGKILL. The process, or a watchdog shell, waits for that end of file.
 */
final class ChildProcess implements AutoCloseable {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(20);
    private static final Duration TERMINATION_TIMEOUT = Duration.ofSeconds(1);
    private static final Duration OUTPUT_DRAIN_TIMEOUT = Duration.ofMillis(200);
    private static final Logger LOG = LoggerFactory.getLogger(ChildProcess.class);

    // exec replaces the shell with the program, so $$ is the program's process id.
    private static final String WATCHDOG_SCRIPT = """
            exec 3<&0
            (trap '' HUP INT TERM; read -r _ <&3; kill -s "$1" $$) >/dev/null 2>&1 &
            shift
            exec "$@" </dev/null 3<&-
            """;

    // A stopped process cannot read end of file, so this script sends SIGCONT on any exit of LockBench.
    private static final String PAUSE_SCRIPT =
            "trap '' HUP INT TERM; kill -s STOP \"$1\" && echo paused; read -r _; kill -s CONT \"$1\"";

    private final String name;
    private final Process process;
    private final OutputTail outputTail = new OutputTail();

    /** The first output line that reports readiness, or empty if the output closed without one. */
    private final CompletableFuture<Optional<String>> readyLine = new CompletableFuture<>();

    private final CompletableFuture<Boolean> outputClosed = new CompletableFuture<>();
    private volatile boolean killed;

    /** Starts a program that exits when its standard input closes. */
    ChildProcess(String name, List<String> command, Predicate<String> isReady) {
        this.name = name;
        try {
            this.process = Processes.createBuilder(command).start();
        } catch (IOException e) {
            throw new EnvironmentException("cannot start " + name, e);
        }
        Thread.ofPlatform().daemon().name(name + " output").start(() -> readOutput(isReady));
    }

    /** Starts any program, with a watchdog that kills it when LockBench exits. */
    static ChildProcess startWithWatchdog(String name, List<String> command, Predicate<String> isReady) {
        if (Processes.IS_WINDOWS) {
            ChildProcess child = new ChildProcess(name, command, isReady);
            ChildProcess watchdog = Watchdog.watchProcess(child.process.pid());
            var _ = child.process.onExit().thenRun(watchdog::close);
            return child;
        }
        return new ChildProcess(name, addWatchdog("KILL", command), isReady);
    }

    /**
     * Starts a server that ends its own child processes and releases its shared memory on SIGQUIT, which the watchdog
     * sends. The terminal's Ctrl-C does not reach the server, so it stays available during LockBench's cleanup.
     */
    static ChildProcess startWithQuitWatchdog(String name, List<String> command, Predicate<String> isReady) {
        if (Processes.IS_WINDOWS) {
            return startWithWatchdog(name, command, isReady);
        }
        return new ChildProcess(name, Processes.detachFromProcessGroup(addWatchdog("QUIT", command)), isReady);
    }

    private static List<String> addWatchdog(String signal, List<String> command) {
        return Stream.concat(
                        Stream.of("/bin/sh", "-c", WATCHDOG_SCRIPT, "lockbench-watchdog", signal), command.stream())
                .toList();
    }

    private void readOutput(Predicate<String> isReady) {
        outputTail.readOutput(process, line -> {
            LOG.info("{}: {}", name, line);
            if (isReady.test(line)) {
                readyLine.complete(Optional.of(line));
            }
        });
        outputClosed.complete(true);
        readyLine.complete(Optional.empty());
    }

    /** Writes {@code line} to standard input. Used for secrets, since other users can read a command line. */
    void writeLine(String line) {
        try {
            process.getOutputStream().write((line + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            throw createStartFailure();
        }
    }

    /** Returns the line that reported readiness. Kills the process and throws if it exits or times out first. */
    String waitUntilReady() {
        var _ = readyLine.completeOnTimeout(Optional.empty(), START_TIMEOUT.toMillis(), MILLISECONDS);
        return Waits.waitFor(readyLine).orElseThrow(this::createStartFailure);
    }

    boolean isReady() {
        return readyLine.getNow(Optional.empty()).isPresent();
    }

    void waitForSuccess() {
        if (!Waits.waitFor(Processes.createExitFuture(process, START_TIMEOUT))) {
            throw createStartFailure();
        }
    }

    /** Calls {@code listener} if the process exits other than by {@link #close} or the JVM's shutdown. */
    void addExitListener(Consumer<ServerExit> listener) {
        var _ = process.onExit().thenRun(() -> {
            if (!killed) {
                drainOutput();
                if (!Shutdown.isInProgress()) {
                    listener.accept(new ServerExit(process.exitValue(), outputTail.listLines()));
                }
            }
        });
    }

    /** Sends SIGSTOP. Returns an action that sends SIGCONT. */
    Runnable pauseProcess() {
        ChildProcess pauser = new ChildProcess(
                "kill -s STOP",
                List.of("/bin/sh", "-c", PAUSE_SCRIPT, "lockbench-pause", String.valueOf(process.pid())),
                _ -> true);
        try {
            if (!pauser.waitUntilReady().equals("paused")) {
                throw pauser.createStartFailure();
            }
        } catch (RuntimeException e) {
            Processes.closeInput(pauser.process);
            throw e;
        }
        return pauser::requestExit;
    }

    /** Closes the input, and returns whether the process then exited with code 0. An interrupt ends the wait. */
    boolean requestExit() {
        Processes.closeInput(process);
        try {
            return process.waitFor(EXIT_TIMEOUT) && process.exitValue() == 0;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    boolean outputContains(String text) {
        return outputTail.listLines().stream().anyMatch(line -> line.contains(text));
    }

    private void drainOutput() {
        outputClosed
                .completeOnTimeout(false, OUTPUT_DRAIN_TIMEOUT.toMillis(), MILLISECONDS)
                .join();
    }

    private EnvironmentException createStartFailure() {
        drainOutput();
        Processes.createExitFuture(process, OUTPUT_DRAIN_TIMEOUT).join();
        String reason = process.isAlive() ? "it did not report readiness" : "exit code " + process.exitValue();
        Processes.killTree(process);
        return new EnvironmentException(
                "%s failed to start (%s). %s".formatted(name, reason, ServerExit.formatOutput(outputTail.listLines())));
    }

    /** Closes the input as LockBench's exit would, and sends SIGKILL if the process does not exit promptly. */
    void terminateProcess() {
        killed = true;
        Processes.closeInput(process);
        Processes.createExitFuture(process, TERMINATION_TIMEOUT).join();
        Processes.killTree(process);
    }

    /** Sends SIGKILL to the process and its descendants. */
    @Override
    public void close() {
        killed = true;
        ChildCpuTimes.recordBeforeKill(process.toHandle());
        Processes.killTree(process);
    }
}
