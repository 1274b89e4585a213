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
 * A plain read and write, which the isolation level protects. Of two overlapping orders, PostgreSQL ends one with a
 * serialization failure, and MySQL with a deadlock. Either is retried from the read.
 */
record SerializableRetry(StockAccessPort stockAccess) implements LockStrategy {
    static final StrategyType TYPE = new StrategyType(
            "SERIALIZABLE",
            "A plain read and write at SERIALIZABLE, with retries",
            new Traits(Safety.ACROSS_PROCESSES, true, HoldConcurrency.EXCLUSIVE, RequiredResource.NONE)
                    .withHoldBeforeSecuringStock(),
            ports -> new SerializableRetry(ports.getStockAccess()));

    @Override
    public Reason attemptOrder(OrderContext context) {
        try (StockSession session = stockAccess.openSession(context)) {
            session.beginSerializable();
            Stock snapshot = session.readStock();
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
