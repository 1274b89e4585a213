package io.lockbench.domain.explore;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A well-known kind of concurrency defect. */
public enum Anomaly {
    @JsonProperty("lost-update")
    LOST_UPDATE,
    @JsonProperty("write-skew")
    WRITE_SKEW,
    @JsonProperty("duplicate-insert")
    DUPLICATE_INSERT,
    @JsonProperty("deadlock")
    DEADLOCK
}
