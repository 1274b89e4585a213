package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.stock.StockAccessPort;
import io.lockbench.domain.workload.stock.StockSession;
import io.lockbench.domain.workload.stock.StockUpdate.DecrementIfAvailable;
import io.lockbench.domain.workload.stock.strategy.Traits.HoldConcurrency;
import io.lockbench.domain.workload.stock.strategy.Traits.RequiredResource;
import io.lockbench.domain.workload.stock.strategy.Traits.Safety;

/** One statement checks and decrements the stock, so the row is locked only from the update to the commit. */
record AtomicUpdate(StockAccessPort stockAccess) implements LockStrategy {
    static final StrategyType TYPE = new StrategyType(
            "ATOMIC_UPDATE",
            "UPDATE ... WHERE quantity >= ?",
            new Traits(Safety.ACROSS_PROCESSES, true, HoldConcurrency.OVERLAPPING, RequiredResource.NONE)
                    .withHoldBeforeSecuringStock(),
            ports -> new AtomicUpdate(ports.getStockAccess()));

    @Override
    public Reason attemptOrder(OrderContext context) {
        context.runHoldOnce();
        try (StockSession session = stockAccess.openSession(context)) {
            session.begin();
            if (!session.sellStock(new DecrementIfAvailable())) {
                return Reason.SOLD_OUT;
            }
            session.commit();
            return Reason.PLACED;
        }
    }
}
