package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.stock.Stock;
import io.lockbench.domain.workload.stock.StockAccessPort;
import io.lockbench.domain.workload.stock.StockSession;
import io.lockbench.domain.workload.stock.StockUpdate.OverwriteIfVersionMatches;
import io.lockbench.domain.workload.stock.strategy.Traits.HoldConcurrency;
import io.lockbench.domain.workload.stock.strategy.Traits.RequiredResource;
import io.lockbench.domain.workload.stock.strategy.Traits.Safety;

/** Acquires no lock, and writes only if the row's version is unchanged. A conflict retries from the read. */
record Optimistic(StockAccessPort stockAccess) implements LockStrategy {
    static final StrategyType TYPE = new StrategyType(
            "OPTIMISTIC",
            "Updates only if the version is unchanged, else retries",
            new Traits(Safety.ACROSS_PROCESSES, true, HoldConcurrency.EXCLUSIVE, RequiredResource.NONE)
                    .withHoldBeforeSecuringStock(),
            ports -> new Optimistic(ports.getStockAccess()));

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
        long remaining = snapshot.getQuantityAfter(context.getOrder());
        try (StockSession session = stockAccess.openSession(context)) {
            session.begin();
            if (!session.sellStock(new OverwriteIfVersionMatches(remaining, snapshot.version()))) {
                return Reason.VERSION_CONFLICT;
            }
            session.commit();
            return Reason.PLACED;
        }
    }
}
