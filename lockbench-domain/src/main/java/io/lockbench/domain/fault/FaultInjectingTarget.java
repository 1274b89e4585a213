package io.lockbench.domain.fault;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Names;
import io.lockbench.domain.Waits;
import io.lockbench.domain.load.Clock;
import io.lockbench.domain.load.InvocationFactory;
import io.lockbench.domain.load.Target;
import io.lockbench.domain.load.TrialLoad;
import io.lockbench.domain.operation.Completion;
import io.lockbench.domain.operation.Invocation;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.ReadResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A target decorator that injects faults. Each fault has its own thread, because a server restart takes seconds. */
public final class FaultInjectingTarget<I extends Invocation, C extends Completion>
        implements Target<I, C>, AutoCloseable {
    private final Target<I, C> target;
    private final InvocationFactory<I, C> factory;
    private final FaultPort port;
    private final long expectedOrderCount;
    private final List<ScheduledFault> faults = new ArrayList<>();
    private final RecoveryTracker recoveryTracker = new RecoveryTracker();
    private final AtomicLong submittedCount = new AtomicLong();
    private final AtomicLong completedCount = new AtomicLong();
    private final CompletableFuture<Boolean> stormEnded = new CompletableFuture<>();
    private final ExecutorService executor = Executors.newThreadPerTaskExecutor(
            Thread.ofPlatform().daemon().name("fault").factory());
    private volatile long startNanos;

    public FaultInjectingTarget(
            Target<I, C> target,
            InvocationFactory<I, C> factory,
            FaultPort port,
            List<Fault> configuredFaults,
            TrialLoad load) {
        this.factory = factory;
        this.target = target;
        this.port = port;
        this.expectedOrderCount = load.storm().getExpectedCount();
        SplittableRandom random = new SplittableRandom(load.seed());
        configuredFaults.forEach(fault -> faults.add(new ScheduledFault(fault, random.split())));
    }

    public void startFaults(long stormStartNanos) {
        startNanos = stormStartNanos;
        faults.forEach(ScheduledFault::startFault);
    }

    @Override
    public void submitInvocation(I invocation, Consumer<C> callback) {
        ScheduledFault slowHoldFault = faults.stream()
                .filter(ScheduledFault::shouldSlowNextInvocation)
                .findFirst()
                .orElse(null);
        Duration slowHold = slowHoldFault == null ? Duration.ZERO : slowHoldFault.slowHold;
        I submitted = slowHoldFault == null ? invocation : factory.withFirstHold(invocation, slowHold);
        long sentNanos = getClock().getNanos();
        submittedCount.incrementAndGet();
        target.submitInvocation(submitted, completion -> {
            // A sold-out or failed order may have ended before its hold.
            if (slowHoldFault != null && completion.timings().holdNanos() >= slowHold.toNanos()) {
                slowHoldFault.recordFiring(sentNanos);
            }
            recoveryTracker.recordCompletion(
                    invocation.getLockKey(), completion, getClock().getNanos());
            long count = completedCount.incrementAndGet();
            faults.forEach(fault -> fault.onCompletion(count));
            callback.accept(completion);
        });
    }

    @Override
    public void submitRead(Consumer<ReadResult> callback) {
        target.submitRead(callback);
    }

    @Override
    public @Nullable PoolCounts getPoolCounts() {
        return target.getPoolCounts();
    }

    @Override
    public Clock getClock() {
        return target.getClock();
    }

    /** Ends the faults, and waits until all affected components have recovered. */
    public FaultReport finishFaults() {
        recoveryTracker.recordStormEnd(
                submittedCount.get() - completedCount.get(), getClock().getNanos());
        stormEnded.complete(true);
        Waits.waitFor(createAllFaultsEndedFuture());
        return recoveryTracker.createReport(
                faults.stream().map(ScheduledFault::toEvent).toList());
    }

    /** Interrupts any restart in progress. Without a prior {@link #finishFaults} call, the run is being aborted. */
    @Override
    public void close() {
        stormEnded.complete(true);
        executor.shutdownNow();
        createAllFaultsEndedFuture().join();
    }

    private CompletableFuture<?> createAllFaultsEndedFuture() {
        return CompletableFuture.allOf(faults.stream().map(fault -> fault.ended).toArray(CompletableFuture[]::new))
                .handle((_, _) -> true);
    }

    private double toElapsedSeconds(long nanos) {
        return Math.max(0, nanos - startNanos) / 1e9;
    }

    private final class ScheduledFault implements FaultPort.Trigger {
        final Fault fault;
        private final FaultAction action;

        /** Zero unless the fault is a slow hold. */
        final Duration slowHold;

        private final SplittableRandom random;
        private final CompletableFuture<Boolean> due = new CompletableFuture<>();
        private CompletableFuture<Long> ended = CompletableFuture.completedFuture(0L);
        private @Nullable Double startSeconds;
        private boolean hasAffectedAny;

        ScheduledFault(Fault fault, SplittableRandom random) {
            this.fault = fault;
            this.action = fault.toAction();
            this.slowHold = action instanceof FaultAction.SlowHold(var hold) ? hold : Duration.ZERO;
            this.random = random;
        }

        void startFault() {
            Duration at = fault.at();
            if (at != null) {
                long waitNanos = startNanos + at.toNanos() - getClock().getNanos();
                var _ = due.completeOnTimeout(true, waitNanos, NANOSECONDS);
            } else if (fault.after() == null) {
                // Completed on this thread, so that a slow hold also applies to the first order.
                due.complete(true);
            }
            onCompletion(0);
            ended = CompletableFuture.supplyAsync(this::runFault, executor);
        }

        private long runFault() {
            CompletableFuture.anyOf(due, stormEnded).join();
            switch (action) {
                case FaultAction.SlowHold _ -> waitFor(null);
                case FaultAction.External external -> {
                    if (!stormEnded.isDone()) {
                        port.injectFault(external, this);
                    }
                }
            }
            return getClock().getNanos();
        }

        void onCompletion(long count) {
            if (fault.after() != null && count >= fault.after() * expectedOrderCount) {
                due.complete(true);
            }
        }

        boolean shouldSlowNextInvocation() {
            boolean shouldSlow = slowHold.isPositive() && due.isDone() && shouldInjectNext();
            if (shouldSlow) {
                recoveryTracker.recordFaultStart(getClock().getNanos());
            }
            return shouldSlow;
        }

        @Override
        public void markFired() {
            if (!stormEnded.isDone()) {
                recordFiring(getClock().getNanos());
            }
        }

        synchronized void recordFiring(long nanos) {
            startSeconds = Math.min(toElapsedSeconds(nanos), requireNonNullElse(startSeconds, Double.MAX_VALUE));
            recoveryTracker.recordFaultStart(nanos);
        }

        @Override
        public void waitFor(@Nullable Duration timeout) {
            (timeout == null ? stormEnded : stormEnded.copy().completeOnTimeout(false, timeout.toNanos(), NANOSECONDS))
                    .join();
        }

        @Override
        public synchronized boolean shouldInjectNext() {
            boolean affected = !hasAffectedAny || random.nextDouble() < fault.getShareOrDefault();
            hasAffectedAny = true;
            return affected;
        }

        FaultReport.Event toEvent() {
            try {
                return new FaultReport.Event(fault.kind(), startSeconds, toElapsedSeconds(ended.join()));
            } catch (CompletionException e) {
                throw new EnvironmentException(
                        "the fault " + Names.toExternalName(fault.kind()) + " could not be injected or reverted", e);
            }
        }
    }
}
