package io.lockbench.domain.metrics;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * The serialized form of a {@link Distribution}.
 *
 * @param histogram latencies in microseconds, in HdrHistogram's compressed encoding and Base64
 * @param failed the number of failed requests, which have no latency
 */
public record Latencies(
        @JsonProperty("histogram") String histogram,
        @JsonProperty("failed") long failed) {}
