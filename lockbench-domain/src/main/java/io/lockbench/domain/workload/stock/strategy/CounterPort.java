package io.lockbench.domain.workload.stock.strategy;

import java.util.List;

/** The stock as counters outside the database. Every method is idempotent, and may throw {@code AttemptFailedException}. */
public interface CounterPort {
    /**
     * The units that one attempt reserved, keyed by {@code orderId}. {@code token} distinguishes it from another order
     * with the same id.
     */
    record Reservation(long orderId, int product, int quantity, long expiresMicros, long token) {}

    /** A product's counter, with a version that increases with every change. */
    record Level(int product, long quantity, long version) {}

    /**
     * An atomic snapshot of the state of all counters.
     *
     * @param version increases with every change to a counter
     * @param settled whether there is no reservation and no unwritten level
     */
    record State(long version, boolean settled) {}

    State readState();

    long readQuantity(int product);

    /** Decrements the counter, even below zero. */
    void reserveUnconditionally(Reservation reservation);

    /** Checks and decrements the counter atomically. */
    boolean reserveIfAvailable(Reservation reservation);

    /** Deletes the reservation of a stored order. Never throws. */
    void confirmReservation(Reservation reservation);

    /** Adds the reserved units back to the counter, if {@code reservation} exists. */
    void cancelReservation(Reservation reservation);

    /** Returns the reservations that are neither confirmed nor cancelled. */
    List<Reservation> listReservations();

    /** Returns a batch of the levels that are not yet written to the database. It is empty only if all are written. */
    List<Level> listUnwrittenLevels();

    /** Records that {@code levels} are written to the database. A counter with a later version remains unwritten. */
    void markLevelsWritten(List<Level> levels);
}
