package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.stock.StockAccessPort;
import io.lockbench.domain.workload.stock.StockSession;
import io.lockbench.domain.workload.stock.StockUpdate.DecrementIfAvailable;
import io.lockbench.domain.workload.stock.strategy.Traits.HoldConcurrency;
import io.lockbench.domain.workload.stock.strategy.Traits.RequiredResource;
import io.lockbench.domain.workload.stock.strategy.Traits.Safety;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * One transaction reserves the stock, the hold runs with no lock or connection, and a second transaction confirms or
 * releases. Only the transaction that deletes the reservation's row gets its units, so safety depends on no clock.
 */
final class ReserveThenConfirm implements LockStrategy {
    static final StrategyType TYPE = new StrategyType(
            "RESERVE_THEN_CONFIRM",
            "Commits an expiring reservation, holds with no lock, then confirms or releases",
            new Traits(Safety.ACROSS_PROCESSES, true, HoldConcurrency.OVERLAPPING, RequiredResource.RESERVATIONS),
            ports -> new ReserveThenConfirm(ports.getStockAccess()));

    private static final Duration EXPIRY_INTERVAL = Duration.ofMillis(250);

    private final StockAccessPort stockAccess;
    private final PeriodicTask expiryTask;

    private ReserveThenConfirm(StockAccessPort stockAccess) {
        this.stockAccess = stockAccess;
        this.expiryTask = new PeriodicTask(EXPIRY_INTERVAL, stockAccess::releaseExpiredReservations);
    }

    @Override
    public Reason attemptOrder(OrderContext context) {
        long token = ThreadLocalRandom.current().nextLong();
        if (!reserveStock(context, token)) {
            return Reason.SOLD_OUT;
        }
        try {
            context.runHold();
            return confirmOrder(context, token);
        } catch (AttemptFailedException failure) {
            context.recordReservationReleased();
            try {
                releaseStock(context, token);
            } catch (AttemptFailedException releaseFailure) {
                // The reservation will expire. Only an order that is not completed may leave one behind.
                if (failure.getReason() == Reason.REJECTED) {
                    throw toFinalFailure("release", releaseFailure);
                }
            }
            // A retry would repeat the hold, and could end as sold out after it.
            throw failure.getReason().isContention() ? toFinalFailure("confirm", failure) : failure;
        }
    }

    private boolean reserveStock(OrderContext context, long token) {
        try (StockSession session = stockAccess.openSession(context)) {
            session.begin();
            if (!session.getReservations().reserveUnits(token)) {
                return false;
            }
            session.commit();
            return true;
        } catch (AttemptFailedException failure) {
            if (failure.getReason() != Reason.COMMIT_LOST) {
                throw failure;
            }
            // No order is stored. If the reservation was committed, it will expire.
            context.recordReservationReleased();
            throw toFinalFailure("commit", failure);
        }
    }

    private Reason confirmOrder(OrderContext context, long token) {
        try (StockSession session = stockAccess.openSession(context)) {
            session.begin();
            if (session.getReservations().consumeUnits(token)) {
                session.insertOrder();
            } else {
                // The reservation expired and its units are back in the stock, so the order must take them again.
                context.recordReservationReleased();
                if (!session.sellStock(new DecrementIfAvailable())) {
                    return Reason.RESERVATION_EXPIRED;
                }
            }
            session.commit();
            return Reason.PLACED;
        }
    }

    private void releaseStock(OrderContext context, long token) {
        try (StockSession session = stockAccess.openSession(context)) {
            session.begin();
            session.getReservations().releaseUnits(token);
            session.commit();
        }
    }

    /** Returns a failure that is not retried, and that reports the order as not stored. */
    private static AttemptFailedException toFinalFailure(String action, AttemptFailedException cause) {
        return new AttemptFailedException(
                Reason.ERROR,
                ErrorInfo.of("could not %s the reservation: %s".formatted(action, cause.getDescription())));
    }

    @Override
    public void close() {
        expiryTask.close();
    }
}
