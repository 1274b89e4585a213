package io.lockbench.domain.fault;

import static java.util.Comparator.comparingLong;

import io.lockbench.domain.operation.Completion;
import io.lockbench.domain.operation.OrderTimestamps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Computes the outage duration and the number of overlapping lock holders from completions. Thread-safe. */
final class RecoveryTracker {
    /** One or two failures at the end of a storm can be random, and do not indicate an outage. */
    private static final int MIN_OUTAGE_FAILURE_COUNT = 3;

    private static final int MAX_SPAN_COUNT = 2_000_000;

    private final Map<Integer, List<OrderTimestamps.Span>> spansByLockKey = new HashMap<>();
    private int spanCount;
    private boolean faultStarted;
    private boolean stormEnded;
    private long lastProgressNanos;
    private long lastCompletionNanos;
    private long longestPauseNanos;
    private long consecutiveFailureCount;

    synchronized void recordFaultStart(long nowNanos) {
        if (!faultStarted) {
            faultStarted = true;
            lastProgressNanos = nowNanos;
            lastCompletionNanos = nowNanos;
        }
    }

    synchronized void recordCompletion(int lockKey, Completion completion, long nowNanos) {
        List<OrderTimestamps.Span> lockSpans = completion.getLockSpans();
        if (!lockSpans.isEmpty() && spanCount < MAX_SPAN_COUNT) {
            spansByLockKey.computeIfAbsent(lockKey, _ -> new ArrayList<>()).addAll(lockSpans);
            spanCount += lockSpans.size();
        }
        if (!faultStarted || stormEnded) {
            return;
        }
        lastCompletionNanos = nowNanos;
        if (completion.getStatus().isCompleted()) {
            longestPauseNanos = Math.max(longestPauseNanos, nowNanos - lastProgressNanos);
            lastProgressNanos = nowNanos;
            consecutiveFailureCount = 0;
        } else {
            consecutiveFailureCount++;
        }
    }

    /** Records the end of the storm. The {@code pendingCount} orders count as failed, even if they complete later. */
    synchronized void recordStormEnd(long pendingCount, long nowNanos) {
        if (faultStarted && pendingCount > 0) {
            consecutiveFailureCount += pendingCount;
            lastCompletionNanos = nowNanos;
        }
        stormEnded = true;
    }

    synchronized FaultReport createReport(List<FaultReport.Event> events) {
        long lastPauseNanos = lastCompletionNanos - lastProgressNanos;
        return new FaultReport(
                events,
                Math.max(longestPauseNanos, lastPauseNanos) / 1e9,
                consecutiveFailureCount < MIN_OUTAGE_FAILURE_COUNT || lastPauseNanos <= longestPauseNanos,
                spansByLockKey.isEmpty()
                        ? null
                        : spansByLockKey.values().stream()
                                .mapToLong(RecoveryTracker::countOverlaps)
                                .sum());
    }

    private static long countOverlaps(List<OrderTimestamps.Span> spans) {
        spans.sort(comparingLong(OrderTimestamps.Span::fromMicros));
        long overlapCount = 0;
        long maxEndMicros = Long.MIN_VALUE;
        for (OrderTimestamps.Span span : spans) {
            overlapCount += span.fromMicros() < maxEndMicros ? 1 : 0;
            maxEndMicros = Math.max(maxEndMicros, span.toMicros());
        }
        return overlapCount;
    }
}
