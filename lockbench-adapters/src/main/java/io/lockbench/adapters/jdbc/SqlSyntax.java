package io.lockbench.adapters.jdbc;

import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;

/** The SQL and DDL that are not portable between engines. */
public interface SqlSyntax {
    String quoteIdentifier(String name);

    String formatCreateTable(String quotedName, String columns);

    /** Returns a statement that selects {@code schema} on the server, regardless of the driver's cached state. */
    String formatUseSchema(String schema);

    /** Returns a statement that drops {@code schema} and its tables, if it exists. */
    String formatDropSchema(String schema);

    /** Returns a statement that sets the session's timeout for row locks and metadata locks. */
    String formatSetLockTimeout(Duration timeout);

    /** Returns SQL that makes the session read-only, and makes a query fail if row-level security would filter it. */
    String formatSetSessionReadOnly();

    /** Returns the clause that locks a row whose key will not change. */
    String formatRowLock();

    /** Returns the statements that start one transaction at SERIALIZABLE. */
    List<String> formatBeginSerializable();

    /**
     * Returns a query for whether a session-level lock was acquired. Its parameters are the lock's number within
     * {@code namespace}, and the timeout in seconds.
     */
    String formatAcquireNamedLock(String namespace);

    String formatReleaseNamedLocks();

    /** Returns a query that releases the session's named locks, and returns their count. */
    String formatReleaseAndCountNamedLocks();

    String formatUnlockTables();

    /** Returns a statement with no effect, whose response has the session's transaction state. */
    String formatNoOp();

    /** Returns {@code insert} with a clause that keeps an existing row with the same {@code keyColumn}. */
    String formatInsertIfAbsent(String insert, String keyColumn);

    /** Returns {@code rows} as the source of an INSERT, in the form that the server reads fastest. */
    <T> String formatIntegerRows(List<T> rows, List<ToLongFunction<T>> columns);

    /** Returns an expression for the server's time, in whole seconds since the epoch. */
    String formatEpochSeconds();

    /** Returns an expression for a JSON object with one entry. Both arguments are SQL expressions. */
    String formatJsonObject(String key, String value);
}
