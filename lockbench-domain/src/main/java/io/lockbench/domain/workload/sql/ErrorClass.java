package io.lockbench.domain.workload.sql;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The engine-independent class of a database error. An {@code on-error} key is its name in kebab case. */
public enum ErrorClass {
    @JsonProperty("duplicate-key")
    DUPLICATE_KEY,
    @JsonProperty("foreign-key-violation")
    FOREIGN_KEY_VIOLATION,
    @JsonProperty("check-violation")
    CHECK_VIOLATION,
    /** A row conflicts with another under an {@code EXCLUDE} constraint. */
    @JsonProperty("exclusion-violation")
    EXCLUSION_VIOLATION,
    @JsonProperty("lock-timeout")
    LOCK_TIMEOUT,
    /** A {@code NOWAIT} statement found the row locked. */
    @JsonProperty("lock-busy")
    LOCK_BUSY,
    @JsonProperty("deadlock")
    DEADLOCK,
    /** Another transaction has changed the row since this transaction's snapshot. */
    @JsonProperty("serialization-failure")
    SERIALIZATION_FAILURE,
    /** The table or its schema does not exist. */
    @JsonProperty("missing-table")
    MISSING_TABLE,
    @JsonProperty("missing-column")
    MISSING_COLUMN,
    @JsonProperty("access-denied")
    ACCESS_DENIED,
    /** The server cancelled the statement, and rolled it back. */
    CANCELLED,
    CONNECTION_FAILURE,
    OTHER
}
