package io.lockbench.domain.explore;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * The number of schedules that were run, and of those with each property.
 *
 * @param aborted some attempt ended in a database error
 * @param failed an actor did not complete
 * @param diverged a prefix that had run before took other steps, or a counterexample's replay had another verdict
 */
public record ScheduleCounts(
        @JsonProperty("total") long total,
        @JsonProperty("violating") long violating,
        @JsonProperty("deadlocked") long deadlocked,
        @JsonProperty("aborted") long aborted,
        @JsonProperty("failed") long failed,
        @JsonProperty("diverged") long diverged) {
    static final ScheduleCounts ZERO = new ScheduleCounts(0, 0, 0, 0, 0, 0);

    ScheduleCounts withSchedule(ScheduleReport report) {
        return new ScheduleCounts(
                total + 1,
                violating + (report.hasViolation() ? 1 : 0),
                deadlocked + (report.hasDeadlock() ? 1 : 0),
                aborted + (report.trace().hasAbortedAttempt() ? 1 : 0),
                failed + (report.trace().findFailedEnd().isPresent() ? 1 : 0),
                diverged);
    }

    ScheduleCounts withDivergence() {
        return new ScheduleCounts(total, violating, deadlocked, aborted, failed, diverged + 1);
    }
}
