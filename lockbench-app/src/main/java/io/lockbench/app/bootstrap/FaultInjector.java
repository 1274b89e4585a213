package io.lockbench.app.bootstrap;

import static java.util.Objects.requireNonNull;

import io.lockbench.adapters.process.FaultableProcess;
import io.lockbench.adapters.process.Server;
import io.lockbench.adapters.proxy.FaultProxy;
import io.lockbench.adapters.redis.RedisServer;
import io.lockbench.domain.Waits;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.fault.Fault;
import io.lockbench.domain.fault.FaultAction;
import io.lockbench.domain.fault.FaultPort;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Injects the faults of one trial into the processes and proxies that the run started. */
final class FaultInjector implements FaultPort, AutoCloseable {
    private final Network network;
    private final DatabaseEngine engine;
    private final IntFunction<FaultableProcess> instances;
    private final IntConsumer onInstanceRestarted;
    /** Reverts the changes that must stay in effect until the trial's cleanup. */
    private final Cleanup deferredCleanup = new Cleanup();

    private @Nullable Server replica;

    /** {@code instances} and {@code onInstanceRestarted} take a zero-based instance index. */
    FaultInjector(
            Network network,
            DatabaseEngine engine,
            IntFunction<FaultableProcess> instances,
            IntConsumer onInstanceRestarted) {
        this.network = network;
        this.engine = engine;
        this.instances = instances;
        this.onInstanceRestarted = onInstanceRestarted;
    }

    /** Creates an injector for a workload that has no instances. */
    FaultInjector(Network network, DatabaseEngine engine) {
        this(
                network,
                engine,
                index -> {
                    throw new IllegalArgumentException("the workload has no instance with index " + index);
                },
                _ -> {});
    }

    /**
     * Starts the failover replica and adds the baseline latency, if configured. Call after the shop's data is created.
     */
    void prepareFaults(Settings settings) {
        if (settings.hasFault(Fault.Kind.REDIS_FAILOVER::equals)) {
            replica = network.servers.startSpareRedis(network.getPrimaryRedis());
            deferredCleanup.addStep(replica.stop());
            try (RedisServer replicaClient = new RedisServer(replica.url());
                    RedisServer primary =
                            new RedisServer(network.getPrimaryRedis().url())) {
                replicaClient.replicateFrom(primary);
            }
        }
        if (settings.latency().isPositive()) {
            network.getProxies(Fault.Server.BOTH, engine)
                    .forEach(proxy -> deferredCleanup.addStep(proxy.addDelay(settings.latency(), () -> {})));
        }
    }

    @Override
    public void injectFault(FaultAction.External fault, Trigger trigger) {
        switch (fault) {
            case FaultAction.PauseInstance(int instanceIndex, var duration) -> {
                Runnable resume = instances.apply(instanceIndex).pauseProcess();
                trigger.markFired();
                undoAfter(duration, trigger, Stream.of(resume));
            }
            case FaultAction.KillInstance(int instanceIndex, var downtime) -> {
                killAndRestart(instances.apply(instanceIndex), downtime, trigger);
                onInstanceRestarted.accept(instanceIndex);
            }
            case FaultAction.KillAfterCommit(int instanceIndex, var downtime) ->
                killAfterCommit(instanceIndex, downtime, trigger);
            case FaultAction.KillDatabase(var downtime) ->
                killAndRestart(requireNonNull(network.getDatabase(engine).process()), downtime, trigger);
            case FaultAction.RestartRedis(var downtime) -> killAndRestart(getRedisProcess(), downtime, trigger);
            case FaultAction.FailOverRedis _ -> failOverRedis(trigger);
            case FaultAction.AddLatency(var server, var delay, var duration) ->
                undoAfter(
                        duration,
                        trigger,
                        streamProxies(server).map(proxy -> proxy.addDelay(delay, trigger::markFired)));
            case FaultAction.Partition(var server, var duration) ->
                undoAfter(
                        duration,
                        trigger,
                        streamProxies(server).map(proxy -> proxy.startPartition(trigger::markFired)));
            case FaultAction.CutAfterCommit(var duration) ->
                undoAfter(
                        duration,
                        trigger,
                        streamProxies(Fault.Server.DATABASE)
                                .map(proxy ->
                                        proxy.disconnectAfterCommit(trigger::shouldInjectNext, trigger::markFired)));
            case FaultAction.CutConnections(var server) ->
                streamProxies(server).filter(FaultProxy::closeConnections).forEach(_ -> trigger.markFired());
        }
    }

    private Stream<FaultProxy> streamProxies(Fault.Server server) {
        return network.getProxies(server, engine).stream();
    }

    private static void undoAfter(@Nullable Duration duration, Trigger trigger, Stream<Runnable> undoActions) {
        List<Runnable> pendingUndoActions = undoActions.toList();
        try {
            trigger.waitFor(duration);
        } finally {
            // Also revert after an interrupt: otherwise a partition would block the cleanup and its proxy connections
            // indefinitely.
            Waits.runUninterruptibly(() -> pendingUndoActions.forEach(Runnable::run));
        }
    }

    private static void killAndRestart(FaultableProcess process, Duration downtime, Trigger trigger) {
        trigger.markFired();
        process.killProcess();
        trigger.waitFor(downtime);
        process.restartProcess();
    }

    private void killAfterCommit(int instanceIndex, Duration downtime, Trigger trigger) {
        FaultProxy proxy = network.getProxies(Fault.Server.DATABASE, engine).getFirst();
        AtomicBoolean killClaimed = new AtomicBoolean();
        CompletableFuture<Boolean> killed = new CompletableFuture<>();
        Runnable removeCommitHook = proxy.disconnectAfterCommit(() -> !killClaimed.getAndSet(true), () -> {
            try {
                trigger.markFired();
                instances.apply(instanceIndex).killProcess();
                killed.complete(true);
            } catch (RuntimeException e) {
                killed.completeExceptionally(e);
            }
        });
        Thread.ofVirtual().start(() -> {
            trigger.waitFor(null);
            // If the kill has already started, the thread that performs it completes the future.
            if (!killClaimed.getAndSet(true)) {
                killed.complete(false);
            }
        });
        boolean wasKilled;
        try {
            wasKilled = Waits.waitFor(killed);
        } finally {
            removeCommitHook.run();
        }
        if (wasKilled) {
            trigger.waitFor(downtime);
            instances.apply(instanceIndex).restartProcess();
            onInstanceRestarted.accept(instanceIndex);
        }
    }

    private synchronized void failOverRedis(Trigger trigger) {
        deferredCleanup.addStep(network.getProxies(Fault.Server.REDIS, engine)
                .getFirst()
                .redirectTo(requireNonNull(replica).url()));
        deferredCleanup.addStep(getRedisProcess()::restartProcess);
        trigger.markFired();
        getRedisProcess().killProcess();
    }

    private FaultableProcess getRedisProcess() {
        return requireNonNull(network.getPrimaryRedis().process());
    }

    @Override
    public synchronized void close() {
        deferredCleanup.close();
    }
}
