package io.lockbench.app.bootstrap;

import io.lockbench.adapters.jdbc.JdbcStockAccess;
import io.lockbench.adapters.redis.RedisServer;
import io.lockbench.adapters.redis.RedissonLock;
import io.lockbench.domain.workload.order.LockSettings;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.stock.StockAccessPort;
import io.lockbench.domain.workload.stock.strategy.CounterPort;
import io.lockbench.domain.workload.stock.strategy.LockNodePort;
import io.lockbench.domain.workload.stock.strategy.LockPort;
import io.lockbench.domain.workload.stock.strategy.ProductCounterPort;
import io.lockbench.domain.workload.stock.strategy.StrategyPorts;
import io.lockbench.domain.workload.stock.strategy.WriteBehindPort;
import java.util.function.IntFunction;

/** Provides the JDBC and Redis adapters that implement the ports of one shop. */
final class ShopPorts implements StrategyPorts {
    private final ShopId id;
    private final LockSettings lockSettings;
    private final JdbcStockAccess stockAccess;
    private final IntFunction<RedisServer> redisNodes;
    private final Cleanup cleanup = new Cleanup();

    ShopPorts(ShopId id, LockSettings lockSettings, JdbcStockAccess stockAccess, IntFunction<RedisServer> redisNodes) {
        this.id = id;
        this.lockSettings = lockSettings;
        this.stockAccess = stockAccess;
        this.redisNodes = redisNodes;
        cleanup.addStep(stockAccess::close);
    }

    @Override
    public StockAccessPort getStockAccess() {
        return stockAccess;
    }

    @Override
    public LockSettings getLockSettings() {
        return lockSettings;
    }

    @Override
    public LockPort createRedisLock() {
        return redisNodes.apply(0).createLock(id, lockSettings);
    }

    @Override
    public LockNodePort createLockNode(int nodeIndex) {
        return redisNodes.apply(nodeIndex).createLockNode(id, lockSettings);
    }

    @Override
    public ProductCounterPort createProductCounter() {
        return redisNodes.apply(0).createProductCounter(id);
    }

    @Override
    public LockPort createRedissonLock() {
        RedissonLock redisson = redisNodes.apply(0).createRedissonLock(id, lockSettings);
        cleanup.addStep(redisson::close);
        return redisson;
    }

    @Override
    public CounterPort getCounter() {
        return redisNodes.apply(0).getCounter(id);
    }

    @Override
    public WriteBehindPort getWriteBehind() {
        return stockAccess;
    }

    @Override
    public void close() {
        cleanup.close();
    }
}
