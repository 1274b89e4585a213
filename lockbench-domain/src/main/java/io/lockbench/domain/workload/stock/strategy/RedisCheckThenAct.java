package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.stock.strategy.Traits.HoldConcurrency;
import io.lockbench.domain.workload.stock.strategy.Traits.RequiredResource;
import io.lockbench.domain.workload.stock.strategy.Traits.Safety;

/** Each command is atomic, but the pair is not: every order that reads the last unit decrements the counter. */
final class RedisCheckThenAct extends CounterStrategy {
    static final StrategyType TYPE = new StrategyType(
            "REDIS_CHECK_THEN_ACT",
            "Reads a Redis counter, compares, then lowers it",
            new Traits(Safety.UNSAFE, true, HoldConcurrency.OVERLAPPING, RequiredResource.REDIS_COUNTER),
            RedisCheckThenAct::new);

    private RedisCheckThenAct(StrategyPorts ports) {
        super(ports);
    }

    @Override
    public Reason attemptOrder(OrderContext context) {
        long availableUnits = counter.readQuantity(context.getOrder().product());
        context.recordStockRead(availableUnits);
        if (availableUnits < context.getOrder().quantity()) {
            return Reason.SOLD_OUT;
        }
        context.runHold();
        return reserveAndStore(context, reservation -> {
            counter.reserveUnconditionally(reservation);
            return true;
        });
    }
}
