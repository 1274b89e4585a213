package io.lockbench.domain.workload.stock.strategy;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.fault.FailureMode;
import java.util.List;

/**
 * The guarantees of a strategy, which the contract test verifies.
 *
 * @param durable whether an order's response is sent only after the database has committed its row
 * @param failureModes the failure modes under which the data may become inconsistent; the strategy tolerates all others
 * @param holdsBeforeSecuringStock whether an order can run its hold and then still end as sold out
 */
public record Traits(
        @JsonProperty("safety") Safety safety,
        @JsonProperty("durable") boolean durable,
        @JsonProperty("holds") HoldConcurrency holdConcurrency,
        @JsonProperty("needs") RequiredResource requiredResource,
        @JsonProperty("brokenBy") List<FailureMode> failureModes,

        @JsonProperty("holdsBeforeSecuringStock") @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        boolean holdsBeforeSecuringStock) {
    /** The scope in which the data stays consistent. */
    public enum Safety {
        @JsonProperty("unsafe")
        UNSAFE,
        @JsonProperty("one-process")
        ONE_PROCESS,
        @JsonProperty("across-processes")
        ACROSS_PROCESSES
    }

    /** Whether the holds of two successful orders for one product can overlap. */
    public enum HoldConcurrency {
        @JsonProperty("exclusive")
        EXCLUSIVE,
        @JsonProperty("overlapping")
        OVERLAPPING
    }

    /** The resources that a shop requires besides its product and order tables in the database. */
    public enum RequiredResource {
        @JsonProperty("nothing-more")
        NONE,
        @JsonProperty("slots")
        SLOTS,
        @JsonProperty("reservations")
        RESERVATIONS,
        @JsonProperty("redis-lock")
        REDIS_LOCK,
        @JsonProperty("three-redis-nodes")
        THREE_REDIS_NODES,
        @JsonProperty("redis-counter")
        REDIS_COUNTER
    }

    public Traits(Safety safety, boolean durable, HoldConcurrency holdConcurrency, RequiredResource requiredResource) {
        this(safety, durable, holdConcurrency, requiredResource, List.of(), /* holdsBeforeSecuringStock= */ false);
    }

    public Traits withFailureModes(FailureMode... modes) {
        return new Traits(safety, durable, holdConcurrency, requiredResource, List.of(modes), holdsBeforeSecuringStock);
    }

    public Traits withHoldBeforeSecuringStock() {
        return new Traits(
                safety, durable, holdConcurrency, requiredResource, failureModes, /* holdsBeforeSecuringStock= */ true);
    }

    public boolean isSafeOn(int instanceCount) {
        return safety == Safety.ACROSS_PROCESSES || (safety == Safety.ONE_PROCESS && instanceCount == 1);
    }

    public boolean needsRedis() {
        return getRedisNodeCount() > 0;
    }

    public int getRedisNodeCount() {
        return switch (requiredResource) {
            case NONE, SLOTS, RESERVATIONS -> 0;
            case REDIS_LOCK, REDIS_COUNTER -> 1;
            case THREE_REDIS_NODES -> 3;
        };
    }
}
