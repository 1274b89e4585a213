package io.lockbench.domain.metrics;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.operation.Timings;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The orders of one trial.
 *
 * @param reasons the number of orders per reason; the sum equals {@code offered}
 * @param seconds the time from the storm's start to its last completion
 * @param lag the delay between each order's scheduled and actual start; empty in a closed loop, which has no schedule
 * @param totalTimings the sum of the timings of all orders
 * @param fairness null unless the storm is a closed loop
 * @param operations empty unless the workload is user-defined
 * @param latencySlope the increase of latency per unit of scheduled time; null if a stored result does not have it
 * @param overlap the least among the operations that need one; null if a stored result does not have it
 */
public record Writes(
        @JsonProperty("offered") long offered,
        @JsonProperty("reasons") Map<Reason, Long> reasons,
        @JsonProperty("attempts") long attempts,
        @JsonProperty("deadlocks") long deadlocks,
        @JsonProperty("seconds") double seconds,
        @JsonProperty("latency") Latencies latency,
        @JsonProperty("lag") Latencies lag,
        @JsonProperty("spent") Timings totalTimings,
        @JsonProperty("fairness") @Nullable Fairness fairness,
        @JsonProperty("errors") List<ErrorCount> errors,
        @JsonProperty("latencySlope") @Nullable Double latencySlope,
        @JsonProperty("overlap") @Nullable Overlap overlap,

        @JsonProperty("operations") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<OperationWrites> operations) {

    public Writes {
        operations = requireNonNullElse(operations, List.of());
        long completionCount =
                reasons.values().stream().mapToLong(Long::longValue).sum();
        if (completionCount != offered) {
            throw new IllegalStateException(
                    offered + " orders were offered, but " + completionCount + " are accounted for");
        }
    }

    public long countByStatus(Status status) {
        return reasons.entrySet().stream()
                .filter(entry -> entry.getKey().getStatus() == status)
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    /** Returns the share of orders that failed or have an unknown outcome. */
    public double getFailedShare() {
        return (double) (countByStatus(Status.FAILED) + countByStatus(Status.UNKNOWN)) / offered;
    }

    public double getRefusedShare() {
        return (double) (countByStatus(Status.SOLD_OUT) + countByStatus(Status.REJECTED)) / offered;
    }

    public double getGoodputPerSecond() {
        return seconds > 0 ? countByStatus(Status.PLACED) / seconds : 0;
    }
}
