package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.stock.Stock;
import io.lockbench.domain.workload.stock.StockAccessPort;
import io.lockbench.domain.workload.stock.StockSession;
import io.lockbench.domain.workload.stock.StockUpdate.OverwriteIfTokenMatches;
import io.lockbench.domain.workload.stock.strategy.Traits.HoldConcurrency;
import io.lockbench.domain.workload.stock.strategy.Traits.RequiredResource;
import io.lockbench.domain.workload.stock.strategy.Traits.Safety;

/**
 * A Redis lock whose holder writes an increasing fencing token to the row before it reads. Checking the token only at
 * the write is insufficient: a stale holder could still write between the new holder's read and write.
 */
record RedisFenced(StockAccessPort stockAccess, ProductCounterPort tokenCounter) implements LockStrategy {
    static final StrategyType TYPE = new StrategyType(
            "REDIS_FENCED",
            "A Redis lock, with a fencing token that the database enforces",
            new Traits(Safety.ACROSS_PROCESSES, true, HoldConcurrency.EXCLUSIVE, RequiredResource.REDIS_LOCK)
                    .withHoldBeforeSecuringStock(),
            ports -> new LockingStrategy(
                    ports.createRedisLock(), new RedisFenced(ports.getStockAccess(), ports.createProductCounter())));

    @Override
    public Reason attemptOrder(OrderContext context) {
        int product = context.getOrder().product();
        long token = tokenCounter.addAndGet(product, 1);
        Stock snapshot;
        try (StockSession session = stockAccess.openSession(context)) {
            if (!session.getFence().writeToken(token)) {
                // Either a later holder wrote its token, or Redis lost the counter. Raise it to the row's token.
                tokenCounter.addAndGet(
                        product, Math.max(0, session.getFence().readToken() - tokenCounter.addAndGet(product, 0)));
                return Reason.VERSION_CONFLICT;
            }
            snapshot = session.readStock();
        }
        if (!snapshot.isSufficientFor(context.getOrder())) {
            return Reason.SOLD_OUT;
        }
        context.runHold();
        long remaining = snapshot.getQuantityAfter(context.getOrder());
        try (StockSession session = stockAccess.openSession(context)) {
            session.begin();
            if (!session.sellStock(new OverwriteIfTokenMatches(remaining, token))) {
                return Reason.VERSION_CONFLICT;
            }
            session.commit();
            return Reason.PLACED;
        }
    }
}
