package io.lockbench.adapters.jdbc;

import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.DatabaseSettings;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.RowMapperResultSetExtractor;

/**
 * A connection borrowed from a pool. Runs statements with numeric parameters, and throws SQL errors as
 * {@link AttemptFailedException}. Uses plain JDBC because this is the measured code path.
 */
public final class PooledConnection implements AutoCloseable {
    private final SqlDialect dialect;
    private final Connection connection;
    private final StatementWatchdog.@Nullable Watch watch;
    private final DeadlineExecutor executor;
    private final TransactionControl transactionControl;
    private boolean preparesWithLiterals;
    private @Nullable String cleanupStatement;

    /** Maps a result set to a value. */
    public interface ResultReader<T> {
        T readRows(ResultSet rows) throws SQLException;
    }

    PooledConnection(SqlDialect dialect, Connection connection) {
        this(dialect, connection, null);
    }

    /** If {@code watch} is not null, statements are cancelled at the order's deadline, except in {@link #executeStatement}. */
    PooledConnection(SqlDialect dialect, Connection connection, StatementWatchdog.@Nullable Watch watch) {
        this.dialect = dialect;
        this.connection = connection;
        this.watch = watch;
        this.executor = new DeadlineExecutor(dialect, connection, watch);
        this.transactionControl = new TransactionControl(dialect, connection, executor);
    }

    public <T> T executeQuery(String sql, ResultReader<T> reader, long... parameters) {
        try (PreparedStatement statement = connection.prepareStatement(sql);
                ResultSet rows = executeWithDeadline(bindParameters(statement, parameters), statement::executeQuery)) {
            return reader.readRows(rows);
        } catch (SQLException e) {
            throw toQueryFailure(e);
        }
    }

    /** Executes a query whose text will not recur, and so is not worth preparing. */
    <T> T executeQueryOnce(String sql, ResultReader<T> reader) {
        try (Statement statement = connection.createStatement();
                ResultSet rows = executeWithDeadline(statement, () -> statement.executeQuery(sql))) {
            return reader.readRows(rows);
        } catch (SQLException e) {
            throw toQueryFailure(e);
        }
    }

    private AttemptFailedException toQueryFailure(SQLException error) {
        return isCancelled() ? new AttemptFailedException(Reason.DEADLINE) : SqlErrors.toAttemptFailure(dialect, error);
    }

    /** Executes a statement whose only parameter is {@code text}. */
    void executeWithText(String sql, String text) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setString(1, text);
            statement.execute();
        } catch (SQLException e) {
            throw SqlErrors.toAttemptFailure(dialect, e);
        }
    }

    /** Returns one column of each row. */
    public List<String> queryColumn(String sql, int column) {
        return queryRows(sql, (row, _) -> row.getString(column));
    }

    /** Returns the first column of the first row, which must exist. */
    public String queryValue(String sql) {
        return queryColumn(sql, 1).getFirst();
    }

    public <T> List<T> queryRows(String sql, RowMapper<T> mapper) {
        return executeQuery(sql, new RowMapperResultSetExtractor<>(mapper)::extractData);
    }

    /** Returns the number of rows matched. Outside a transaction, it commits. */
    int executeUpdate(String sql, long... parameters) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            return executeWithDeadline(bindParameters(statement, parameters), statement::executeUpdate);
        } catch (SQLException e) {
            throw transactionControl.isInTransaction()
                    ? SqlErrors.toAttemptFailure(dialect, e)
                    : SqlErrors.toCommitFailure(dialect, e);
        }
    }

    /** See {@link DeadlineExecutor#executeWithDeadline}. */
    <T> T executeWithDeadline(Statement statement, DeadlineExecutor.Execution<T> execution) throws SQLException {
        return executor.executeWithDeadline(statement, execution, transactionControl.isInTransaction());
    }

    /** Returns whether the deadline has cancelled a statement. */
    boolean isCancelled() {
        return watch != null && watch.isCancelled();
    }

    void extendDeadline(Duration duration) {
        if (watch != null) {
            watch.extendDeadline(duration);
        }
    }

    /**
     * Sets the session's level, with a round trip only if it differs. The level stays after {@link #close}, which saves
     * the pool's round trip to restore it, so every borrower of that pool must call this.
     */
    void setIsolation(DatabaseSettings.Isolation isolation) {
        try {
            dialect.getDriver()
                    .setIsolation(
                            connection,
                            switch (isolation) {
                                case READ_UNCOMMITTED -> Connection.TRANSACTION_READ_UNCOMMITTED;
                                case READ_COMMITTED -> Connection.TRANSACTION_READ_COMMITTED;
                                case REPEATABLE_READ -> Connection.TRANSACTION_REPEATABLE_READ;
                                case SERIALIZABLE -> Connection.TRANSACTION_SERIALIZABLE;
                            });
        } catch (SQLException e) {
            abortConnection();
            throw SqlErrors.toAttemptFailure(dialect, e);
        }
    }

    /** Disconnects, so that the server rolls back and releases the session's locks. The pool replaces the connection. */
    void abortConnection() {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException _) {
            // The connection is already closed.
        }
    }

    void selectSchema(String schema) {
        try {
            dialect.getDriver().selectSchema(connection, schema);
        } catch (SQLException e) {
            throw SqlErrors.toUserSqlFailure(dialect, e);
        }
    }

    /** Executes several statements in one round trip, and has the server cache their plans. */
    public void executePrepared(String sql) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.execute();
        } catch (SQLException e) {
            throw SqlErrors.toUserSqlFailure(dialect, e);
        }
    }

    public <T> T unwrapConnection(Class<T> driverType) {
        try {
            return connection.unwrap(driverType);
        } catch (SQLException e) {
            throw SqlErrors.toAttemptFailure(dialect, e);
        }
    }

    TransactionControl getTransactionControl() {
        return transactionControl;
    }

    public SqlDialect getDialect() {
        return dialect;
    }

    /** Returns the JDBC connection, for user-supplied SQL. */
    Connection getConnection() {
        return connection;
    }

    public void executeStatement(String sql) {
        executor.executeStatement(sql);
    }

    /**
     * Makes a user's statement be prepared with the driver's literals in place of its parameters. It then means the same as
     * with no preparation, and the server can reuse its plan when the values repeat.
     */
    void prepareWithLiterals() {
        preparesWithLiterals = true;
    }

    boolean preparesWithLiterals() {
        return preparesWithLiterals;
    }

    /** Registers {@code sql} to run in {@link #close}, after any rollback. */
    void executeOnClose(String sql) {
        cleanupStatement = sql;
    }

    @Override
    public void close() {
        try (connection;
                StatementWatchdog.Watch _ = watch) {
            resetSession();
        } catch (SQLException e) {
            // The connection is broken, and the pool replaces it.
        }
    }

    private void resetSession() throws SQLException {
        try {
            // A lock timeout may roll back only the failed statement.
            if (transactionControl.isInTransaction()) {
                transactionControl.rollback();
            }
            if (cleanupStatement != null) {
                executeStatement(cleanupStatement);
            }
        } catch (AttemptFailedException e) {
            // The next BEGIN would commit the open transaction. Aborting makes the server roll it back.
            connection.abort(Runnable::run);
        }
    }

    private static PreparedStatement bindParameters(PreparedStatement statement, long... parameters)
            throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            statement.setLong(i + 1, parameters[i]);
        }
        return statement;
    }
}
