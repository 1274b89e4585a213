package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.fault.FailureMode;
import io.lockbench.domain.workload.stock.strategy.Traits.HoldConcurrency;
import io.lockbench.domain.workload.stock.strategy.Traits.RequiredResource;
import io.lockbench.domain.workload.stock.strategy.Traits.Safety;

/** An in-process lock guards an otherwise unprotected write. It behaves as {@code synchronized} with a timeout. */
final class Synchronized {
    static final StrategyType TYPE = new StrategyType(
            "SYNCHRONIZED",
            "An in-process lock per product",
            new Traits(Safety.ONE_PROCESS, true, HoldConcurrency.EXCLUSIVE, RequiredResource.NONE)
                    .withFailureModes(FailureMode.LOST_CONNECTION),
            ports -> new LockingStrategy(
                    new LocalLocks(
                            ports.getLockSettings(), ports.getLockSettings().fair()),
                    new NoLock(ports.getStockAccess())));

    private Synchronized() {}
}
