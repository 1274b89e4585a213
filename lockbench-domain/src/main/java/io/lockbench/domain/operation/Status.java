package io.lockbench.domain.operation;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The outcome of an order as observed by its client. */
public enum Status {
    @JsonProperty("placed")
    PLACED,
    @JsonProperty("sold-out")
    SOLD_OUT,
    /** A correct refusal that claims nothing about the stock, such as a declined payment. */
    @JsonProperty("rejected")
    REJECTED,
    /** The order was not stored. */
    @JsonProperty("failed")
    FAILED,
    /** The order may have been stored. */
    @JsonProperty("unknown")
    UNKNOWN;

    public boolean isCompleted() {
        return this == PLACED || this == SOLD_OUT || this == REJECTED;
    }
}
