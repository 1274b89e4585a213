package io.lockbench.domain.workload.order;

import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.ReadResult;

/** The in-process API that a storm and its probe call. The methods are blocking and thread-safe. */
public interface OrderService {
    OrderResult placeOrder(Order order);

    /** Reads data that no order accesses. */
    ReadResult runProbeRead();

    PoolCounts getPoolCounts();
}
