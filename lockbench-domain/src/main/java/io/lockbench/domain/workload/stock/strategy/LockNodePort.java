package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.workload.order.Order;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** One node of a quorum lock. No call blocks, and every future completes within the client's command timeout. */
@FunctionalInterface
public interface LockNodePort {
    /** Sends a request for the lock on the order's product. */
    Request requestLock(Order order);

    /**
     * A request that was sent.
     *
     * @param reply true if the lock was granted, and false if another order holds it
     * @param unlock sends the unlock, which the node executes after the request even if it has not replied yet
     */
    record Request(CompletableFuture<Boolean> reply, Supplier<CompletableFuture<?>> unlock) {}
}
