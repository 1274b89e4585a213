package io.lockbench.adapters.jdbc;

import static java.util.function.Predicate.not;

import io.lockbench.domain.explore.ExplorationTarget;
import io.lockbench.domain.explore.RowChanges;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Returns a sandbox to its initial state before each schedule, and reads what the schedule changed. It restores the
 * tables that any schedule has written. Where that is not enough, it rebuilds them all.
 */
final class SandboxState {

    private final SqlSandbox sandbox;
    private final ExplorationSupport support;
    private final PooledConnection connection;
    private final List<SandboxTable> tables;

    /** The initial rows of the written tables, or of all tables if they are rebuilt. */
    private final Map<SandboxTable, RowReader.Rows> initialRows = new LinkedHashMap<>();

    /** Null if the tables are rebuilt. */
    private @Nullable TableRestorer restorer;

    private final Runnable rebuilder;
    private long maxByteCount;
    private boolean hasRebuilt;

    /** {@code rebuilder} recreates the initial state, which is slower than a restore. It runs only without a {@code restorer}. */
    SandboxState(
            SqlSandbox sandbox,
            ExplorationSupport support,
            PooledConnection connection,
            List<SandboxTable> tables,
            @Nullable TableRestorer restorer,
            Runnable rebuilder) {
        this.sandbox = sandbox;
        this.support = support;
        this.connection = connection;
        this.tables = tables;
        this.restorer = restorer;
        this.rebuilder = rebuilder;
    }

    List<String> listColumnNames() {
        return tables.stream()
                .flatMap(table -> table.columnNames().stream().map(column -> table.label() + "." + column))
                .toList();
    }

    /** Returns whether no table has a policy that applies to its owner. */
    boolean canReadAllRows() {
        return restorer != null;
    }

    /** Returns whether a table is not yet known to be written, so that the server's write counters are still needed. */
    boolean hasUnwrittenTable() {
        return initialRows.size() < tables.size();
    }

    /** An aborted statement may go on running on the server, and only dropping its tables waits for it. */
    void stopRestoring() {
        restorer = null;
    }

    void restoreState(boolean shiftsIds) {
        if (restorer != null) {
            restorer.restoreTables(List.copyOf(initialRows.keySet()), maxByteCount);
        } else {
            rebuildSchemas();
        }
        if (shiftsIds) {
            support.advanceIdGenerators(connection, ExplorationTarget.MIN_ID_SHIFT);
        }
    }

    private void rebuildSchemas() {
        connection.getTransactionControl().rollback();
        rebuilder.run();
        if (!hasRebuilt) {
            initialRows.clear();
            readAllTables().forEach(rows -> initialRows.put(rows.table(), rows));
            hasRebuilt = true;
        }
    }

    private List<RowReader.Rows> readAllTables() {
        return sandbox.callWithoutRowSecurity(() -> readTables(support.listTables(connection)));
    }

    private List<RowReader.Rows> readTables(Collection<SandboxTable> selectedTables) {
        return selectedTables.stream()
                .map(table -> RowReader.readRows(connection, table, table.quotedName()))
                .toList();
    }

    /** {@code isWritten} selects tables in addition to those that the server's counters show. */
    RowChanges readChanges(Predicate<SandboxTable> isWritten) {
        if (restorer == null) {
            return RowReader.computeChanges(initialRows.values(), readAllTables());
        }
        restorer.endSchedule();
        if (hasUnwrittenTable()) {
            List<SandboxTable> candidates =
                    tables.stream().filter(not(initialRows::containsKey)).toList();
            List<SandboxTable> counted = restorer.findWrittenTables(candidates);
            for (SandboxTable table :
                    candidates.stream().filter(isWritten.or(counted::contains)).toList()) {
                RowReader.Rows rows = RowReader.readRows(connection, table, restorer.getCopyName(table));
                initialRows.put(table, rows);
                maxByteCount = Math.max(maxByteCount, rows.estimateByteCount());
            }
        }
        List<RowReader.Rows> currentRows = readTables(initialRows.keySet());
        currentRows.forEach(rows -> maxByteCount = Math.max(maxByteCount, rows.estimateByteCount()));
        return RowReader.computeChanges(initialRows.values(), currentRows);
    }
}
