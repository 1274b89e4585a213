package io.lockbench.adapters.jdbc.mysql;

import static java.util.stream.Collectors.joining;

import io.lockbench.adapters.jdbc.DatabaseSnapshot;
import io.lockbench.adapters.jdbc.PooledConnection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Copies each table to a schema on which the service's account has no privilege. */
final class MySqlSnapshot implements DatabaseSnapshot {

    private static final String SESSION_SETTINGS = MySqlTable.COPY_SETTINGS + ", sql_log_bin = 0";

    private final String database;
    private final String copySchema;
    /** A MEMORY table, which a restart of the server empties. */
    private final String serverStartTable;

    private List<MySqlTable> tables = List.of();
    private Map<String, List<String>> autoIncrements = Map.of();
    private MySqlWriteCounters restoredCounters = MySqlWriteCounters.UNKNOWN;

    MySqlSnapshot(String database) {
        this.database = database;
        // MySqlAccount drops every schema with this prefix, but grants only those that continue with an underscore.
        this.copySchema = database + "snapshot";
        this.serverStartTable = copySchema + ".server_start";
    }

    @Override
    public Map<String, List<String>> readDefinitions(PooledConnection connection) {
        return MySqlCatalog.readDefinitions(connection, database);
    }

    @Override
    public void saveTables(PooledConnection connection) {
        connection.executeStatement(SESSION_SETTINGS);
        connection.executeStatement("""
                DROP SCHEMA IF EXISTS %1$s; CREATE SCHEMA %1$s;
                CREATE TABLE %2$s (id CHAR(36)) ENGINE = MEMORY""".formatted(copySchema, serverStartTable));
        tables = MySqlTable.listTables(connection, database);
        if (tables.isEmpty()) {
            return;
        }
        for (MySqlTable table : tables) {
            connection.executeStatement("CREATE TABLE %s AS SELECT %s FROM %s LIMIT 0"
                    .formatted(getCopyName(table), table.formatColumnList(), table.name()));
        }
        lockTables(connection, tables, "READ", "WRITE");
        tables.forEach(table -> table.copyRows(connection, table.name(), getCopyName(table)));
        autoIncrements = MySqlCatalog.readAutoIncrements(connection, database);
        connection.executeStatement("UNLOCK TABLES");
    }

    @Override
    public void restoreTables(PooledConnection connection, boolean includesIdGenerators) {
        connection.executeStatement(SESSION_SETTINGS);
        String serverStartId = readServerStartId(connection);
        List<MySqlTable> changedTables = Stream.concat(
                        findChangedTables(connection, serverStartId).stream(),
                        tables.stream().filter(table -> includesIdGenerators && table.isIdGenerator()))
                .toList();
        if (changedTables.isEmpty()) {
            return;
        }
        lockTables(connection, changedTables, "WRITE", "READ");
        changedTables.forEach(table -> rebuildTable(connection, table));
        MySqlWriteCounters counters = MySqlWriteCounters.readCounters(connection, database, serverStartId);
        connection.executeStatement("UNLOCK TABLES");

        for (MySqlTable table : changedTables) {
            if (table.isInnoDb()) {
                // Writes the table's dirty pages.
                connection.executeStatement("FLUSH TABLES %s FOR EXPORT; UNLOCK TABLES".formatted(table.name()));
            }
        }
        restoredCounters = restoredCounters.withTables(changedTables, counters);
    }

    private void rebuildTable(PooledConnection connection, MySqlTable table) {
        table.loadRows(connection, getCopyName(table), autoIncrements.getOrDefault(table.name(), List.of()));
        connection.executeStatement("ANALYZE TABLE " + table.name());
    }

    @Override
    public boolean hasChangedTables(PooledConnection connection) {
        connection.executeStatement(SESSION_SETTINGS);
        return !findChangedTables(connection, readServerStartId(connection)).isEmpty();
    }

    private List<MySqlTable> findChangedTables(PooledConnection connection, String serverStartId) {
        MySqlWriteCounters current = MySqlWriteCounters.readCounters(connection, database, serverStartId);
        List<String> names = MySqlCatalog.addCascadedTables(
                tables.stream()
                        .map(MySqlTable::name)
                        .filter(name -> restoredCounters.isTableChanged(name, current))
                        .toList(),
                MySqlCatalog.readCascades(connection, database));
        return tables.stream()
                .filter(table -> names.contains(table.name()) && !table.isIdGenerator())
                .toList();
    }

    private String readServerStartId(PooledConnection connection) {
        String query = "SELECT id FROM " + serverStartTable;
        if (connection.queryColumn(query, 1).isEmpty()) {
            connection.executeStatement("INSERT INTO %s VALUES (UUID())".formatted(serverStartTable));
        }
        return connection.queryValue(query);
    }

    private void lockTables(PooledConnection connection, List<MySqlTable> lockedTables, String mode, String copyMode) {
        connection.executeStatement(lockedTables.stream()
                .map(table -> "%s %s, %s %s".formatted(table.name(), mode, getCopyName(table), copyMode))
                .collect(joining(", ", "LOCK TABLES ", "")));
    }

    private String getCopyName(MySqlTable table) {
        return copySchema + ".copy_" + tables.indexOf(table);
    }
}
