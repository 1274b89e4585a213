package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.OrderTimestamps;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.stock.StockAccessPort;
import io.lockbench.domain.workload.stock.StockSession;
import io.lockbench.domain.workload.stock.strategy.CounterPort.Reservation;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;

/**
 * The base class of strategies that keep the stock in Redis counters. The order row is stored before the response, and
 * a write-behind updates the stock in the database. It writes absolute levels, not deltas, so it is idempotent.
 */
abstract class CounterStrategy implements LockStrategy {
    private static final Duration FLUSH_INTERVAL = Duration.ofMillis(100);
    private static final Duration RECONCILE_INTERVAL = Duration.ofSeconds(1);

    final CounterPort counter;
    private final StockAccessPort stockAccess;
    private final CounterReconciler reconciler;
    private final List<PeriodicTask> backgroundTasks;

    CounterStrategy(StrategyPorts ports) {
        this.counter = ports.getCounter();
        this.stockAccess = ports.getStockAccess();
        this.reconciler = new CounterReconciler(counter, ports.getWriteBehind());
        this.backgroundTasks = List.of(
                new PeriodicTask(FLUSH_INTERVAL, reconciler::flushBatch),
                new PeriodicTask(RECONCILE_INTERVAL, reconciler::settleStaleReservations));
    }

    /** Reserves the stock with {@code reserveAction}, and stores the order. */
    final Reason reserveAndStore(OrderContext context, Predicate<Reservation> reserveAction) {
        Order order = context.getOrder();
        Reservation reservation = new Reservation(
                order.id(),
                order.product(),
                order.quantity(),
                OrderTimestamps.toEpochMicros(order.deadlineNanos() + RECONCILE_INTERVAL.toNanos()),
                ThreadLocalRandom.current().nextLong());
        try {
            if (!context.measurePhase(OrderContext.Phase.LOCK, () -> reserveAction.test(reservation))) {
                return Reason.SOLD_OUT;
            }
            try (StockSession session = stockAccess.openSession(context)) {
                session.insertOrder();
            }
        } catch (AttemptFailedException failure) {
            context.recordReservationReleased();
            // Cancel only after a definite failure: releasing the units of a stored order would sell them twice.
            if (failure.getReason().getStatus() == Status.FAILED) {
                cancelOrAbandonReservation(reservation);
            } else {
                reconciler.markAbandoned(reservation, Status.UNKNOWN);
            }
            throw failure;
        }
        counter.confirmReservation(reservation);
        return Reason.PLACED;
    }

    private void cancelOrAbandonReservation(Reservation reservation) {
        try {
            counter.cancelReservation(reservation);
        } catch (AttemptFailedException redisFailure) {
            reconciler.markAbandoned(reservation, Status.FAILED);
        }
    }

    @Override
    public final void flushDeferredWork() {
        reconciler.settleStaleReservations();
        reconciler.flushLevels();
    }

    @Override
    public final OptionalLong findSettledVersion() {
        CounterPort.State state = counter.readState();
        return state.settled() ? OptionalLong.of(state.version()) : OptionalLong.empty();
    }

    @Override
    public final void close() {
        backgroundTasks.forEach(PeriodicTask::close);
    }
}
