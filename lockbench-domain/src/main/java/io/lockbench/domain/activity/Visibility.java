package io.lockbench.domain.activity;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A kind of information that an account or a server may not be able to show. */
public enum Visibility {
    /** Without it, nothing can be sampled. */
    @JsonProperty("sessions")
    SESSIONS,
    @JsonProperty("statements")
    STATEMENTS,
    /** Whether an idle session has a transaction open. */
    @JsonProperty("transactions")
    TRANSACTIONS,
    @JsonProperty("lock-waits")
    LOCK_WAITS,
    @JsonProperty("deadlocks")
    DEADLOCKS
}
