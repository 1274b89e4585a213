package io.lockbench.adapters.jdbc.postgresql;

import static io.lockbench.adapters.jdbc.postgresql.PostgreSqlTable.USER_RELATIONS;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lockbench.adapters.jdbc.DatabaseSnapshot;
import io.lockbench.adapters.jdbc.PooledConnection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Copies each table to a file in the database's directory on the server. The service sees no new object in its catalog,
 * and DROP DATABASE deletes the files. Requires a superuser, to whom row-level security does not apply.
 */
final class PostgreSqlSnapshot implements DatabaseSnapshot {
    /** Overrides the service's ALTER DATABASE. A blocking autovacuum is cancelled after {@code deadlock_timeout}. */
    private static final String SESSION_SETTINGS = """
            SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0; SET deadlock_timeout = 50;
            SET default_transaction_isolation = 'read committed'; SET extra_float_digits = 3; SET jit = off;
            SET synchronize_seqscans = off""";

    private static final String DEFINITIONS_QUERY = """
            SELECT CASE relkind WHEN 'S' THEN 'sequence ' WHEN 'm' THEN 'materialized view ' ELSE 'table ' END || name,
                ARRAY(SELECT concat_ws(' ', attname, format_type(atttypid, atttypmod), attnotnull, attgenerated)
                    FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum)
                || ARRAY(SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = c.oid
                    UNION ALL SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = c.oid
                    UNION ALL SELECT concat(pg_get_triggerdef(oid), tgenabled) FROM pg_trigger
                        WHERE tgrelid = c.oid AND NOT tgisinternal
                    UNION ALL SELECT inhparent::regclass::text FROM pg_inherits WHERE inhrelid = c.oid
                    ORDER BY 1)
            FROM %s WHERE relkind IN ('r', 'p', 'm', 'S')
            UNION ALL SELECT 'a large object', ARRAY[concat(count(*), ' ', sum(xmin::text::bigint))]
            FROM pg_largeobject WHERE loid::bigint <= ?""".formatted(USER_RELATIONS);

    /** A client does not reserve blocks from a sequence that fills a column and has an increment of 1. */
    private static final String SEQUENCES_QUERY = """
            SELECT name, abs(seqincrement) > 1 OR NOT EXISTS (SELECT FROM pg_depend
                WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'i'
                    OR classid = 'pg_attrdef'::regclass AND refobjid = c.oid)
            FROM %s JOIN pg_sequence ON seqrelid = c.oid""".formatted(USER_RELATIONS);

    private final Map<String, SavedTable> savedTables = new HashMap<>();
    private final Map<String, LoadedTable> loadedTables = new HashMap<>();
    private List<SavedSequence> savedSequences = List.of();
    private long maxLargeObjectId;

    private record SavedTable(String quotedFile, boolean isPopulated) {}

    private record LoadedTable(String loadXid, String version) {}

    private record SavedSequence(boolean isIdGenerator, String restoreSql) {}

    @Override
    public Map<String, List<String>> readDefinitions(PooledConnection connection) {
        connection.executeStatement(SESSION_SETTINGS);
        return connection.executeQuery(
                DEFINITIONS_QUERY,
                rows -> {
                    Map<String, List<String>> definitions = new HashMap<>();
                    while (rows.next()) {
                        definitions.put(rows.getString(1), List.of((String[])
                                rows.getArray(2).getArray()));
                    }
                    return definitions;
                },
                maxLargeObjectId);
    }

    @Override
    public void saveTables(PooledConnection connection) {
        connection.executeStatement(SESSION_SETTINGS);
        connection.executeStatement("BEGIN ISOLATION LEVEL REPEATABLE READ");
        for (PostgreSqlTable table : PostgreSqlTable.listTables(connection)) {
            String quotedFile = connection.queryValue("""
                    SELECT quote_literal(concat(current_setting('data_directory'), '/base/', oid, '/snapshot-%s'))
                    FROM pg_database WHERE datname = current_database()""".formatted(table.oid()));
            if (table.isPopulated()) {
                connection.executeStatement("COPY %s TO %s"
                        .formatted(table.isView() ? "(TABLE " + table.name() + ")" : table.name(), quotedFile));
            }
            savedTables.put(table.name(), new SavedTable(quotedFile, table.isPopulated()));
        }
        savedSequences = connection.queryRows(
                SEQUENCES_QUERY,
                (row, _) -> new SavedSequence(row.getBoolean(2), createRestoreSql(connection, row.getString(1))));
        maxLargeObjectId =
                Long.parseLong(connection.queryValue("SELECT coalesce(max(oid), 0) FROM pg_largeobject_metadata"));
        connection.executeStatement("COMMIT");
    }

