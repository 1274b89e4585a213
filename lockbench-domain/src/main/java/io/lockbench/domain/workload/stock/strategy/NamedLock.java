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

/**
 * {@code GET_LOCK} or {@code pg_advisory_lock} guards an otherwise unprotected write. The lock belongs to a connection, so the order's statements
 * use the same connection: requesting a second would deadlock once waiters had exhausted the pool.
 */
record NamedLock(StockAccessPort stockAccess) implements LockStrategy {
    static final StrategyType TYPE = new StrategyType(
            "NAMED_LOCK",
            "GET_LOCK or an advisory lock, on the order's own connection",
            new Traits(Safety.ACROSS_PROCESSES, true, HoldConcurrency.EXCLUSIVE, RequiredResource.NONE),
            ports -> new NamedLock(ports.getStockAccess()));

    @Override
    public Reason attemptOrder(OrderContext context) {
        try (StockSession session = stockAccess.openSession(context)) {
            session.acquireNamedLock();
            Stock snapshot = session.readStock();
            if (!snapshot.isSufficientFor(context.getOrder())) {
                return Reason.SOLD_OUT;
            }
            context.runHold();
            session.begin();
            session.sellStock(new Overwrite(snapshot.getQuantityAfter(context.getOrder())));
            session.commit();
            return Reason.PLACED;
        }
    }
}
