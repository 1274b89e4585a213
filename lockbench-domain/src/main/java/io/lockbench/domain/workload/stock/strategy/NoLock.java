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

/** An unprotected read-modify-write. Two orders that read the same value cause a lost update. */
record NoLock(StockAccessPort stockAccess) implements LockStrategy {
    static final StrategyType TYPE = new StrategyType(
            "NO_LOCK",
            "Writes back the value it read, minus the quantity",
            new Traits(Safety.UNSAFE, true, HoldConcurrency.OVERLAPPING, RequiredResource.NONE),
            ports -> new NoLock(ports.getStockAccess()));

    @Override
    public Reason attemptOrder(OrderContext context) {
        Stock snapshot;
        try (StockSession session = stockAccess.openSession(context)) {
            snapshot = session.readStock();
        }
        if (!snapshot.isSufficientFor(context.getOrder())) {
            return Reason.SOLD_OUT;
        }
        context.runHold();
        try (StockSession session = stockAccess.openSession(context)) {
            session.begin();
            session.sellStock(new Overwrite(snapshot.getQuantityAfter(context.getOrder())));
            session.commit();
            return Reason.PLACED;
        }
    }
}
