package io.lockbench.domain.load;

import io.lockbench.domain.history.OutcomeLog;
import java.util.function.LongSupplier;
import org.apache.commons.rng.UniformRandomProvider;

/** Computes when the next order of a storm is due. Not thread-safe. */
interface Schedule {
    static Schedule of(LoadSpec load, long startNanos, UniformRandomProvider random) {
        return switch (load) {
            case LoadSpec.Burst(int orderCount) -> new Fixed(startNanos, () -> 0, orderCount);
            case LoadSpec.OpenLoop loop ->
                new Fixed(startNanos, new Arrivals(loop, random)::nextOffsetNanos, OutcomeLog.MAX_INVOCATION_COUNT);
            case LoadSpec.CountedLoop loop -> new OnDemand(startNanos, Long.MAX_VALUE, loop.orderCount());
            case LoadSpec.TimedLoop loop ->
                new OnDemand(startNanos, loop.duration().toNanos(), OutcomeLog.MAX_INVOCATION_COUNT);
        };
    }

    boolean isOver(long nowNanos);

    long getDueNanos(long nowNanos);

    void advanceToNext();

    /** Start times that do not depend on the target. */
    final class Fixed implements Schedule {
        private final long startNanos;
        private final LongSupplier offsetsNanos;
        private final long maxOrderCount;
        private long nextOffsetNanos;
        private long takenCount;

        private Fixed(long startNanos, LongSupplier offsetsNanos, long maxOrderCount) {
            this.startNanos = startNanos;
            this.offsetsNanos = offsetsNanos;
            this.maxOrderCount = maxOrderCount;
            this.nextOffsetNanos = offsetsNanos.getAsLong();
        }

        @Override
        public boolean isOver(long nowNanos) {
            return takenCount == maxOrderCount || nextOffsetNanos == Arrivals.END;
        }

        @Override
        public long getDueNanos(long nowNanos) {
            return startNanos + nextOffsetNanos;
        }

        @Override
        public void advanceToNext() {
            nextOffsetNanos = offsetsNanos.getAsLong();
            takenCount++;
        }
    }

    /** An order is due whenever a writer is free to send it. */
    final class OnDemand implements Schedule {
        private final long startNanos;
        private final long durationNanos;
        private final long maxOrderCount;
        private long takenCount;

        private OnDemand(long startNanos, long durationNanos, long maxOrderCount) {
            this.startNanos = startNanos;
            this.durationNanos = durationNanos;
            this.maxOrderCount = maxOrderCount;
        }

        @Override
        public boolean isOver(long nowNanos) {
            return takenCount == maxOrderCount || nowNanos - startNanos >= durationNanos;
        }

        @Override
        public long getDueNanos(long nowNanos) {
            return nowNanos;
        }

        @Override
        public void advanceToNext() {
            takenCount++;
        }
    }
}
