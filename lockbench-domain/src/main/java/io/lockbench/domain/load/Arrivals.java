package io.lockbench.domain.load;

import java.util.List;
import java.util.function.DoubleSupplier;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;

/** Generates the scheduled start times of an open loop, in ascending order. */
final class Arrivals {
    static final long END = Long.MAX_VALUE;

    /** The tolerance for rounding errors, so that 100/s for 10 s yields 1,000 orders and not 1,001. */
    private static final double EPSILON = 1e-6;

    private final List<Stage> stages;
    private final DoubleSupplier intervalSampler;
    private int stageIndex;
    private long stageStartNanos;

    /** The next order's offset in the stage, in expected orders. Intervals have a mean of 1 in this unit. */
    private double position;

    Arrivals(LoadSpec.OpenLoop load, UniformRandomProvider random) {
        boolean poisson = load.spacing() == StormSettings.Spacing.POISSON;
        this.stages = load.stages();
        this.intervalSampler = poisson ? ZigguratSampler.Exponential.of(random)::sample : () -> 1;
        this.position = poisson ? intervalSampler.getAsDouble() : 0;
    }

    /** Returns the next start time in nanoseconds from the storm's start, or {@link #END}. */
    long nextOffsetNanos() {
        for (; stageIndex < stages.size(); stageIndex++) {
            Stage current = stages.get(stageIndex);
            if (position < current.getExpectedCount() - EPSILON) {
                long offsetNanos = stageStartNanos + Math.round(current.getSecondsUntil(position) * 1e9);
                position += intervalSampler.getAsDouble();
                return offsetNanos;
            }
            position -= current.getExpectedCount();
            stageStartNanos += current.duration().toNanos();
        }
        return END;
    }
}
