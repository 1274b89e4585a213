package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.stock.strategy.Traits.HoldConcurrency;
import io.lockbench.domain.workload.stock.strategy.Traits.RequiredResource;
import io.lockbench.domain.workload.stock.strategy.Traits.Safety;
import java.time.Duration;

/**
 * Retries once if the connection was lost during the commit. Only a retry with the same id can detect that the first
 * attempt committed.
 */
public record RetryLostCommit(LockStrategy delegate, long idOffset) implements LockStrategy {
    public static final StrategyType NEW_ID = createType("RETRY_NEW_ID", "a new id", Safety.UNSAFE, 1_000_000_000);
    public static final StrategyType SAME_ID = createType("RETRY_SAME_ID", "the same id", Safety.ACROSS_PROCESSES, 0);

    private static StrategyType createType(String name, String idDescription, Safety safety, long idOffset) {
        return new StrategyType(
                name,
                "PESSIMISTIC, and retries a lost commit under " + idDescription,
                new Traits(safety, true, HoldConcurrency.EXCLUSIVE, RequiredResource.NONE),
                ports -> new RetryLostCommit(new Pessimistic(ports.getStockAccess()), idOffset));
    }

    @Override
    public Reason attemptOrder(OrderContext context) {
        try {
            return delegate.attemptOrder(context);
        } catch (AttemptFailedException firstFailure) {
            if (firstFailure.getReason() != Reason.COMMIT_LOST) {
                throw firstFailure;
            }
        }
        Order order = context.getOrder();
        try {
            OrderContext retryContext = new OrderContext(
                    new Order(order.id() + idOffset, order.product(), order.quantity(), order.deadlineNanos()),
                    Duration.ZERO);
            // SOLD_OUT is inconclusive: the first attempt may have committed and consumed the last unit.
            return delegate.attemptOrder(retryContext) == Reason.PLACED ? Reason.PLACED : Reason.COMMIT_LOST;
        } catch (AttemptFailedException retryFailure) {
            return retryFailure.getReason() == Reason.DUPLICATE_ID ? Reason.PLACED : Reason.COMMIT_LOST;
        }
    }
}
