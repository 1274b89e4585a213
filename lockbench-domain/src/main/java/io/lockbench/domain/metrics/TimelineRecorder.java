package io.lockbench.domain.metrics;

import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** Builds a timeline of bounded size by merging adjacent steps when the limit is reached. Thread-safe. */
public final class TimelineRecorder {
    private static final int MAX_STEP_COUNT = 400;

    private final long startNanos;
    private long stepNanos = Duration.ofMillis(100).toNanos();
    private List<Step> steps = new ArrayList<>();

    private static final class Step {
        final LongSummaryStatistics writes = new LongSummaryStatistics();
        final LongSummaryStatistics reads = new LongSummaryStatistics();
        long placedCount;
        long notCompletedCount;
        long failedReadCount;

        @Nullable
        PoolCounts pool;

        void recordPoolCounts(PoolCounts counts) {
            pool = pool == null
                    ? counts
                    : new PoolCounts(
                            Math.max(pool.active(), counts.active()), Math.max(pool.pending(), counts.pending()));
        }

        void mergeFrom(Step other) {
            writes.combine(other.writes);
            reads.combine(other.reads);
            placedCount += other.placedCount;
            notCompletedCount += other.notCompletedCount;
            failedReadCount += other.failedReadCount;
            if (other.pool != null) {
                recordPoolCounts(other.pool);
            }
        }

        Timeline.Point toPoint() {
            return new Timeline.Point(
                    placedCount,
                    notCompletedCount,
                    toMillisOrNull(writes, writes.getAverage()),
                    toMillisOrNull(writes, (double) writes.getMax()),
                    toMillisOrNull(reads, reads.getAverage()),
                    toMillisOrNull(reads, (double) reads.getMax()),
                    failedReadCount,
                    pool);
        }

        private static @Nullable Double toMillisOrNull(LongSummaryStatistics statistics, double nanos) {
            return statistics.getCount() == 0 ? null : Math.round(nanos / 1e3) / 1e3;
        }
    }

    public TimelineRecorder(long startNanos) {
        this.startNanos = startNanos;
    }

    synchronized void recordWrite(long completedNanos, long latencyNanos, Status status) {
        Step step = getOrCreateStep(completedNanos);
        step.writes.accept(latencyNanos);
        if (status == Status.PLACED) {
            step.placedCount++;
        } else if (!status.isCompleted()) {
            step.notCompletedCount++;
        }
    }

    synchronized void recordRead(long scheduledNanos, long latencyNanos, boolean failed) {
        Step step = getOrCreateStep(scheduledNanos);
        step.reads.accept(latencyNanos);
        if (failed) {
            step.failedReadCount++;
        }
    }

    public synchronized void recordPoolCounts(long nowNanos, PoolCounts counts) {
        getOrCreateStep(nowNanos).recordPoolCounts(counts);
    }

    public synchronized Timeline toTimeline() {
        return new Timeline(
                stepNanos / 1_000_000, steps.stream().map(Step::toPoint).toList());
    }

    private Step getOrCreateStep(long nanos) {
        long offset = Math.max(0, nanos - startNanos);
        while (offset / stepNanos >= MAX_STEP_COUNT) {
            mergeStepPairs();
        }
        int index = (int) (offset / stepNanos);
        while (steps.size() <= index) {
            steps.add(new Step());
        }
        return steps.get(index);
    }

    private void mergeStepPairs() {
        List<Step> merged = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            if (i % 2 == 0) {
                merged.add(steps.get(i));
            } else {
                merged.getLast().mergeFrom(steps.get(i));
            }
        }
        steps = merged;
        stepNanos *= 2;
    }
}
