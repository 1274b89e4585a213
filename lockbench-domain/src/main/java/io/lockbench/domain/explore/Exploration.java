package io.lockbench.domain.explore;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.invariant.AuditVerdict;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The result of exploring one variant.
 *
 * @param completedBound every schedule with at most this many preemptions was run; -1 if none, and null if all were
 * @param comparesWithSerial whether serial equivalence was the oracle
 * @param generatedColumns the columns that it did not compare, because they differ between identical runs
 * @param example the shortest schedule of the most serious kind: a violation, a deadlock or a failed actor. In a replay, that schedule
 * @param service null unless the actors are a service's
 */
public record Exploration(
        @JsonProperty("variant") String variantName,
        @JsonProperty("state") State state,
        @JsonProperty("actorSets") List<List<ActorDescription>> actorSets,
        @JsonProperty("counts") ScheduleCounts counts,
        @JsonProperty("completedBound") @Nullable Integer completedBound,
        @JsonProperty("comparesWithSerial") boolean comparesWithSerial,
        @JsonProperty("generatedColumns") List<String> generatedColumns,
        @JsonProperty("coverage") Coverage coverage,
        @JsonProperty("example") @Nullable ScheduleReport example,
        @JsonProperty("service") @Nullable ServiceObservations service,
        @JsonProperty("seconds") double seconds) {

    /** Why the search ended. */
    public enum State {
        @JsonProperty("running")
        RUNNING,
        /** Every schedule within the bound was run. */
        @JsonProperty("completed")
        COMPLETED,
        @JsonProperty("timed-out")
        TIMED_OUT,
        /** At a deadlock that the server does not detect, since each such schedule takes seconds. */
        @JsonProperty("stalled")
        STALLED,
        /** Before the search, by the obstacle in its observations. */
        @JsonProperty("obstructed")
        OBSTRUCTED,
        @JsonProperty("replayed")
        REPLAYED
    }

    public boolean isExhaustive() {
        return state == State.COMPLETED
                && completedBound == null
                && counts.diverged() == 0
                && (service == null || service.guesses().isEmpty());
    }

    public Optional<ScheduleReport> findCounterexample() {
        return Optional.ofNullable(example)
                .filter(ScheduleReport::isCounterexample)
                .filter(_ -> !hasUnconfirmedDifference());
    }

    public boolean hasUnconfirmedDifference() {
        return example != null && example.hasUnconfirmedDifference() && state != State.REPLAYED;
    }

    public AuditVerdict getVerdict() {
        if (findCounterexample().isPresent()) {
            return AuditVerdict.FAIL;
        }
        boolean isComplete = state == State.REPLAYED ? counts.diverged() == 0 : state == State.COMPLETED;
        return isComplete && !coverage.hasGap() && !hasUnconfirmedDifference()
                ? AuditVerdict.PASS
                : AuditVerdict.INCONCLUSIVE;
    }
}
