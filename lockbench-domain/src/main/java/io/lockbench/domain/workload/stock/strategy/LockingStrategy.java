package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderContext;

/** Runs another strategy under a lock that is acquired before any connection, and released after the commit. */
record LockingStrategy(LockPort lock, LockStrategy delegate) implements LockStrategy {
    @Override
    public Reason attemptOrder(OrderContext context) {
        LockPort.HeldLock heldLock = context.measurePhase(OrderContext.Phase.LOCK, () -> lock.acquireLock(context));
        context.recordLockAcquired();
        try {
            return delegate.attemptOrder(context);
        } finally {
            context.recordLockReleased();
            heldLock.release();
        }
    }
}
