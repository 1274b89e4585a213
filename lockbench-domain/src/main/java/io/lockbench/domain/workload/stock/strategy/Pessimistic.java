package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.stock.Stock;
import io.lockbench.domain.workload.stock.StockAccessPort;
import io.lockbench.domain.workload.stock.StockSession;
import io.lockbench.domain.workload.stock.StockUpdate.Overwrite;
import io.lockbench.domain.workload.stock.strategy.Traits.HoldConcurrency;
import io.lockbench.domain.workload.stock.strategy.Traits.RequiredResource;
import io.lockbench.domain.workload.stock.strategy.Traits.Safety;

/** Locks the row until the commit. Every order that waits for the row holds a connection while it does. */
record Pessimistic(StockAccessPort stockAccess) implements LockStrategy {
    static final StrategyType TYPE = new StrategyType(
            "PESSIMISTIC",
            "SELECT ... FOR UPDATE, held until the commit",
            new Traits(Safety.ACROSS_PROCESSES, true, HoldConcurrency.EXCLUSIVE, RequiredResource.NONE),
            ports -> new Pessimistic(ports.getStockAccess()));

    @Override
    public Reason attemptOrder(OrderContext context) {
        try (StockSession session = stockAccess.openSession(context)) {
            session.begin();
            Stock snapshot = session.readStockForUpdate();
            if (!snapshot.isSufficientFor(context.getOrder())) {
                return Reason.SOLD_OUT;
            }
            context.runHold();
            session.sellStock(new Overwrite(snapshot.getQuantityAfter(context.getOrder())));
            session.commit();
            return Reason.PLACED;
        }
    }
}
