package io.lockbench.domain.metrics;

import org.jspecify.annotations.Nullable;

/** Detects whether a request of one operation overlaps a request of another, on any key. */
final class CrossOverlapDetector {
    private @Nullable Interval latestOwn;
    private @Nullable Interval latestOther;
    private boolean hasOverlap;

    void recordInterval(Interval interval, boolean isOwn) {
        if (hasOverlap) {
            return;
        }
        hasOverlap = interval.overlaps(isOwn ? latestOther : latestOwn);
        if (isOwn) {
            latestOwn = interval.mergeIfOverlapping(latestOwn);
        } else {
            latestOther = interval.mergeIfOverlapping(latestOther);
        }
    }

    boolean hasOverlap() {
        return hasOverlap;
    }

    boolean hasOtherRequest() {
        return latestOther != null;
    }
}
