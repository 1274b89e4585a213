package io.lockbench.domain.explore;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.workload.sql.Branch;
import java.util.List;
import java.util.Map;

/**
 * What no schedule did.
 *
 * @param wrote whether an actor wrote, and neither failed nor was refused
 * @param hiddenColumns those that the actors change, and that serial equivalence cannot compare
 * @param errorsByOperation an error of each operation that completed in no schedule
 * @param unplacedOperations those that were always refused
 * @param missingRefusals a branch for each declared {@code sold-out} or {@code rejected} that its operation never had
 * @param untestedBranches every other branch that was never taken
 */
public record Coverage(
        @JsonProperty("wrote") boolean wrote,
        @JsonProperty("hiddenColumns") List<String> hiddenColumns,
        @JsonProperty("errorsByOperation") Map<String, String> errorsByOperation,
        @JsonProperty("unplacedOperations") List<String> unplacedOperations,
        @JsonProperty("missingRefusals") List<Branch> missingRefusals,
        @JsonProperty("untestedBranches") List<Branch> untestedBranches) {
    static final Coverage COMPLETE = new Coverage(true, List.of(), Map.of(), List.of(), List.of(), List.of());

    boolean hasGap() {
        return !wrote || !hiddenColumns.isEmpty() || !errorsByOperation.isEmpty() || !missingRefusals.isEmpty();
    }
}
