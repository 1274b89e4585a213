package io.lockbench.domain.workload.stock;

/** A pooled connection, used for one order and its product. Any method may throw {@code AttemptFailedException}. */
public interface StockSession extends AutoCloseable {
    void begin();

    /** Starts a transaction at SERIALIZABLE, whatever the configured isolation level. */
    void beginSerializable();

    Stock readStock();

    Stock readStockForUpdate();

    /**
     * Applies {@code update} and inserts the order's row. Returns false if the update's condition is not met; the caller
     * must then not commit.
     */
    boolean sellStock(StockUpdate update);

    /** Inserts only the order's row. Outside a transaction, that commits it. */
    void insertOrder();

    /** Acquires the database's named lock for the product, and holds it until the session is closed. */
    void acquireNamedLock();

    Batches getBatches();

    Slots getSlots();

    Fence getFence();

    Reservations getReservations();

    void rollback();

    void commit();

    /** Rolls back uncommitted changes, and returns the connection to the pool. */
    @Override
    void close();
}
