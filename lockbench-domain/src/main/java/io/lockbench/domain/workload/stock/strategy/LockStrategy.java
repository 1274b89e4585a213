package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.workload.order.OrderAttempt;
import java.util.OptionalLong;

/** A concurrency control strategy for placing an order. The shop performs the retries. */
@FunctionalInterface
public interface LockStrategy extends OrderAttempt {

    /** Completes deferred work. It must not affect orders in flight on any instance. */
    default void flushDeferredWork() {}

    /**
     * Returns the version of the state that is kept outside the database, or empty if the database does not reflect all of it. A
     * snapshot of the database can be audited if the same version is returned before and after it.
     */
    default OptionalLong findSettledVersion() {
        return OptionalLong.of(0);
    }

    /** Stops all background tasks. */
    default void close() {}
}
