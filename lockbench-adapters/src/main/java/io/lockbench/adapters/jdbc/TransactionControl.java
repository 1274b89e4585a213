package io.lockbench.adapters.jdbc;

import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderContext;
import java.sql.Connection;
import java.sql.SQLException;

/** Begins and ends the transactions of one {@link PooledConnection}. Throws SQL errors as {@link AttemptFailedException}. */
final class TransactionControl {
    private final SqlDialect dialect;
    private final Connection connection;
    private final DeadlineExecutor executor;
    private boolean inTransaction;
    private boolean autocommitDisabled;
    private boolean defersBegin;

    TransactionControl(SqlDialect dialect, Connection connection, DeadlineExecutor executor) {
        this.dialect = dialect;
        this.connection = connection;
        this.executor = executor;
    }

    /** Makes {@link #begin} start a transaction with the next statement, if the driver then needs no round trip for BEGIN. */
    void deferEveryBegin() {
        defersBegin = true;
    }

    /** Starts a transaction in one round trip; disabling and re-enabling autocommit would take two. */
    void begin() {
        if (!defersBegin || !dialect.getDriver().canDeferBegin()) {
            executor.executeStatement("BEGIN");
            inTransaction = true;
            return;
        }
        try {
            connection.setAutoCommit(false);
        } catch (SQLException e) {
            throw SqlErrors.toAttemptFailure(dialect, e);
        }
        autocommitDisabled = true;
        inTransaction = true;
    }

    void beginSerializable() {
        dialect.getSyntax().formatBeginSerializable().forEach(executor::executeStatement);
        inTransaction = true;
    }

    void beginReadOnly() {
        executor.executeStatement("START TRANSACTION READ ONLY");
        inTransaction = true;
    }

    /** Returns whether this object has begun a transaction and not ended it. It misses a BEGIN or COMMIT in user SQL. */
    boolean isInTransaction() {
        return inTransaction;
    }

    /** Reads the status flag of the server's last response, with no round trip. */
    boolean isInTransactionOnServer() {
        try {
            return dialect.getDriver().isInTransaction(connection);
        } catch (SQLException e) {
            throw SqlErrors.toAttemptFailure(dialect, e);
        }
    }

    /** Returns whether an error has aborted the open transaction, with no round trip. */
    boolean isTransactionAborted() {
        try {
            return dialect.getDriver().isTransactionAborted(connection);
        } catch (SQLException e) {
            throw SqlErrors.toAttemptFailure(dialect, e);
        }
    }

    void commit() {
        if (isTransactionAborted()) {
            throw new AttemptFailedException(
                    Reason.ERROR,
                    ErrorInfo.of("COMMIT rolled back, because an earlier error had aborted the transaction"));
        }
        try {
            if (autocommitDisabled) {
                // Commits, with less work than a statement while the row is still locked.
                connection.setAutoCommit(true);
            } else {
                executor.executeWithoutDeadline("COMMIT");
            }
        } catch (SQLException e) {
            throw SqlErrors.toCommitStatementFailure(dialect, e);
        }
        autocommitDisabled = false;
        inTransaction = false;
    }

    void commit(OrderContext context) {
        long startNanos = System.nanoTime();
        try {
            commit();
        } finally {
            context.recordElapsed(OrderContext.Phase.COMMIT, startNanos);
        }
    }

    void rollback() {
        try {
            executor.executeWithoutDeadline("ROLLBACK");
            if (autocommitDisabled) {
                connection.setAutoCommit(true);
            }
        } catch (SQLException e) {
            throw SqlErrors.toAttemptFailure(dialect, e);
        }
        autocommitDisabled = false;
        inTransaction = false;
    }
}
