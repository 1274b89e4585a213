package io.lockbench.domain.explore;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.invariant.Violation;
import io.lockbench.domain.operation.Reason;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One schedule, with what it did.
 *
 * @param difference null unless the result is that of no serial order
 * @param uncuredDeadlock whether an actor ended in a deadlock, or was left in one
 * @param anomaly null unless the trace shows one
 * @param diverged whether a replay took other steps, or had another verdict
 */
public record ScheduleReport(
        @JsonProperty("schedule") Interleaving schedule,
        @JsonProperty("preemptions") int preemptionCount,
        @JsonProperty("trace") Trace trace,
        @JsonProperty("violations") List<Violation> violations,
        @JsonProperty("difference") @Nullable SerialDifference difference,
        @JsonProperty("uncuredDeadlock") boolean uncuredDeadlock,
        @JsonProperty("anomaly") @Nullable Anomaly anomaly,
        @JsonProperty("diverged") boolean diverged) {

    /** Returns whether the data or a result is wrong. */
    public boolean hasViolation() {
        return !violations.isEmpty() || difference != null;
    }

    public boolean isCounterexample() {
        return hasViolation() || uncuredDeadlock;
    }

    /** A broken check is certain even if it cannot be repeated. A difference from the serial orders may then be a random value. */
    boolean hasUnconfirmedDifference() {
        return diverged && violations.isEmpty() && difference != null;
    }

    public boolean hasDeadlock() {
        return uncuredDeadlock || trace.hasFailedStatement(Reason.DEADLOCK::equals);
    }

    /** Returns the rank of what it shows, where lower is more serious, or empty if it shows nothing of note. */
    OptionalInt findSeverityRank() {
        List<Boolean> properties = List.of(
                hasViolation() && !hasUnconfirmedDifference(),
                uncuredDeadlock && !hasUnconfirmedDifference(),
                hasUnconfirmedDifference(),
                hasDeadlock(),
                trace.findFailedEnd().isPresent());
        return IntStream.range(0, properties.size()).filter(properties::get).findFirst();
    }

    ScheduleReport withReplayResult(@Nullable Anomaly shownAnomaly, boolean replayDiverged) {
        return new ScheduleReport(
                schedule,
                preemptionCount,
                trace,
                violations,
                difference,
                uncuredDeadlock,
                shownAnomaly,
                replayDiverged);
    }
}
