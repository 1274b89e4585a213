package io.lockbench.adapters.jdbc.mysql;

import io.lockbench.adapters.jdbc.SqlSyntax;
import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;

/** The SQL and DDL of MySQL and MariaDB. */
final class MySqlSyntax implements SqlSyntax {
    @Override
    public String quoteIdentifier(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    @Override
    public String formatCreateTable(String quotedName, String columns) {
        return "CREATE TABLE " + quotedName + " (" + columns + ") ENGINE=InnoDB";
    }

    @Override
    public String formatUseSchema(String schema) {
        return "USE " + quoteIdentifier(schema);
    }

    @Override
    public String formatDropSchema(String schema) {
        return "DROP SCHEMA IF EXISTS " + quoteIdentifier(schema);
    }

    /** {@code lock_wait_timeout} applies to metadata locks, and defaults to one year. */
    @Override
    public String formatSetLockTimeout(Duration timeout) {
        return "SET SESSION innodb_lock_wait_timeout = %1$s, lock_wait_timeout = %1$s".formatted(timeout.toSeconds());
    }

    @Override
    public String formatSetSessionReadOnly() {
        return "SET SESSION TRANSACTION READ ONLY";
    }

    @Override
    public List<String> formatBeginSerializable() {
        return List.of("SET TRANSACTION ISOLATION LEVEL SERIALIZABLE", "BEGIN");
    }

    @Override
    public String formatRowLock() {
        return "FOR UPDATE";
    }

    @Override
    public String formatAcquireNamedLock(String namespace) {
        return "SELECT GET_LOCK(CONCAT('" + namespace + ":', ?), ?)";
    }

    @Override
    public String formatReleaseNamedLocks() {
        return "DO RELEASE_ALL_LOCKS()";
    }

    @Override
    public String formatReleaseAndCountNamedLocks() {
        return "SELECT RELEASE_ALL_LOCKS()";
    }

    @Override
    public String formatUnlockTables() {
        return "UNLOCK TABLES";
    }

    @Override
    public String formatNoOp() {
        return "DO 0";
    }

    @Override
    public String formatInsertIfAbsent(String insert, String keyColumn) {
        return insert + " ON DUPLICATE KEY UPDATE " + keyColumn + " = " + keyColumn;
    }

    @Override
    public <T> String formatIntegerRows(List<T> rows, List<ToLongFunction<T>> columns) {
        StringBuilder sql = new StringBuilder("VALUES ");
        for (T row : rows) {
            for (int index = 0; index < columns.size(); index++) {
                sql.append(index == 0 ? '(' : ',').append(columns.get(index).applyAsLong(row));
            }
            sql.append("),");
        }
        return sql.substring(0, sql.length() - 1);
    }

    @Override
    public String formatEpochSeconds() {
        return "UNIX_TIMESTAMP()";
    }

    @Override
    public String formatJsonObject(String key, String value) {
        return "JSON_OBJECT(" + key + ", " + value + ")";
    }
}
