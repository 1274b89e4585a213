package io.lockbench.domain.metrics;

import io.lockbench.domain.operation.Completion;
import io.lockbench.domain.operation.OperationInfo;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Timings;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records the orders of one trial. Not thread-safe. */
public final class WriteRecorder {
    private final long startNanos;
    private final TimelineRecorder timeline;
    private final Distribution latency = new Distribution();
    private final Distribution lag = new Distribution();
    private final Map<Reason, LongAdder> countsByReason = new EnumMap<>(Reason.class);
    private final GroupOverlapDetector overlapDetector;
    private final LatencyTrend trend = new LatencyTrend();
    private final List<OperationRecorder> operations;
    private Timings totalTimings = Timings.NONE;
    private long attemptCount;
    private long deadlockCount;
    private long lastCompletionNanos;
    private final Map<String, ErrorCount> errors = new LinkedHashMap<>();

    public WriteRecorder(long startNanos, TimelineRecorder timeline, List<OperationInfo> operations) {
        this.operations = operations.stream().map(OperationRecorder::new).toList();
        this.overlapDetector = new GroupOverlapDetector(operations);
        this.startNanos = startNanos;
        this.lastCompletionNanos = startNanos;
        this.timeline = timeline;
    }

    public void recordLag(long lagNanos) {
        lag.recordLatency(lagNanos);
    }

    public void recordCompletion(int operationIndex, long scheduledNanos, long completedNanos, Completion completion) {
        if (!operations.isEmpty()) {
            operations.get(operationIndex).recordCompletion(completedNanos - scheduledNanos, completion);
        }
        latency.recordLatency(completedNanos - scheduledNanos);
        trend.recordLatency(scheduledNanos - startNanos, completedNanos - scheduledNanos);
        timeline.recordWrite(completedNanos, completedNanos - scheduledNanos, completion.getStatus());
        countsByReason
                .computeIfAbsent(completion.reason(), _ -> new LongAdder())
                .increment();
        totalTimings = totalTimings.plus(completion.timings());
        attemptCount += completion.attempts();
        deadlockCount += completion.deadlocks();
        lastCompletionNanos = Math.max(lastCompletionNanos, completedNanos);
        if (completion.error() != null) {
            new ErrorCount(completion.reason(), 1, completion.error()).addTo(errors);
        }
    }

    /** Records the time that an order was in flight, which excludes any wait for a writer. */
    public void recordInFlightInterval(
            int operationIndex, int lockKey, long sentNanos, long completedNanos, Completion completion) {
        overlapDetector.recordInterval(operationIndex, lockKey, new Interval(sentNanos, completedNanos), completion);
    }

    public long getLastCompletionNanos() {
        return lastCompletionNanos;
    }

    /** Throws {@link IllegalStateException} unless exactly {@code offeredCount} completions were recorded. */
    public Writes toWrites(long offeredCount, @Nullable Fairness fairness) {
        Map<Reason, Long> counts = new EnumMap<>(Reason.class);
        countsByReason.forEach((reason, count) -> counts.put(reason, count.sum()));
        double elapsedSeconds = (lastCompletionNanos - startNanos) / 1e9;
        List<OperationWrites> operationWrites = IntStream.range(0, operations.size())
                .mapToObj(index ->
                        operations.get(index).toOperationWrites(reasons -> overlapDetector.getOverlap(index, reasons)))
                .toList();
        Stream<Overlap> overlaps = operations.isEmpty()
                ? Stream.ofNullable(overlapDetector.getOverlap(0, counts.keySet()))
                : operationWrites.stream().flatMap(operation -> Stream.ofNullable(operation.overlap()));
        return new Writes(
                offeredCount,
                counts,
                attemptCount,
                deadlockCount,
                elapsedSeconds,
                latency.toLatencies(),
                lag.toLatencies(),
                totalTimings,
                fairness,
                List.copyOf(errors.values()),
                trend.getSlope(),
                overlaps.min(Comparator.naturalOrder()).orElse(Overlap.NONE),
                operationWrites);
    }
}
