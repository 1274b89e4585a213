package io.lockbench.domain.application;

/** What a run is doing. */
public sealed interface ProgressStep {
    record ServerStart() implements ProgressStep {}

    record WarmUp(String variantName) implements ProgressStep {}

    /** A trial in the 1-based {@code round} of {@code roundCount}. */
    record Round(String variantName, int round, int roundCount) implements ProgressStep {}

    /** A trial of a rate search, whose total number of trials is not known in advance. */
    record SearchTrial(String variantName, int trialNumber) implements ProgressStep {}

    /** The exploration of one variant, after {@code scheduleCount} schedules. */
    record Exploring(String variantName, long scheduleCount) implements ProgressStep {}
}
