package io.lockbench.domain.metrics;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Detects an {@link Overlap}. Two invocations that both changed nothing have not raced, so their overlap is ignored. */
final class OverlapDetector {

    /**
     * In the order of their ends, it suffices to compare each interval with the previous one that it can race with. An
     * interval that excludes its last steps is recorded late, so the latest one is merged with those that it overlaps.
     */
    private static final class LatestIntervals {
        private @Nullable Interval latest;
        private @Nullable Interval latestWrite;

        /** Returns whether {@code interval} overlaps an earlier one. */
        boolean addInterval(Interval interval, boolean mayHaveWritten) {
            boolean overlaps = interval.overlaps(mayHaveWritten ? latest : latestWrite);
            latest = interval.mergeIfOverlapping(latest);
            if (mayHaveWritten) {
                latestWrite = interval;
            }
            return overlaps;
        }
    }

    private final Map<Integer, LatestIntervals> intervalsByKey = new HashMap<>();
    private final LatestIntervals intervalsOfAllKeys = new LatestIntervals();
    private Overlap overlap = Overlap.NONE;

    void recordInterval(int lockKey, Interval interval, boolean mayHaveWritten) {
        if (overlap == Overlap.SAME_KEY) {
            return;
        }

        if (intervalsByKey.computeIfAbsent(lockKey, _ -> new LatestIntervals()).addInterval(interval, mayHaveWritten)) {
            overlap = Overlap.SAME_KEY;
        } else if (intervalsOfAllKeys.addInterval(interval, mayHaveWritten)) {
            overlap = Overlap.DIFFERENT_KEYS;
        }
    }

    Overlap getOverlap() {
        return overlap;
    }
}
