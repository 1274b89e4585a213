package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.workload.stock.strategy.Traits.HoldConcurrency;
import io.lockbench.domain.workload.stock.strategy.Traits.RequiredResource;
import io.lockbench.domain.workload.stock.strategy.Traits.Safety;

/**
 * Orders queue on an in-process lock before the pool, so each product uses one connection. The row lock still
 * guarantees correctness.
 */
final class GatedPessimistic {
    static final StrategyType TYPE = new StrategyType(
            "GATED_PESSIMISTIC",
            "A fair queue per product before the pool, then FOR UPDATE",
            new Traits(Safety.ACROSS_PROCESSES, true, HoldConcurrency.EXCLUSIVE, RequiredResource.NONE),
            ports -> new LockingStrategy(
                    new LocalLocks(ports.getLockSettings(), /* fair= */ true),
                    new Pessimistic(ports.getStockAccess())));

    private GatedPessimistic() {}
}
