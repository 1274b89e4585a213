package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.Waits;
import io.lockbench.domain.operation.OrderTimestamps;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.stock.strategy.CounterPort.Level;
import io.lockbench.domain.workload.stock.strategy.CounterPort.Reservation;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Reconciles a shop's Redis counters with its database tables. Its methods may throw {@code AttemptFailedException}. */
public final class CounterReconciler {
    private final CounterPort counter;
    private final WriteBehindPort database;
    /** Reservations whose attempt in this process has ended without settling them, with that attempt's status. */
    private final Map<Reservation, Status> abandonedReservations = new ConcurrentHashMap<>();

    public CounterReconciler(CounterPort counter, WriteBehindPort database) {
        this.counter = counter;
        this.database = database;
    }

    /** Settles every reservation, expired or not. No instance may have an order in flight. */
    public void reconcileAll() {
        settleReservations(Long.MAX_VALUE);
        flushLevels();
    }

    void markAbandoned(Reservation reservation, Status status) {
        abandonedReservations.put(reservation, status);
    }

    /** Settles expired and abandoned reservations. Any other may belong to an order in flight on some instance. */
    void settleStaleReservations() {
        settleReservations(OrderTimestamps.toEpochMicros(System.nanoTime()));
    }

    private void settleReservations(long expiryCutoffMicros) {
        // Copied first, so that an entry is only removed after a listing that would have included its reservation.
        Map<Reservation, Status> statuses = Map.copyOf(abandonedReservations);
        for (Reservation reservation : counter.listReservations()) {
            Waits.checkInterrupted();
            Status status = statuses.get(reservation);
            if (status == null && reservation.expiresMicros() > expiryCutoffMicros) {
                continue;
            }
            // If the attempt failed, a row with its id belongs to an earlier order.
            if (status != Status.FAILED
                    && database.findOrderOrInsertTombstone(reservation.orderId(), reservation.product())) {
                counter.confirmReservation(reservation);
            } else {
                counter.cancelReservation(reservation);
            }
        }
        statuses.keySet().forEach(abandonedReservations::remove);
    }

    /** Writes until the database has every level, or until a level's version shows a concurrent update. */
    void flushLevels() {
        long startVersion = counter.readState().version();
        List<Level> levels;
        do {
            Waits.checkInterrupted();
            levels = flushBatch();
        } while (!levels.isEmpty() && levels.stream().allMatch(level -> level.version() <= startVersion));
    }

    /** Returns the levels that were written. */
    List<Level> flushBatch() {
        List<Level> levels = counter.listUnwrittenLevels();
        if (!levels.isEmpty()) {
            database.writeLevels(levels);
            counter.markLevelsWritten(levels);
        }
        return levels;
    }
}
