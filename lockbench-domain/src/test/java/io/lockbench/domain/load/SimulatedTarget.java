package io.lockbench.domain.load;

import io.lockbench.domain.metrics.Measurement;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.ReadResult;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.mix.OperationMix;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderFactory;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.order.OrderTarget;
import io.lockbench.domain.workload.order.StockSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;

/** A target with configurable response times. It runs on a simulated clock, so tests do not wait. */
public final class SimulatedTarget implements OrderTarget, Clock {
    public static final long NEVER = Long.MAX_VALUE;
    public static final long MS = 1_000_000;

    private record Event(long dueNanos, long sequence, Runnable task) {}

    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::dueNanos).thenComparingLong(Event::sequence));
    private long nowNanos;
    private long sequence;
    private long stormStartNanos = NEVER;
    private int inFlight;

    final List<Order> orders = new ArrayList<>();
    int maxInFlight;

    /** Maps a request's arrival time to its response time. Both are in nanoseconds from the storm's first order. */
    public LongUnaryOperator orderResponseTime = arrivalNanos -> arrivalNanos + MS;

    LongUnaryOperator readResponseTime = arrivalNanos -> arrivalNanos + MS;

    /** For the reads before the storm. Both times are in nanoseconds from the target's creation. */
    public LongUnaryOperator idleReadResponseTime = arrivalNanos -> arrivalNanos + MS;

    /** Maps a timer's due time to its actual firing time. */
    public LongUnaryOperator timerFiringTime = due -> due;

    public Function<Order, Reason> reason = _ -> Reason.PLACED;

    Measurement runTrial(StormSettings storm, ProbeSettings probe) {
        return runTrial(
                new TrialLoad(storm, probe, Duration.ZERO, 1),
                new StockSettings(1, 1_000, 1, StockSettings.Keys.UNIFORM, 1));
    }

    Measurement runTrial(TrialLoad load, StockSettings stock) {
        return runTrial(load, stock, OperationMix.NONE);
    }

    Measurement runTrial(TrialLoad load, StockSettings stock, OperationMix mix) {
        return runUntilDone(load.runStorm(
                this,
                new OrderFactory(stock, mix, load),
                new OrderHistory(stock),
                runUntilDone(load.runIdleProbe(this))));
    }

    private <T> T runUntilDone(CompletableFuture<T> result) {
        runEvents();
        return result.join();
    }

    private void runEvents() {
        while (!events.isEmpty()) {
            Event next = events.remove();
            nowNanos = Math.max(nowNanos, next.dueNanos());
            next.task().run();
        }
    }

    /** The runner calls this just before it blocks, so the simulation runs here, on the runner's thread. */
    @Override
    public CompletableFuture<?> getFailure() {
        runEvents();
        return new CompletableFuture<>();
    }

    /** Serves orders one at a time, at most {@code ordersPerSecond}. */
    public void limitThroughput(double ordersPerSecond) {
        AtomicLong busyUntilNanos = new AtomicLong();
        orderResponseTime = arrivalNanos ->
                busyUntilNanos.updateAndGet(nanos -> Math.max(nanos, arrivalNanos) + (long) (1e9 / ordersPerSecond));
    }

    @Override
    public void submitInvocation(Order order, Consumer<OrderResult> callback) {
        stormStartNanos = Math.min(stormStartNanos, nowNanos);
        orders.add(order);
        maxInFlight = Math.max(maxInFlight, ++inFlight);
        scheduleEvent(orderResponseTime, nowNanos, () -> {
            inFlight--;
            callback.accept(OrderResult.of(reason.apply(order), null));
        });
    }

    @Override
    public void submitRead(Consumer<ReadResult> callback) {
        scheduleEvent(
                stormStartNanos == NEVER ? idleReadResponseTime : readResponseTime,
                nowNanos,
                () -> callback.accept(ReadResult.of(1)));
    }

    @Override
    public PoolCounts getPoolCounts() {
        return new PoolCounts(inFlight, 0);
    }

    @Override
    public Clock getClock() {
        return this;
    }

    @Override
    public long getNanos() {
        return nowNanos;
    }

    @Override
    public void scheduleAt(long dueNanos, Runnable task) {
        scheduleEvent(stormStartNanos == NEVER ? due -> due : timerFiringTime, dueNanos, task);
    }

    private void scheduleEvent(LongUnaryOperator timeMapping, long inputNanos, Runnable task) {
        long originNanos = stormStartNanos == NEVER ? 0 : stormStartNanos;
        long due = timeMapping.applyAsLong(inputNanos - originNanos);
        if (due != NEVER) {
            events.add(new Event(originNanos + due, sequence++, task));
        }
    }
}
