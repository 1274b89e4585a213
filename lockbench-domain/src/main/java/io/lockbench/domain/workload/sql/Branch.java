package io.lockbench.domain.workload.sql;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * A path that an operation declares, by a condition or by {@code on-error}.
 *
 * @param condition the text of {@code when}, or the {@code on-error} keys
 */
public record Branch(
        @JsonProperty("operation") String operationName,
        @JsonProperty("stepIndex") int stepIndex,
        @JsonProperty("condition") String condition,
        @JsonProperty("action") Step.Then action) {

    /** Returns whether it ends the operation with a correct refusal. */
    public boolean isRefusal() {
        return action == Step.Then.SOLD_OUT || action == Step.Then.REJECTED;
    }
}
