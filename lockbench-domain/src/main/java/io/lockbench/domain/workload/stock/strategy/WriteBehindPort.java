package io.lockbench.domain.workload.stock.strategy;

import java.util.List;

/**
 * The background database operations of a strategy that keeps its counters outside the database. Either method may throw
 * {@code AttemptFailedException}.
 */
public interface WriteBehindPort {
    /** Sets each product's stock, unless it already has that version or a later one. */
    void writeLevels(List<CounterPort.Level> levels);

    /** Returns whether the order is stored. If not, inserts a tombstone, so that an insert still in flight fails. */
    boolean findOrderOrInsertTombstone(long orderId, int product);
}
