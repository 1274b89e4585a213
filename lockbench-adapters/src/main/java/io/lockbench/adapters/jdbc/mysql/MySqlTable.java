package io.lockbench.adapters.jdbc.mysql;

import static java.util.stream.Collectors.joining;

import io.lockbench.adapters.jdbc.IdGeneratorTables;
import io.lockbench.adapters.jdbc.PooledConnection;
import io.lockbench.adapters.jdbc.SqlSyntax;
import java.util.List;

/**
 * A table of a service's or a sandbox's database.
 *
 * @param name qualified and quoted
 * @param storedColumns the columns that are not generated, including invisible ones
 * @param triggers in their order of execution
 */
record MySqlTable(String name, boolean isInnoDb, List<String> storedColumns, List<Trigger> triggers) {
    /** Copies every value unchanged, including an id of 0, an invalid date and a time that is ambiguous in local time. */
    static final String COPY_SETTINGS = """
        SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES', time_zone = '+00:00', foreign_key_checks = 0
        /*!80003 , information_schema_stats_expiry = 0 */""";

    private static final SqlSyntax SYNTAX = new MySqlSyntax();

    /** {@code createSql} must run under {@code settingsSql}, which the trigger then keeps. */
    record Trigger(String name, String settingsSql, String createSql) {}

    /** Returns a condition for {@code database} and the other schemas that its account can create. */
    static String formatSchemaFilter(String column, String database) {
        return "(%1$s = '%2$s' OR LEFT(%1$s, %3$s) = '%2$s_')".formatted(column, database, database.length() + 1);
    }

    static String quoteName(String schema, String name) {
        return SYNTAX.quoteIdentifier(schema) + "." + SYNTAX.quoteIdentifier(name);
    }

    static List<MySqlTable> listTables(PooledConnection connection, String database) {
        var columns = MySqlCatalog.queryByTable(
                connection, """
                SELECT table_schema, table_name, column_name FROM information_schema.columns
                WHERE %s AND COALESCE(generation_expression, '') = '' ORDER BY ordinal_position""".formatted(formatSchemaFilter("table_schema", database)), (row, _) -> row.getString(3));
        var triggers = MySqlCatalog.queryByTable(
                connection,
                """
                SELECT trigger_schema, event_object_table, trigger_name FROM information_schema.triggers
                WHERE %s ORDER BY action_order""".formatted(formatSchemaFilter("trigger_schema", database)),
                (row, _) -> readTrigger(connection, row.getString(1), row.getString(3)));
        return connection.queryRows("""
                SELECT table_schema, table_name, engine = 'InnoDB' FROM information_schema.tables
                WHERE %s AND table_type NOT IN ('VIEW', 'SEQUENCE')""".formatted(formatSchemaFilter("table_schema", database)), (row, _) -> {
            String name = quoteName(row.getString(1), row.getString(2));
            return new MySqlTable(
                    name,
                    row.getBoolean(3),
                    columns.getOrDefault(name, List.of()),
                    triggers.getOrDefault(name, List.of()));
        });
    }

    private static Trigger readTrigger(PooledConnection connection, String schema, String trigger) {
        String name = quoteName(schema, trigger);
        return connection
                .queryRows(
                        "SHOW CREATE TRIGGER " + name,
                        (row, _) -> new Trigger(
                                name,
                                "USE %s; SET sql_mode = '%s', collation_connection = '%s'"
                                        .formatted(
                                                SYNTAX.quoteIdentifier(schema),
                                                row.getString("sql_mode"),
                                                row.getString("collation_connection")),
                                row.getString("SQL Original Statement")))
                .getFirst();
    }

    boolean isIdGenerator() {
        return IdGeneratorTables.matchesColumns(storedColumns);
    }

    String formatColumnList() {
        return storedColumns.stream().map(SYNTAX::quoteIdentifier).collect(joining(", "));
    }

    /**
     * Replaces the rows with those of {@code source}, under {@link #COPY_SETTINGS}. Uses TRUNCATE, because deleted rows
     * would change the gap locks until they are purged.
     *
     * @param nextIds the AUTO_INCREMENT value to set, if any
     */
    void loadRows(PooledConnection connection, String source, List<String> nextIds) {
        // A trigger cannot be disabled.
        triggers.forEach(trigger -> connection.executeStatement("DROP TRIGGER IF EXISTS " + trigger.name()));
        connection.executeStatement("TRUNCATE TABLE " + name);
        copyRows(connection, source, name);
        nextIds.forEach(nextId -> setNextId(connection, nextId));
        for (Trigger trigger : triggers) {
            connection.executeStatement(trigger.settingsSql());
            connection.executeStatement(trigger.createSql());
            connection.executeStatement(COPY_SETTINGS);
        }
    }

    void setNextId(PooledConnection connection, String nextId) {
        connection.executeStatement("ALTER TABLE %s AUTO_INCREMENT = %s".formatted(name, nextId));
    }

    void copyRows(PooledConnection connection, String source, String target) {
        connection.executeStatement(
                "INSERT INTO %1$s (%2$s) SELECT %2$s FROM %3$s".formatted(target, formatColumnList(), source));
    }
}
