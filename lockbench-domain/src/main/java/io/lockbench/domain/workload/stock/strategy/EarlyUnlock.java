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
 * Acquires and releases the lock inside the transaction, as in a transactional method, so the next holder can read
 * before the commit.
 */
public record EarlyUnlock(StockAccessPort stockAccess, LockPort lock) implements LockStrategy {
    public static final StrategyType TYPE = new StrategyType(
            "EARLY_UNLOCK",
            "Releases its Redis lock before the commit",
            new Traits(Safety.UNSAFE, true, HoldConcurrency.EXCLUSIVE, RequiredResource.REDIS_LOCK),
            ports -> new EarlyUnlock(ports.getStockAccess(), ports.createRedisLock()));

    @Override
    public Reason attemptOrder(OrderContext context) {
        try (StockSession session = stockAccess.openSession(context)) {
            LockPort.HeldLock heldLock = context.measurePhase(OrderContext.Phase.LOCK, () -> lock.acquireLock(context));
            try {
                session.begin();
                Stock snapshot = session.readStock();
                if (!snapshot.isSufficientFor(context.getOrder())) {
                    return Reason.SOLD_OUT;
                }
                context.runHold();
                session.sellStock(new Overwrite(snapshot.getQuantityAfter(context.getOrder())));
            } finally {
                heldLock.release();
            }
            session.commit();
            return Reason.PLACED;
        }
    }
}
