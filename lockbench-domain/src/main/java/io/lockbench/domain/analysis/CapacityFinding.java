package io.lockbench.domain.analysis;

import org.jspecify.annotations.Nullable;

/** The outcome of the rate search for one variant. {@code ceiling} is null if no rate violated a limit. */
public sealed interface CapacityFinding extends Finding {
    /** The variant met the limits at {@code ratePerSecond} in all its repeats. */
    record SustainedRate(
            String variantName,
            double ratePerSecond,
            int trialCount,
            boolean declaredSafe,
            boolean audited,
            @Nullable Ceiling ceiling)
            implements CapacityFinding {}

    /** The search stopped before it found the capacity. {@code passedRate} is the highest that met the limits, if any. */
    record Aborted(String variantName, @Nullable Double passedRate, Ceiling ceiling) implements CapacityFinding {}

    /** No rate was confirmed. */
    record NoSafeRate(String variantName, @Nullable Ceiling ceiling) implements CapacityFinding {}

    /** The lowest rate that violates the limits. */
    record Ceiling(double ratePerSecond, LimitViolation violation) {}
}
