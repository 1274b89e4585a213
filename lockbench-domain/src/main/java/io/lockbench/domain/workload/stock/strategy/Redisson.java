package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.fault.FailureMode;
import io.lockbench.domain.workload.stock.strategy.Traits.HoldConcurrency;
import io.lockbench.domain.workload.stock.strategy.Traits.RequiredResource;
import io.lockbench.domain.workload.stock.strategy.Traits.Safety;

/** Redisson's lock guards an otherwise unprotected write. Waiters are notified by pub/sub, and do not poll. */
final class Redisson {
    static final StrategyType TYPE = new StrategyType(
            "REDISSON",
            "Redisson's lock; waiters are woken by pub/sub",
            new Traits(Safety.ACROSS_PROCESSES, true, HoldConcurrency.EXCLUSIVE, RequiredResource.REDIS_LOCK)
                    .withFailureModes(FailureMode.STALL, FailureMode.LOST_REDIS_DATA, FailureMode.LOST_CONNECTION),
            /* usesRedisson= */ true,
            ports -> new LockingStrategy(ports.createRedissonLock(), new NoLock(ports.getStockAccess())));

    private Redisson() {}
}
