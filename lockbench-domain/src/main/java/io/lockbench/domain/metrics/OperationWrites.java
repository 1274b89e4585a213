package io.lockbench.domain.metrics;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.operation.Reason;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The requests of one user-defined operation in one trial.
 *
 * @param reasons the number of requests per reason
 * @param steps empty unless the operation has several
 * @param overlap with the requests that could race it; null if its {@code RaceRole} needs none
 */
public record OperationWrites(
        @JsonProperty("name") String name,
        @JsonProperty("reasons") Map<Reason, Long> reasons,
        @JsonProperty("latency") Latencies latency,
        @JsonProperty("steps") List<StepWrites> steps,

        @JsonProperty("overlap") @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
        Overlap overlap) {
    public long countRequests() {
        return reasons.values().stream().mapToLong(Long::longValue).sum();
    }

    /** Counts the requests that failed or have an unknown outcome. */
    public long countFailures() {
        return reasons.entrySet().stream()
                .filter(entry -> !entry.getKey().getStatus().isCompleted())
                .mapToLong(Map.Entry::getValue)
                .sum();
    }
    /**
     * One step of the operation.
     *
     * @param latency one sample per request that ran the step, summed over its retries or polls
     * @param reasons the number of requests whose outcome this step decided, per reason
     */
    public record StepWrites(
            @JsonProperty("label") String label,
            @JsonProperty("reasons") Map<Reason, Long> reasons,
            @JsonProperty("latency") Latencies latency) {}
}
