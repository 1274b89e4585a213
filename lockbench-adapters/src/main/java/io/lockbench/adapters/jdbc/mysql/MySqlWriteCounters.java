package io.lockbench.adapters.jdbc.mysql;

import static io.lockbench.adapters.jdbc.mysql.MySqlTable.formatSchemaFilter;

import io.lockbench.adapters.jdbc.PooledConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The counters from which writes are detected without reading a table. They include writes that were rolled back, but
 * not those of a foreign key action.
 *
 * @param epoch differs after an event that the counters of the tables miss, such as a server restart or a TRUNCATE
 */
record MySqlWriteCounters(List<String> epoch, Map<String, List<String>> countersByTable) {
    static final MySqlWriteCounters UNKNOWN = new MySqlWriteCounters(List.of(), Map.of());

    /** @param serverStartId differs after a restart of the server, which resets its counters */
    static MySqlWriteCounters readCounters(PooledConnection connection, String database, String serverStartId) {
        List<String> epoch = new ArrayList<>(List.of(serverStartId));
        if (MySqlAccountSessions.isMariaDb(connection)) {
            // Its performance schema is off, so there are only server-wide counters.
            epoch.addAll(connection.queryColumn("""
                    SHOW GLOBAL STATUS WHERE Variable_name IN ('Handler_write', 'Handler_update', 'Handler_delete',
                        'Com_delete', 'Com_truncate', 'Com_drop_table', 'Com_rename_table', 'Com_alter_table')""", 2));
            return new MySqlWriteCounters(epoch, Map.of());
        }
        // A table or partition that is truncated or created again gets a new id.
        epoch.addAll(connection.queryColumn(
                """
                SELECT CONCAT(name, ' ', table_id) FROM information_schema.innodb_tables
                WHERE %s ORDER BY table_id""".formatted(formatSchemaFilter("SUBSTRING_INDEX(name, '/', 1)", database)), 1));
        // Other storage engines have no ids, but an exact row count.
        return new MySqlWriteCounters(
                epoch,
                MySqlCatalog.queryByTable(
                        connection,
                        """
                SELECT object_schema, object_name, CONCAT('writes ', count_write)
                FROM performance_schema.table_io_waits_summary_by_table WHERE %s AND count_write > 0
                UNION ALL SELECT table_schema, table_name, CONCAT('rows ', table_rows)
                FROM information_schema.tables WHERE %s AND engine <> 'InnoDB'""".formatted(
                                        formatSchemaFilter("object_schema", database),
                                        formatSchemaFilter("table_schema", database)),
                        (row, _) -> row.getString(3)));
    }

    boolean isTableChanged(String table, MySqlWriteCounters current) {
        return !epoch.equals(current.epoch)
                || !Objects.equals(countersByTable.get(table), current.countersByTable.get(table));
    }

    /** Returns a copy with the epoch of {@code current}, and its counters for {@code tables}. */
    MySqlWriteCounters withTables(List<MySqlTable> tables, MySqlWriteCounters current) {
        Map<String, List<String>> counters = new HashMap<>(countersByTable);
        tables.forEach(table -> counters.compute(table.name(), (name, _) -> current.countersByTable.get(name)));
        return new MySqlWriteCounters(current.epoch, counters);
    }
}
