package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.fault.FailureMode;
import io.lockbench.domain.workload.stock.strategy.Traits.HoldConcurrency;
import io.lockbench.domain.workload.stock.strategy.Traits.RequiredResource;
import io.lockbench.domain.workload.stock.strategy.Traits.Safety;

/** A leased Redis key guards an otherwise unprotected write. Waiters back off and poll, with no connection. */
final class RedisDistributed {
    static final StrategyType TYPE = new StrategyType(
            "REDIS_DISTRIBUTED",
            "SET NX PX with an owner token; waiters poll",
            new Traits(Safety.ACROSS_PROCESSES, true, HoldConcurrency.EXCLUSIVE, RequiredResource.REDIS_LOCK)
                    .withFailureModes(FailureMode.STALL, FailureMode.LOST_REDIS_DATA, FailureMode.LOST_CONNECTION),
            ports -> new LockingStrategy(ports.createRedisLock(), new NoLock(ports.getStockAccess())));

    private RedisDistributed() {}
}
