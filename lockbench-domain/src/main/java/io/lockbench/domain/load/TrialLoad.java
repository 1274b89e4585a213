package io.lockbench.domain.load;

import io.lockbench.domain.history.HistoryListener;
import io.lockbench.domain.metrics.Measurement;
import io.lockbench.domain.metrics.Reads;
import io.lockbench.domain.metrics.Timeline;
import io.lockbench.domain.metrics.TimelineRecorder;
import io.lockbench.domain.metrics.Writes;
import io.lockbench.domain.operation.Completion;
import io.lockbench.domain.operation.Invocation;
import io.lockbench.domain.operation.PoolCounts;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.simple.RandomSource;

/** The load of one trial, and the seed that determines its arrivals and arguments. */
public record TrialLoad(StormSettings storm, ProbeSettings probe, Duration hold, long seed) {
    /** Time for the target to report an expired deadline, even if it started a hold just before the deadline. */
    public static final Duration GRACE_PERIOD = Duration.ofSeconds(2);

    /** Delays the start of a phase, so that its setup time is not counted as lag. */
    private static final long START_DELAY_NANOS = 10_000_000;

    /** Returns the client's response timeout, after which an order's outcome is unknown. */
    Duration getResponseTimeout() {
        return storm.deadline().plus(hold).plus(GRACE_PERIOD);
    }

    UniformRandomProvider createArrivalRandom() {
        return RandomSource.XO_RO_SHI_RO_128_PP.create(seed * 31);
    }

    /** Returns a separate stream, so that the invocations' arguments do not depend on the arrivals. */
    public UniformRandomProvider createArgumentRandom() {
        return RandomSource.XO_RO_SHI_RO_128_PP.create(seed * 31 + 1);
    }

    /** Runs the probe alone. Cancelling the result stops it. */
    public CompletableFuture<Reads> runIdleProbe(Target<?, ?> target) {
        long startNanos = target.getClock().getNanos() + START_DELAY_NANOS;
        long endNanos = startNanos + probe.getIdleDuration().toNanos();
        return new ReadProbe(
                        probe, target, startNanos, dueNanos -> dueNanos < endNanos, new TimelineRecorder(startNanos))
                .startProbe();
    }

    /** A running storm: its start time, and a supplier of its current timeline. */
    public record Started(long nanos, Supplier<Timeline> timeline) {}

    public <I extends Invocation, C extends Completion> CompletableFuture<Measurement> runStorm(
            Target<I, C> target, InvocationFactory<I, C> factory, HistoryListener<I, C> history, Reads idleReads) {
        return runStorm(target, factory, history, idleReads, _ -> {});
    }

    /** Runs the storm with the probe. Cancelling the result stops both. */
    public <I extends Invocation, C extends Completion> CompletableFuture<Measurement> runStorm(
            Target<I, C> target,
            InvocationFactory<I, C> factory,
            HistoryListener<I, C> history,
            Reads idleReads,
            Consumer<Started> listener) {
        Clock clock = target.getClock();
        CompletableFuture<Measurement> result = new CompletableFuture<>();
        long startNanos = clock.getNanos() + START_DELAY_NANOS;
        TimelineRecorder timeline = new TimelineRecorder(startNanos);
        listener.accept(new Started(startNanos, timeline::toTimeline));
        LoadGenerator<I, C> generator = new LoadGenerator<>(this, target, factory, history, startNanos, timeline);
        ReadProbe readProbe =
                new ReadProbe(probe, target, startNanos + probe.delay().toNanos(), generator::wasRunningAt, timeline);
        CompletableFuture<Writes> writes = linkToParent(result, generator.startStorm());
        CompletableFuture<Reads> reads = linkToParent(result, readProbe.startProbe());
        Ticker.startTicking(clock, startNanos, writes, () -> {
            PoolCounts pool = target.getPoolCounts();
            if (pool != null) {
                timeline.recordPoolCounts(clock.getNanos(), pool);
            }
            return clock.getNanos() + Ticker.MAX_INTERVAL_NANOS;
        });
        var _ = writes.thenAcceptBoth(
                reads,
                (writeResults, readResults) ->
                        result.complete(new Measurement(writeResults, readResults, idleReads, timeline.toTimeline())));
        return result;
    }

    /** Fails {@code parent} if {@code child} fails, and cancels {@code child} when {@code parent} completes. */
    private static <T> CompletableFuture<T> linkToParent(CompletableFuture<?> parent, CompletableFuture<T> child) {
        var _ = parent.whenComplete((_, _) -> child.cancel(false));
        var _ = child.whenComplete((_, error) -> {
            if (error != null) {
                parent.completeExceptionally(error);
            }
        });
        return child;
    }
}
