package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.fault.FailureMode;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.stock.strategy.Traits.HoldConcurrency;
import io.lockbench.domain.workload.stock.strategy.Traits.RequiredResource;
import io.lockbench.domain.workload.stock.strategy.Traits.Safety;

/** One script checks and reserves, so orders never wait for each other's commits. */
final class RedisLua extends CounterStrategy {
    static final StrategyType TYPE = new StrategyType(
            "REDIS_LUA",
            "One Lua script checks and reserves; the database follows",
            new Traits(Safety.ACROSS_PROCESSES, true, HoldConcurrency.OVERLAPPING, RequiredResource.REDIS_COUNTER)
                    .withHoldBeforeSecuringStock()
                    .withFailureModes(FailureMode.LOST_REDIS_DATA),
            RedisLua::new);

    private RedisLua(StrategyPorts ports) {
        super(ports);
    }

    @Override
    public Reason attemptOrder(OrderContext context) {
        context.runHoldOnce();
        return reserveAndStore(context, counter::reserveIfAvailable);
    }
}
