package io.lockbench.adapters.jdbc.mysql;

import static java.util.stream.Collectors.toMap;

import io.lockbench.adapters.jdbc.MonitorConnection;
import io.lockbench.adapters.jdbc.PooledConnection;
import io.lockbench.adapters.jdbc.SandboxTable;
import io.lockbench.adapters.jdbc.TableRestorer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Restores the tables of a sandbox with TRUNCATE, and finds the written ones by the performance schema's counters. */
final class MySqlRestorer implements TableRestorer {
    /** Has no row for a table whose writes are not counted. */
    private static final String WRITE_COUNTS_QUERY = """
            SELECT object_schema, object_name, count_write FROM performance_schema.table_io_waits_summary_by_table
            WHERE object_schema = ? AND EXISTS (SELECT 1 FROM performance_schema.setup_instruments
              WHERE name = 'wait/io/table/sql/handler' AND enabled = 'YES')""";

    private final PooledConnection connection;
    private final MonitorConnection monitor;
    private final String schema;
    private final List<MySqlTable> tables;
    private final Map<String, List<String>> initialNextIds;
    private final Map<String, List<String>> nextIds = new HashMap<>();
    private final Map<String, List<String>> cascades;
    private final Map<String, Long> initialWriteCounts;

    MySqlRestorer(PooledConnection connection, MonitorConnection monitor, String schema) {
        connection.executeStatement(MySqlTable.COPY_SETTINGS);
        this.connection = connection;
        this.monitor = monitor;
        this.schema = schema;
        this.tables = MySqlTable.listTables(connection, schema);
        this.initialNextIds = MySqlCatalog.readAutoIncrements(connection, schema);
        this.cascades = MySqlCatalog.readCascades(connection, schema);
        tables.forEach(table -> connection.executeStatement("CREATE TEMPORARY TABLE %s AS SELECT %s FROM %s"
                .formatted(getCopyName(table), table.formatColumnList(), table.name())));
        this.initialWriteCounts = readWriteCounts();
    }

    private Map<String, Long> readWriteCounts() {
        return monitor
                .queryIfPermitted(
                        WRITE_COUNTS_QUERY,
                        (row, _) -> Map.entry(MySqlTable.quoteName(row.getString(1), row.getString(2)), row.getLong(3)),
                        schema)
                .orElse(List.of())
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** The counters miss the writes of a foreign key action. */
    @Override
    public List<SandboxTable> findWrittenTables(List<SandboxTable> candidates) {
        Map<String, Long> writeCounts = readWriteCounts();
        List<String> names = MySqlCatalog.addCascadedTables(
                tables.stream()
                        .map(MySqlTable::name)
                        .filter(name -> !writeCounts.containsKey(name)
                                || !writeCounts.get(name).equals(initialWriteCounts.get(name)))
                        .toList(),
                cascades);
        return candidates.stream()
                .filter(table -> names.contains(table.quotedName()))
                .toList();
    }

    @Override
    public String getCopyName(SandboxTable table) {
        return getCopyName(findTable(table));
    }

    private String getCopyName(MySqlTable table) {
        return MySqlTable.quoteName(schema, "lockbench_copy_" + tables.indexOf(table));
    }

    private MySqlTable findTable(SandboxTable table) {
        return tables.stream()
                .filter(other -> other.name().equals(table.quotedName()))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void restoreTables(List<SandboxTable> writtenTables, long maxByteCount) {
        for (SandboxTable written : writtenTables) {
            MySqlTable table = findTable(written);
            table.loadRows(
                    connection, getCopyName(table), nextIds.computeIfAbsent(table.name(), _ -> findNextIdToSet(table)));
        }
        // While this snapshot is open, no row that an actor deletes is purged, which would change the gap locks at
        // random.
        connection.executeStatement("START TRANSACTION WITH CONSISTENT SNAPSHOT");
    }

    /** Returns the initial AUTO_INCREMENT value, unless loading the rows already sets it. */
    private List<String> findNextIdToSet(MySqlTable table) {
        List<String> initial = initialNextIds.getOrDefault(table.name(), List.of());
        if (initial.isEmpty()) {
            return initial;
        }
        table.loadRows(connection, getCopyName(table), List.of());
        return initial.equals(
                        MySqlCatalog.readAutoIncrements(connection, schema).get(table.name()))
                ? List.of()
                : initial;
    }

    @Override
    public void endSchedule() {
        connection.executeStatement("COMMIT");
    }
}
