package io.lockbench.app.bench;

import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.load.Clock;
import io.lockbench.domain.load.TrialLoad;
import io.lockbench.domain.metrics.Distribution;
import io.lockbench.domain.metrics.Estimate;
import io.lockbench.domain.metrics.Reads;
import io.lockbench.domain.metrics.Writes;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.ReadResult;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderFactory;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.order.OrderTarget;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;

/**
 * Measures only the load generator and its recording, on a target that returns PLACED as early as its contract allows.
 */
final class EngineBench implements OrderTarget {
    private static final OrderResult PLACED = OrderResult.of(Reason.PLACED, null);
    private static final int ORDERS_PER_SECOND = 500_000;

    private final ScheduledExecutorService executor = Executors.newSingleThreadScheduledExecutor();
    private final Queue<Consumer<OrderResult>> pendingCallbacks = new ArrayDeque<>();
    private boolean completionScheduled;

    static void runBenchmark(BenchmarkContext context) {
        Settings settings = BenchmarkContext.parseSettings(
                "{probe.rate: 0, storm: {rate: " + ORDERS_PER_SECOND + ", duration: 3s}}");
        List<Double> lagsMillis = new ArrayList<>();
        double[][] percentagesOfSchedule = BenchmarkContext.measureInterleaved(() -> {
            EngineBench target = new EngineBench();
            TrialLoad load = settings.createLoad(1);
            Writes writes = load.runStorm(
                            target,
                            new OrderFactory(settings.getStock(), load),
                            new OrderHistory(settings.getStock()),
                            Reads.createEmpty())
                    .join()
                    .writes();
            target.executor.shutdownNow();
            lagsMillis.add(Distribution.of(writes.lag()).getPercentileMillis(99).toComparableValue());
            return 100 * writes.getGoodputPerSecond() / ORDERS_PER_SECOND;
        });
        String meanLag = BenchmarkContext.formatMean(
                lagsMillis.stream().skip(1).mapToDouble(lagMillis -> lagMillis).toArray());
        context.checkAtLeast(
                "The engine on a target that does nothing, at 500,000/s (p99 lag " + meanLag + " ms)",
                Estimate.meanOf(percentagesOfSchedule[0]),
                "% of schedule",
                99.9);
    }

    @Override
    public void submitInvocation(Order order, Consumer<OrderResult> callback) {
        pendingCallbacks.add(callback);
        if (!completionScheduled) {
            completionScheduled = true;
            executor.execute(this::completePendingOrders);
        }
    }

    private void completePendingOrders() {
        while (!pendingCallbacks.isEmpty()) {
            pendingCallbacks.remove().accept(PLACED);
        }
        completionScheduled = false;
    }

    @Override
    public void submitRead(Consumer<ReadResult> callback) {
        throw new AssertionError("the probe is off");
    }

    @Override
    public PoolCounts getPoolCounts() {
        return PoolCounts.IDLE;
    }

    @Override
    public Clock getClock() {
        return Clock.fromExecutor(executor);
    }
}
