package io.lockbench.domain.workload.order;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.random.RandomGenerator;

/** The delay before a retry. Below, {@code d} is {@code min(cap, base × 2^retries)}. */
public enum Backoff {
    @JsonProperty("none")
    NONE,
    /** Always the base. */
    @JsonProperty("fixed")
    FIXED,
    /** Exactly {@code d}. */
    @JsonProperty("exponential")
    EXPONENTIAL,
    /** Uniform in {@code [d/2, d]}. */
    @JsonProperty("equal-jitter")
    EQUAL_JITTER,
    /** Uniform in {@code [0, d]}. */
    @JsonProperty("full-jitter")
    FULL_JITTER,
    /** Uniform in {@code [base, 3 × max(base, lastSleep)]}, and then limited to {@code cap}. */
    @JsonProperty("decorrelated")
    DECORRELATED,
    /** Uniform in {@code [d, 2d]}: jitter added on top, a common mistake. */
    @JsonProperty("additive-jitter")
    ADDITIVE_JITTER;

    /** Returns the next delay. All times are in milliseconds; {@code lastSleep} is 0 before the first retry. */
    public long getSleepMillis(
            long baseMillis, long capMillis, int retryCount, long lastSleepMillis, RandomGenerator random) {
        long exponentialMillis = Math.min(capMillis, baseMillis << Math.min(retryCount, 32));
        return switch (this) {
            case NONE -> 0;
            case FIXED -> baseMillis;
            case EXPONENTIAL -> exponentialMillis;
            case EQUAL_JITTER -> random.nextLong(Math.ceilDiv(exponentialMillis, 2), exponentialMillis + 1);
            case FULL_JITTER -> random.nextLong(exponentialMillis + 1);
            case DECORRELATED ->
                Math.min(capMillis, random.nextLong(baseMillis, 3 * Math.max(baseMillis, lastSleepMillis) + 1));
            case ADDITIVE_JITTER -> random.nextLong(exponentialMillis, 2 * exponentialMillis + 1);
        };
    }
}
