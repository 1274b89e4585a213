package io.lockbench.domain.operation;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The number of connections in use, and the number of callers waiting for one. */
public record PoolCounts(
        @JsonProperty("active") int active,
        @JsonProperty("pending") int pending) {
    public static final PoolCounts IDLE = new PoolCounts(0, 0);

    public PoolCounts plus(PoolCounts other) {
        return new PoolCounts(active + other.active, pending + other.pending);
    }
}
