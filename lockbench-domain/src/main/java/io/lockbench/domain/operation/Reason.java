package io.lockbench.domain.operation;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The reason for the outcome of an order or of one attempt. */
public enum Reason {
    @JsonProperty("placed")
    PLACED,
    @JsonProperty("sold-out")
    SOLD_OUT,
    /** A correct refusal that claims nothing about the stock, such as a declined payment. */
    @JsonProperty("rejected")
    REJECTED,
    @JsonProperty("version-conflict")
    VERSION_CONFLICT,
    /** Another order held the lock, and this order did not wait for it. */
    @JsonProperty("lock-busy")
    LOCK_BUSY,
    @JsonProperty("lock-timeout")
    LOCK_TIMEOUT,
    @JsonProperty("deadlock")
    DEADLOCK,
    @JsonProperty("pool-timeout")
    POOL_TIMEOUT,
    /** The deadline passed while the order was waiting. */
    @JsonProperty("deadline")
    DEADLINE,
    /** Refused by admission control before any processing. */
    @JsonProperty("shed")
    SHED,
    /** The load generator had no free client to send the order. */
    @JsonProperty("dropped")
    DROPPED,
    /** The order's reservation expired during its hold, and other orders took the remaining stock. */
    @JsonProperty("reservation-expired")
    RESERVATION_EXPIRED,
    @JsonProperty("duplicate-id")
    DUPLICATE_ID,
    /** A user-supplied transaction detected a wrong result, and was rolled back. */
    @JsonProperty("wrong-result")
    WRONG_RESULT,
    /** Any other error before the commit. */
    @JsonProperty("error")
    ERROR,
    /** The connection was lost during the commit. */
    @JsonProperty("commit-lost")
    COMMIT_LOST,
    /** A user's operation failed after one of its steps committed, or may have committed. */
    @JsonProperty("failed-after-commit")
    FAILED_AFTER_COMMIT,
    /** The client timed out, or the connection was closed before the response was complete. */
    @JsonProperty("no-answer")
    NO_ANSWER,
    /** The response, such as an HTTP 500, does not indicate the order's outcome. */
    @JsonProperty("unlisted-response")
    UNLISTED_RESPONSE;

    public Status getStatus() {
        return switch (this) {
            case PLACED -> Status.PLACED;
            case SOLD_OUT -> Status.SOLD_OUT;
            case REJECTED -> Status.REJECTED;
            case COMMIT_LOST, FAILED_AFTER_COMMIT, NO_ANSWER, UNLISTED_RESPONSE -> Status.UNKNOWN;
            default -> Status.FAILED;
        };
    }

    /** Returns whether this reason is a retryable concurrency conflict. */
    public boolean isContention() {
        return this == VERSION_CONFLICT || this == LOCK_BUSY || this == LOCK_TIMEOUT || this == DEADLOCK;
    }
}
