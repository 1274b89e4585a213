package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.workload.order.OrderContext;

/** A lock per product, held outside the database. */
@FunctionalInterface
public interface LockPort {
    /**
     * Acquires the lock on the order's product, or throws {@link io.lockbench.domain.operation.AttemptFailedException}.
     */
    HeldLock acquireLock(OrderContext context);

    /** An acquired lock. */
    @FunctionalInterface
    interface HeldLock {
        /** Never throws, because the order may already be committed and must then be reported as placed. */
        void release();
    }
}
