package io.lockbench.adapters.jdbc;

import java.util.List;
import java.util.Map;

/**
 * A copy of one database's contents, stored on its server. Each {@code connection} is an administrator's, in that
 * database, and has a lock timeout. After a lock timeout, a method can be called again on a new connection.
 */
public interface DatabaseSnapshot {
    /** Returns the columns, indexes, constraints and triggers of each table, by a description such as "table orders". */
    Map<String, List<String>> readDefinitions(PooledConnection connection);

    /** Copies all tables as of one point in time. */
    void saveTables(PooledConnection connection);

    /**
     * Rebuilds every table on the first call, and afterwards those that may have been written. Updates their planner
     * statistics and flushes their pages. The definitions must be those at the time of {@link #saveTables}.
     *
     * @param includesIdGenerators whether to rewind the sequences and tables from which a client may have cached ids
     */
    void restoreTables(PooledConnection connection, boolean includesIdGenerators);

    /** Returns whether a table other than an id generator may have been written since {@link #restoreTables}. */
    boolean hasChangedTables(PooledConnection connection);
}
