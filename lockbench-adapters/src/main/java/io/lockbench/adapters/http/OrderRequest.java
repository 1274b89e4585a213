package io.lockbench.adapters.http;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * The request body of an order.
 *
 * @param deadlineMs the time limit for all attempts, in milliseconds
 * @param holdMs the duration of the first hold in milliseconds, overriding the shop's configured hold
 * @param seed with {@code id}, determines the sampled hold and whether the payment is declined; 0 by default
 */
public record OrderRequest(
        @JsonProperty("id") @Nullable Long id,
        @JsonProperty("product") @Nullable Integer product,
        @JsonProperty("quantity") @Nullable Integer quantity,
        @JsonProperty("deadlineMs") @Nullable Long deadlineMs,
        @JsonProperty("holdMs") @Nullable Long holdMs,
        @JsonProperty("seed") @Nullable Long seed) {}
