package io.lockbench.adapters.jdbc.postgresql;

import io.lockbench.adapters.jdbc.IdGeneratorTables;
import io.lockbench.adapters.jdbc.PooledConnection;
import java.util.List;

/**
 * A relation that stores rows: a table without the tables that inherit from it, a partition, or a materialized view.
 *
 * @param name qualified and quoted
 * @param isPopulated false for a materialized view that cannot be read until it is refreshed
 */
record PostgreSqlTable(String name, long oid, boolean isView, boolean isPopulated, boolean isIdGenerator) {
    /** The relations that a user created, apart from temporary ones, with their quoted {@code name}. */
    static final String USER_RELATIONS = """
            (SELECT c.*, format('%I.%I', nspname, relname) AS name
            FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE nspname !~ '^pg_' AND nspname <> 'information_schema') AS c""";

    static List<PostgreSqlTable> listTables(PooledConnection connection) {
        return connection.queryRows(
                """
                SELECT name, oid, relkind = 'm', relispopulated,
                    ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped)
                FROM %s WHERE relkind IN ('r', 'm') ORDER BY name""".formatted(USER_RELATIONS),
                (row, _) -> new PostgreSqlTable(
                        row.getString(1),
                        row.getLong(2),
                        row.getBoolean(3),
                        row.getBoolean(4),
                        IdGeneratorTables.matchesColumns(
                                List.of((String[]) row.getArray(5).getArray()))));
    }

    /**
     * Returns a value that differs after any committed write, if transaction {@code loadXid} wrote all rows. It needs a
     * scan, because a backend reports its write counters up to 10 seconds late.
     */
    String readVersion(PooledConnection connection, String loadXid) {
        if (!isPopulated) {
            return "not populated";
        }
        return connection.queryValue("""
                        SELECT concat_ws(' ', pg_relation_filenode(%1$s), pg_relation_size(%1$s),
                            count(*), count(*) FILTER (WHERE xmin = '%2$s'))
                        FROM ONLY %3$s""".formatted(oid, loadXid, name));
    }

    /**
     * Replaces the rows with those in {@code quotedFile}, in a new heap and new indexes. Requires a transaction.
     *
     * <p>No statement truncates a referenced table alone, or loads a materialized view. So the relation is marked in the
     * catalog as a plain table without triggers (which include foreign keys), rules and checks. Other transactions never
     * see that row version.
     */
    void loadRows(PooledConnection connection, String quotedFile, boolean populated) {
        String resetFlags = connection.queryValue("""
                        SELECT format('relkind = %L, relhastriggers = %L, relhasrules = %L, relchecks = %s',
                            relkind, relhastriggers, relhasrules, relchecks)
                        FROM pg_class WHERE oid =\s""" + oid);
        connection.executeStatement("""
                UPDATE pg_class SET relkind = 'r', relhastriggers = false, relhasrules = false, relchecks = 0,
                    relispopulated = true WHERE oid = %1$s;
                TRUNCATE ONLY %2$s;
                DELETE FROM pg_statistic WHERE starelid = %1$s""".formatted(oid, name));
        if (populated) {
            connection.executeStatement("COPY %s FROM %s (FREEZE)".formatted(name, quotedFile));
        }
        connection.executeStatement(
                "UPDATE pg_class SET %s, relispopulated = %s WHERE oid = %s".formatted(resetFlags, populated, oid));
    }
}
