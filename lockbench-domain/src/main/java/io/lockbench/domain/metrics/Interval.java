package io.lockbench.domain.metrics;

import org.jspecify.annotations.Nullable;

/** A period in which an invocation was in flight. */
record Interval(long startNanos, long endNanos) {
    boolean overlaps(@Nullable Interval other) {
        return other != null && startNanos < other.endNanos && other.startNanos < endNanos;
    }

    /** Returns the union with {@code other} if they overlap, and otherwise this interval. */
    Interval mergeIfOverlapping(@Nullable Interval other) {
        return other != null && overlaps(other)
                ? new Interval(Math.min(startNanos, other.startNanos), Math.max(endNanos, other.endNanos))
                : this;
    }
}
