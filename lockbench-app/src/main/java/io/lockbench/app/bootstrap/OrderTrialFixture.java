package io.lockbench.app.bootstrap;

import io.lockbench.adapters.jdbc.HistorySpool;
import io.lockbench.domain.activity.ActivitySampler;
import io.lockbench.domain.activity.OrderCounts;
import io.lockbench.domain.activity.SessionMonitor;
import io.lockbench.domain.application.TrialFixture;
import io.lockbench.domain.fault.FaultPort;
import io.lockbench.domain.history.HistoryListener;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.load.TrialLoad;
import io.lockbench.domain.metrics.Evidence;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.mix.OperationMix;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderFactory;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.order.OrderTarget;
import io.lockbench.domain.workload.order.StockSettings;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One trial of a workload whose invocations are orders. */
final class OrderTrialFixture implements TrialFixture<Order, OrderResult> {
    private final OrderTarget target;
    private final StockSettings stock;
    private final FaultPort faultPort;
    private final Function<OrderHistory, Audit> auditor;
    private final Function<OrderHistory, Evidence> evidenceReader;
    private final Cleanup cleanup;
    private final OrderHistory history;
    private final LongAdder completedCount = new LongAdder();
    private final LongAdder failedCount = new LongAdder();
    private final LongAdder unansweredCount = new LongAdder();
    private @Nullable Supplier<SessionMonitor> monitorFactory;
    private @Nullable ActivitySampler sampler;
    private OperationMix mix = OperationMix.NONE;
    private HistoryListener<Order, OrderResult> listener;

    OrderTrialFixture(
            OrderTarget target,
            StockSettings stock,
            FaultPort faultPort,
            Function<OrderHistory, Audit> auditor,
            Function<OrderHistory, Evidence> evidenceReader,
            Cleanup cleanup) {
        this.target = target;
        this.stock = stock;
        this.faultPort = faultPort;
        this.auditor = auditor;
        this.evidenceReader = evidenceReader;
        this.cleanup = cleanup;
        this.history = new OrderHistory(stock);
        this.listener = history;
    }

    /** Makes the orders those of a user's operations, and also records them in {@code spool}. */
    OrderTrialFixture useOperations(OperationMix userMix, HistorySpool spool) {
        mix = userMix;
        listener = (order, result) -> {
            history.recordCompletion(order, result);
            spool.recordCompletion(order, result);
        };
        return this;
    }

    /** Makes a measured storm sample the target's database sessions. The evidence then includes their latest deadlock. */
    OrderTrialFixture useSessionMonitor(Supplier<SessionMonitor> factory) {
        monitorFactory = factory;
        return this;
    }

    @Override
    public Runnable startObservation() {
        if (monitorFactory == null) {
            return () -> {};
        }
        sampler = new ActivitySampler(
                monitorFactory.get(),
                () -> new OrderCounts(completedCount.sum(), failedCount.sum(), unansweredCount.sum()));
        cleanup.addStep(sampler::close);
        return sampler::stopSampling;
    }

    @Override
    public OrderTarget getTarget() {
        return target;
    }

    @Override
    public OrderFactory createInvocationFactory(TrialLoad load) {
        return new OrderFactory(stock, mix, load);
    }

    @Override
    public HistoryListener<Order, OrderResult> getHistory() {
        return monitorFactory == null
                ? listener
                : (order, result) -> {
                    countResult(result);
                    listener.recordCompletion(order, result);
                };
    }

    private void countResult(OrderResult result) {
        boolean failed = result.getStatus() == Status.FAILED || result.getStatus() == Status.UNKNOWN;
        (failed ? failedCount : completedCount).increment();
        if (result.reason() == Reason.NO_ANSWER) {
            unansweredCount.increment();
        }
    }

    @Override
    public FaultPort getFaultPort() {
        return faultPort;
    }

    @Override
    public Audit checkInvariants() {
        return auditor.apply(history);
    }

    @Override
    public Evidence readEvidence() {
        Evidence evidence = evidenceReader.apply(history);
        return sampler == null
                ? evidence
                : evidence.withActivity(sampler.readActivity())
                        .withDeadlock(sampler.findLatestDeadlock().orElse(null));
    }

    @Override
    public void close() {
        cleanup.close();
    }
}
