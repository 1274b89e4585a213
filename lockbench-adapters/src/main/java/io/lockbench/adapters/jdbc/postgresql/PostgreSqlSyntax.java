package io.lockbench.adapters.jdbc.postgresql;

import static java.util.stream.Collectors.joining;

import io.lockbench.adapters.jdbc.SqlSyntax;
import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;

/** The SQL and DDL of PostgreSQL. */
final class PostgreSqlSyntax implements SqlSyntax {
    @Override
    public String quoteIdentifier(String name) {
        return "\"" + name.replace("\"", "\"\"") + "\"";
    }

    @Override
    public String formatCreateTable(String quotedName, String columns) {
        return "CREATE TABLE " + quotedName + " (" + columns + ")";
    }

    @Override
    public String formatUseSchema(String schema) {
        return "SET search_path = " + quoteIdentifier(schema);
    }

    @Override
    public String formatDropSchema(String schema) {
        return "DROP SCHEMA IF EXISTS " + quoteIdentifier(schema) + " CASCADE";
    }

    @Override
    public String formatSetLockTimeout(Duration timeout) {
        return "SET lock_timeout = " + timeout.toMillis();
    }

    @Override
    public String formatSetSessionReadOnly() {
        return "SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY; SET row_security = off";
    }

    /** Unlike {@code FOR UPDATE}, it does not block the foreign key check of a child row's insert. */
    @Override
    public String formatRowLock() {
        return "FOR NO KEY UPDATE";
    }

    @Override
    public List<String> formatBeginSerializable() {
        return List.of("BEGIN ISOLATION LEVEL SERIALIZABLE");
    }

    /** A wait ends at the session's lock timeout. */
    @Override
    public String formatAcquireNamedLock(String namespace) {
        return "SELECT CASE WHEN seconds = 0 THEN pg_try_advisory_lock(%1$s, number) ELSE pg_advisory_lock(%1$s, number) IS NOT NULL END FROM (VALUES (?::int, ?)) AS request (number, seconds)"
                .formatted(namespace.hashCode());
    }

    @Override
    public String formatReleaseNamedLocks() {
        return "SELECT pg_advisory_unlock_all()";
    }

    @Override
    public String formatReleaseAndCountNamedLocks() {
        return "SELECT (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()), pg_advisory_unlock_all()";
    }

    @Override
    public String formatUnlockTables() {
        return formatNoOp();
    }

    @Override
    public String formatNoOp() {
        return "";
    }

    @Override
    public String formatInsertIfAbsent(String insert, String keyColumn) {
        return insert + " ON CONFLICT (" + keyColumn + ") DO NOTHING";
    }

    /** An array is one constant for the parser and the planner, whatever its length. */
    @Override
    public <T> String formatIntegerRows(List<T> rows, List<ToLongFunction<T>> columns) {
        return columns.stream()
                .map(column -> formatArray(rows, column))
                .collect(joining("::bigint[]), unnest(", "SELECT unnest(", "::bigint[])"));
    }

    private static <T> StringBuilder formatArray(List<T> rows, ToLongFunction<T> column) {
        StringBuilder array = new StringBuilder("'{");
        rows.forEach(row -> array.append(column.applyAsLong(row)).append(','));
        return array.replace(array.length() - 1, array.length(), "}'");
    }

    @Override
    public String formatEpochSeconds() {
        return "extract(epoch FROM clock_timestamp())::bigint";
    }

    @Override
    public String formatJsonObject(String key, String value) {
        return "json_build_object(" + key + "::text, " + value + ")";
    }
}
