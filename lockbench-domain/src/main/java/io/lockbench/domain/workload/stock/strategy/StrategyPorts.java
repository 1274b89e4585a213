package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.workload.order.LockSettings;
import io.lockbench.domain.workload.stock.StockAccessPort;

/** The ports available to one shop's strategy. Each port is opened lazily. */
public interface StrategyPorts extends AutoCloseable {
    StockAccessPort getStockAccess();

    LockSettings getLockSettings();

    /** Creates a lock on the first Redis node. */
    LockPort createRedisLock();

    /** Creates a non-blocking lock port on the Redis node with the zero-based index {@code node}. */
    LockNodePort createLockNode(int node);

    ProductCounterPort createProductCounter();

    LockPort createRedissonLock();

    CounterPort getCounter();

    WriteBehindPort getWriteBehind();

    @Override
    void close();
}
