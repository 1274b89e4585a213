package io.lockbench.domain.workload.stock;

import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.ReadResult;
import io.lockbench.domain.workload.order.OrderContext;

/** The shop's connection pool. Orders and reads share it, so either can starve the other. */
public interface StockAccessPort {
    /**
     * Acquires a connection. Throws {@link AttemptFailedException} after the pool's timeout or the order's deadline.
     */
    StockSession openSession(OrderContext context);

    ReadResult readStock(int product);

    /** Returns the units of every expired reservation to the stock. Several instances may call it concurrently. */
    void releaseExpiredReservations();

    PoolCounts getPoolCounts();
}
