package io.lockbench.adapters.process;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lockbench.domain.Durations;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.ShellCommands;
import io.lockbench.domain.Waits;
import io.lockbench.domain.workload.service.Readiness;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One instance of a started service, which keeps its port and its log across restarts. */
public final class ServiceInstance implements FaultableProcess {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);
    private static final int POLLS_PER_LOG_SAVE = 20;

    /** The time from the closing of the port to the exit of the supervisor. */
    private static final Duration EXIT_DELAY = Duration.ofSeconds(3);

    private final String name;
    private final ServiceLaunch launch;
    private final ServiceLog log;
    private final ReadinessProbe probe;
    private final Consumer<String> exitListener;

    /** Null before the start and after a kill. */
    private volatile @Nullable ProcessTree tree;

    private boolean terminated;

    /**
     * @param name the subject of messages, such as "instance 2 of the service"
     * @param exitListener receives a description if the instance exits by itself after it was ready
     */
    public ServiceInstance(
            String name, ServiceLaunch launch, Readiness readiness, ServiceLog log, Consumer<String> exitListener) {
        this.name = name;
        this.launch = launch;
        this.log = log;
        this.probe = new ReadinessProbe(launch.port(), readiness);
        this.exitListener = exitListener;
    }

    public static String formatUrl(int port) {
        return "http://" + Server.LOOPBACK + ":" + port;
    }

    public static int findFreePort() {
        return LocalServers.findFreePort();
    }

    /** Starts the command, without waiting for it. */
    public synchronized void launchProcess() {
        if (terminated) {
            throw new CancellationException("the service was terminated");
        }
        killProcess();
        log.addNote("starting %s on port %s: %s"
                .formatted(name, launch.port(), ShellCommands.formatCommand(launch.command())));
        tree = new ProcessTree(launch.command(), launch.variables(), launch.directory(), log);
    }

    /** Waits until the launched instance is ready, and meanwhile saves its log. Throws {@link EnvironmentException} if it exits or times out. */
    public void waitUntilReady() {
        waitUntilReady(log::saveFile);
    }

    private void waitUntilReady(Runnable periodicAction) {
        ProcessTree launchedTree = tree;
        long deadlineNanos = System.nanoTime() + probe.readiness().timeout().toNanos();
        // Another fault may kill the instance during its start.
        for (int pollCount = 1; launchedTree != null && launchedTree.equals(tree); pollCount++) {
            Optional<String> problem = probe.findProblem();
            Shutdown.checkCancelled();
            if (launchedTree.getExitCode().isDone() && launchedTree.equals(tree)) {
                int exitCode = launchedTree.getExitCode().join();
                throw createStartFailure(
                        exitCode == 0
                                ? "exit code 0; service.command must keep running in the foreground"
                                : "exit code " + exitCode);
            }
            if (problem.isEmpty()) {
                var _ = launchedTree
                        .getExitCode()
                        .thenAcceptAsync(exitCode -> reportExit(launchedTree, exitCode), Thread::startVirtualThread);
                return;
            }
            if (System.nanoTime() - deadlineNanos > 0) {
                throw createStartFailure("it was not ready within the service.ready.timeout of %s: %s"
                        .formatted(Durations.format(probe.readiness().timeout()), problem.get()));
            }
            if (pollCount % POLLS_PER_LOG_SAVE == 0) {
                periodicAction.run();
            }
            Waits.sleep(POLL_INTERVAL);
        }
    }

    private EnvironmentException createStartFailure(String reason) {
        killProcess();
        return new EnvironmentException(
                "%s failed to start (%s). %s".formatted(name, reason, log.describeLastOutput()));
    }

    private void reportExit(ProcessTree exitedTree, int exitCode) {
        if (exitedTree.equals(tree) && !Shutdown.isInProgress()) {
            exitListener.accept(describeExit("exit code " + exitCode));
        }
    }

    private String describeExit(String reason) {
        return "%s exited unexpectedly (%s). %s".formatted(name, reason, log.describeLastOutput());
    }

    /** Describes the exit of an instance whose port is closed, which includes a server whose wrapper is still running. */
    public Optional<String> findExit() {
        ProcessTree currentTree = tree;
        if (currentTree == null || !probe.isRefusingConnections()) {
            return Optional.empty();
        }
        return Optional.of(describeExit(Waits.waitFor(currentTree
                .getExitCode()
                .thenApply(exitCode -> "exit code " + exitCode)
                .completeOnTimeout(
                        "its port is closed, although service.command is still running",
                        EXIT_DELAY.toMillis(),
                        MILLISECONDS))));
    }

    @Override
    public Runnable pauseProcess() {
        ProcessTree currentTree = tree;
        return currentTree == null ? () -> {} : currentTree.pauseTree();
    }

    @Override
    public synchronized void killProcess() {
        ProcessTree killedTree = tree;
        tree = null;
        if (killedTree != null) {
            killedTree.killTree();
        }
    }

    /** Does not save the log, since a storm is running. */
    @Override
    public void restartProcess() {
        launchProcess();
        waitUntilReady(() -> {});
    }

    public void saveLog() {
        log.saveFile();
    }

    /** Kills the instance, and rejects any later start. */
    public synchronized void terminateProcess() {
        terminated = true;
        killProcess();
    }
}
