package io.lockbench.adapters.jdbc;

import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.sql.ErrorClass;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** Executes statements on one connection. If {@code watch} is not null, it cancels them at the order's deadline. */
record DeadlineExecutor(SqlDialect dialect, Connection connection, StatementWatchdog.@Nullable Watch watch) {
    /** Executes a statement. */
    interface Execution<T> {
        T executeStatement() throws SQLException;
    }

    /**
     * Runs {@code execution}. Throws {@link AttemptFailedException} if the deadline cancelled it, unless it may have
     * committed. The caller must then roll back.
     */
    <T> T executeWithDeadline(Statement statement, Execution<T> execution, boolean inTransaction) throws SQLException {
        if (watch == null) {
            return executeOrAbort(execution);
        }
        T result;
        watch.beginStatement(statement);
        try {
            result = executeOrAbort(execution);
        } catch (SQLException e) {
            if (watch.isCancelled() && (inTransaction || dialect.classifyError(e) == ErrorClass.CANCELLED)) {
                throw new AttemptFailedException(Reason.DEADLINE);
            }
            throw e;
        } finally {
            watch.endStatement();
        }
        // A cancelled SLEEP returns early, with no error.
        if (inTransaction && watch.isCancelled()) {
            throw new AttemptFailedException(Reason.DEADLINE);
        }
        return result;
    }

    /** Executes {@code sql} unchanged. The deadline does not cancel it. */
    void executeWithoutDeadline(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    /** Like {@link #executeWithoutDeadline}, but throws an SQL error as {@link AttemptFailedException}. */
    void executeStatement(String sql) {
        try {
            executeWithoutDeadline(sql);
        } catch (SQLException e) {
            throw SqlErrors.toAttemptFailure(dialect, e);
        }
    }

    /**
     * Aborts the connection after an {@link Error}: the driver has read a partial response, so a rollback would block
     * forever.
     */
    private <T> T executeOrAbort(Execution<T> execution) throws SQLException {
        try {
            return execution.executeStatement();
        } catch (SQLException | Error e) {
            // The driver wraps an OutOfMemoryError.
            if (NestedExceptionUtils.getMostSpecificCause(e) instanceof Error error) {
                connection.abort(Runnable::run);
                throw error;
            }
            throw e;
        }
    }
}
