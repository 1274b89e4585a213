package io.lockbench.domain.workload.order;

import io.lockbench.domain.operation.Reason;

/** One attempt at an order. {@link OrderProcessor} repeats it after a concurrency conflict. */
@FunctionalInterface
public interface OrderAttempt {
    /** Checks the stock, runs the hold, decrements the stock and stores the order. */
    Reason attemptOrder(OrderContext context);
}
