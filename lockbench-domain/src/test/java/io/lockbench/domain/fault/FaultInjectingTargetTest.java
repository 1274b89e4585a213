package io.lockbench.domain.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.load.ProbeSettings;
import io.lockbench.domain.load.SimulatedTarget;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.load.TrialLoad;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderFactory;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.order.StockSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FaultInjectingTargetTest {
    @Test
    void slowHoldWithoutStartTimeAppliesToFirstOrder() {
        Duration duration = Duration.ofSeconds(1);
        TrialLoad load = new TrialLoad(
                StormSettings.createClosedLoop(1, duration, duration),
                new ProbeSettings(0, Duration.ZERO, duration),
                Duration.ZERO,
                1);
        OrderFactory factory = new OrderFactory(new StockSettings(1, 1_000, 1, StockSettings.Keys.UNIFORM, 1), load);
        Order firstOrder = factory.createInvocation(1, duration.toNanos());
        Fault slowHold = new Fault(Fault.Kind.SLOW_HOLD, null, null, duration, null, null, null, null);
        List<Order> receivedOrders = new ArrayList<>();
        SimulatedTarget simulatedTarget = new SimulatedTarget();
        simulatedTarget.reason = order -> {
            receivedOrders.add(order);
            return Reason.PLACED;
        };

        try (FaultInjectingTarget<Order, OrderResult> target =
                new FaultInjectingTarget<>(simulatedTarget, factory, FaultPort.NONE, List.of(slowHold), load)) {
            target.startFaults(0);
            target.submitInvocation(firstOrder, _ -> {});
            // Runs the simulation.
            var _ = simulatedTarget.getFailure();
        }

        assertThat(receivedOrders).containsExactly(firstOrder.withFirstHold(duration));
    }
}