    /** Unlike {@code setval}, RESTART also discards the values that other sessions have cached. */
    private static String createRestoreSql(PooledConnection connection, String sequence) {
        return "ALTER SEQUENCE %s RESTART; ".formatted(sequence)
                + connection.queryValue(
                        "SELECT format('SELECT setval(%L, %s, %L)', tableoid::regclass, last_value, is_called) FROM "
                                + sequence);
    }

    @Override
    public void restoreTables(PooledConnection connection, boolean includesIdGenerators) {
        connection.executeStatement(SESSION_SETTINGS);
        List<PostgreSqlTable> tables = PostgreSqlTable.listTables(connection).stream()
                .filter(table -> table.isIdGenerator() ? includesIdGenerators : isChanged(connection, table))
                .toList();
        Map<String, LoadedTable> loaded = loadTables(connection, tables, includesIdGenerators);
        analyzeTables(connection, tables);
        connection.executeStatement("CHECKPOINT");
        loadedTables.putAll(loaded);
    }

    private Map<String, LoadedTable> loadTables(
            PooledConnection connection, List<PostgreSqlTable> tables, boolean includesIdGenerators) {
        connection.executeStatement("BEGIN");
        tables.stream()
                .filter(table -> !table.isView())
                .forEach(table -> connection.executeStatement("LOCK TABLE ONLY " + table.name()));
        for (PostgreSqlTable table : tables) {
            SavedTable saved = requireNonNull(savedTables.get(table.name()));
            table.loadRows(connection, saved.quotedFile(), saved.isPopulated());
        }
        savedSequences.stream()
                .filter(sequence -> includesIdGenerators || !sequence.isIdGenerator())
                .forEach(sequence -> connection.executeStatement(sequence.restoreSql()));

        String xid = connection.queryValue("SELECT pg_current_xact_id()::xid");
        Map<String, LoadedTable> loaded = new HashMap<>();
        PostgreSqlTable.listTables(connection).stream()
                .filter(table -> tables.stream().anyMatch(other -> other.oid() == table.oid()))
                .forEach(table -> loaded.put(table.name(), new LoadedTable(xid, table.readVersion(connection, xid))));
        connection.executeStatement("COMMIT");
        return loaded;
    }

    /** Skips empty tables, for which statistics would make the planner choose sequential scans while they grow. */
    private static void analyzeTables(PooledConnection connection, List<PostgreSqlTable> tables) {
        // Inserts that are counted after the VACUUM would start an autovacuum during the trial.
        connection.executeStatement("SELECT pg_stat_force_next_flush()");
        // Truncating the empty pages that COPY allocated would change the table's version.
        String oids = tables.stream().map(table -> String.valueOf(table.oid())).collect(joining(","));
        connection.queryColumn("""
                        SELECT 'VACUUM (ANALYZE, TRUNCATE false) ' || name FROM %1$s
                        WHERE oid = ANY ('{%2$s}') AND pg_relation_size(oid) > 0""".formatted(USER_RELATIONS, oids), 1).forEach(connection::executeStatement);
    }

    @Override
    public boolean hasChangedTables(PooledConnection connection) {
        return PostgreSqlTable.listTables(connection).stream()
                .anyMatch(table -> !table.isIdGenerator() && isChanged(connection, table));
    }

    private boolean isChanged(PooledConnection connection, PostgreSqlTable table) {
        LoadedTable loaded = loadedTables.get(table.name());
        return loaded == null || !loaded.version().equals(table.readVersion(connection, loaded.loadXid()));
    }
}
