package io.lockbench.domain.metrics;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Whether any two invocations of a trial were in flight together, in ascending order of contention. */
public enum Overlap {
    @JsonProperty("none")
    NONE,
    @JsonProperty("different-keys")
    DIFFERENT_KEYS,
    @JsonProperty("same-key")
    SAME_KEY
}
