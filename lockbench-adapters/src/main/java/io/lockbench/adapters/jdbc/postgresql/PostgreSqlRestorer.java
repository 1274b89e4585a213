package io.lockbench.adapters.jdbc.postgresql;

import static java.util.stream.Collectors.joining;

import io.lockbench.adapters.jdbc.PooledConnection;
import io.lockbench.adapters.jdbc.SandboxTable;
import io.lockbench.adapters.jdbc.TableRestorer;
import java.util.List;
import java.util.stream.Stream;

/**
 * Restores the tables of a sandbox, and finds the written ones by the server's counters. DELETE and INSERT are faster
 * than TRUNCATE, and are equivalent while a table stays within half a page: no row version is pruned or reordered, no
 * index page splits, and the planner's estimates do not change.
 */
final class PostgreSqlRestorer implements TableRestorer {
    private static final int HALF_PAGE_BYTES = 4_096;

    private final PooledConnection connection;
    private final List<SandboxTable> tables;
    private final List<String> oids;
    private final List<String> initialWriteCounts;
    private final List<String> restoreSequences;
    private List<SandboxTable> restoredTables = List.of();
    private String deleteAndInsertSql = "";
    private String truncateAndInsertSql = "";
    private long usedByteCount;

    PostgreSqlRestorer(PooledConnection connection, List<SandboxTable> tables, List<String> quotedSequences) {
        this.connection = connection;
        this.tables = tables;
        // A parallel or synchronized scan could reorder the rows.
        connection.executeStatement("SET synchronize_seqscans = off; SET max_parallel_workers_per_gather = 0");
        tables.forEach(table -> connection.executeStatement("CREATE TEMPORARY TABLE %s AS SELECT %s FROM %s"
                .formatted(getCopyName(table), table.selectList(), table.quotedName())));
        this.oids = tables.stream()
                .map(table -> connection.queryValue("SELECT '%s'::regclass::oid"
                        .formatted(table.quotedName().replace("'", "''"))))
                .toList();
        this.restoreSequences = quotedSequences.stream()
                .map(name -> connection.queryValue(
                        "SELECT format('setval(%s, %s, %L)', tableoid, last_value, is_called) FROM " + name))
                .toList();
        this.initialWriteCounts = readWriteCounts();
    }

    private List<String> readWriteCounts() {
        return connection.queryColumn("""
                SELECT pg_stat_get_tuples_inserted(id) + pg_stat_get_tuples_updated(id) + pg_stat_get_tuples_deleted(id)
                FROM unnest('{%s}'::oid[]) AS id""".formatted(String.join(",", oids)), 1);
    }

    @Override
    public List<SandboxTable> findWrittenTables(List<SandboxTable> candidates) {
        List<String> writeCounts = readWriteCounts();
        return candidates.stream()
                .filter(table ->
                        !writeCounts.get(tables.indexOf(table)).equals(initialWriteCounts.get(tables.indexOf(table))))
                .toList();
    }

    @Override
    public String getCopyName(SandboxTable table) {
        return "pg_temp.lockbench_copy_" + tables.indexOf(table);
    }

    @Override
    public void restoreTables(List<SandboxTable> writtenTables, long maxByteCount) {
        boolean hasNewTable = !writtenTables.equals(restoredTables);
        if (hasNewTable) {
            prepareStatements(writtenTables);
        }
        usedByteCount += maxByteCount;
        if (hasNewTable || usedByteCount > HALF_PAGE_BYTES) {
            connection.executeStatement(truncateAndInsertSql);
            usedByteCount = maxByteCount;
        } else if (!writtenTables.isEmpty()) {
            connection.executePrepared(deleteAndInsertSql);
        } else if (!restoreSequences.isEmpty()) {
            connection.executeStatement("SELECT " + String.join(", ", restoreSequences));
        }
    }

    private void prepareStatements(List<SandboxTable> writtenTables) {
        restoredTables = writtenTables;
        String oidList = writtenTables.stream()
                .map(table -> oids.get(tables.indexOf(table)))
                .collect(joining(","));
        List<String> inserts = Stream.concat(
                        writtenTables.stream()
                                .map(table -> "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE TABLE %s"
                                        .formatted(table.quotedName(), table.selectList(), getCopyName(table))),
                        Stream.of("SELECT " + String.join(", ", restoreSequences))
                                .filter(_ -> !restoreSequences.isEmpty()))
                .toList();
        // An automatic ANALYZE would change the plans between two schedules.
        writtenTables.forEach(table -> connection.executeStatement(
                "ALTER TABLE %s SET (autovacuum_enabled = false)".formatted(table.quotedName())));
        deleteAndInsertSql = Stream.concat(
                        writtenTables.stream().map(table -> "DELETE FROM " + table.quotedName()), inserts.stream())
                .collect(joining("; "));
        // TRUNCATE refuses a table that another references. NOT VALID adds the constraint again without a scan.
        String foreignKeysQuery =
                "SELECT format(%1$s) FROM pg_constraint WHERE contype = 'f' AND confrelid = ANY ('{%2$s}') AND conrelid <> ALL ('{%2$s}') ORDER BY oid";
        truncateAndInsertSql = Stream.of(
                        connection.queryColumn(
                                foreignKeysQuery.formatted(
                                        "'ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname", oidList),
                                1),
                        List.of(writtenTables.stream()
                                .map(SandboxTable::quotedName)
                                .collect(joining(", ", "TRUNCATE ", ""))),
                        inserts,
                        connection.queryColumn(
                                foreignKeysQuery.formatted(
                                        "'ALTER TABLE %s ADD CONSTRAINT %I %s NOT VALID', conrelid::regclass, conname, pg_get_constraintdef(oid)",
                                        oidList),
                                1),
                        connection.queryColumn(
                                "SELECT 'ANALYZE ' || oid::regclass FROM pg_class WHERE oid = ANY ('{%s}') AND relpages > 1"
                                        .formatted(oidList),
                                1))
                .flatMap(List::stream)
                .collect(joining("; "));
    }
}
