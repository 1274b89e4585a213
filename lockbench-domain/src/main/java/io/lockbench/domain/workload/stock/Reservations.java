package io.lockbench.domain.workload.stock;

/**
 * The reservation rows of one order. Each method must run in a transaction. A {@code token} distinguishes a reservation
 * from that of another request with the same order id.
 */
public interface Reservations {
    /**
     * Inserts a reservation that expires after {@code lock.lease}, and subtracts its units from the stock. Returns false
     * if the stock is insufficient; the caller must then not commit.
     */
    boolean reserveUnits(long token);

    /** Deletes the reservation, whose units stay subtracted. Returns false if it was already released. */
    boolean consumeUnits(long token);

    /** Deletes the reservation and adds its units to the stock, unless it was already consumed or released. */
    void releaseUnits(long token);
}
