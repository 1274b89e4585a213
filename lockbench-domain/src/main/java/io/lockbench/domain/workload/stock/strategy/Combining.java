package io.lockbench.domain.workload.stock.strategy;

import static java.util.Objects.requireNonNull;

import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.stock.StockAccessPort;
import io.lockbench.domain.workload.stock.StockSession;
import io.lockbench.domain.workload.stock.strategy.Traits.HoldConcurrency;
import io.lockbench.domain.workload.stock.strategy.Traits.RequiredResource;
import io.lockbench.domain.workload.stock.strategy.Traits.Safety;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The waiting orders, for any products, share one transaction, and so one lock per row and one flush to disk. */
final class Combining implements LockStrategy {
    static final StrategyType TYPE = new StrategyType(
            "COMBINING",
            "Waiting orders share one FOR UPDATE transaction",
            new Traits(Safety.ACROSS_PROCESSES, true, HoldConcurrency.OVERLAPPING, RequiredResource.NONE)
                    .withHoldBeforeSecuringStock(),
            ports -> new Combining(ports.getStockAccess()));

    private final StockAccessPort stockAccess;
    private final BatchQueue queue = new BatchQueue(this::processBatch);

    Combining(StockAccessPort stockAccess) {
        this.stockAccess = stockAccess;
    }

    @Override
    public Reason attemptOrder(OrderContext context) {
        context.runHoldOnce();
        return queue.submitOrder(context);
    }

    private List<Reason> processBatch(OrderContext leader, BatchQueue.BatchSource source) {
        try (StockSession session = stockAccess.openSession(leader)) {
            session.begin();
            Map<Integer, Long> unitsByProduct = session.getBatches().lockProducts(source.listProducts());
            // Collected after the locks are acquired, to include the orders that arrived during the lock wait.
            List<OrderContext> batch = source.takeOrders(unitsByProduct.keySet());
            try {
                return sellBatch(session, batch, unitsByProduct);
            } catch (AttemptFailedException failure) {
                if (failure.getReason() != Reason.DUPLICATE_ID) {
                    throw failure;
                }
                return batch.stream()
                        .map(context -> sellSingleOrder(session, context))
                        .toList();
            }
        }
    }

    private static List<Reason> sellBatch(
            StockSession session, List<OrderContext> batch, Map<Integer, Long> unitsByProduct) {
        List<Reason> reasons = new ArrayList<>(batch.size());
        List<Order> placedOrders = new ArrayList<>(batch.size());
        long nowNanos = System.nanoTime();
        for (OrderContext context : batch) {
            Order order = context.getOrder();
            long remaining = requireNonNull(unitsByProduct.get(order.product()));
            context.recordStockRead(remaining);
            if (nowNanos - order.deadlineNanos() > 0) {
                reasons.add(Reason.DEADLINE);
            } else if (remaining < order.quantity()) {
                reasons.add(Reason.SOLD_OUT);
            } else {
                reasons.add(Reason.PLACED);
                placedOrders.add(order);
                unitsByProduct.put(order.product(), remaining - order.quantity());
            }
        }
        if (!placedOrders.isEmpty()) {
            session.getBatches().sellStock(placedOrders);
        }
        session.commit();
        return reasons;
    }

    /** Uses a separate transaction, so that a duplicate id does not fail the other orders of its batch. */
    private static Reason sellSingleOrder(StockSession session, OrderContext context) {
        try {
            session.rollback();
            session.begin();
            return sellBatch(
                            session,
                            List.of(context),
                            session.getBatches()
                                    .lockProducts(Set.of(context.getOrder().product())))
                    .getFirst();
        } catch (AttemptFailedException failure) {
            return failure.getReason();
        }
    }
}
