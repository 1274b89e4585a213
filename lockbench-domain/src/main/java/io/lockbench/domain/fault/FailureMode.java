package io.lockbench.domain.fault;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The effect of a fault on a strategy. */
public enum FailureMode {
    /** A lock holder pauses for longer than its lease. */
    @JsonProperty("stall")
    STALL,
    /** An instance terminates while it is processing orders. */
    @JsonProperty("crash")
    CRASH,
    /** Redis loses a lock or a counter. */
    @JsonProperty("lost-redis-data")
    LOST_REDIS_DATA,
    /** A connection is lost, so a lock may be released while its commit is still in flight. */
    @JsonProperty("lost-connection")
    LOST_CONNECTION
}
