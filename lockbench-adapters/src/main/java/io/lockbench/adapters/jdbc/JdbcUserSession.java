package io.lockbench.adapters.jdbc;

import io.lockbench.domain.invariant.SessionLock;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.sql.ParameterizedStatement;
import io.lockbench.domain.workload.sql.StatementKind;
import io.lockbench.domain.workload.sql.StatementResult;
import io.lockbench.domain.workload.sql.TransactionPort;
import io.lockbench.domain.workload.sql.Variables;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Supplier;

/** A pooled connection on which the statements of a user's operation run. */
final class JdbcUserSession implements TransactionPort.Session {
    private static final Duration CLEANUP_TIMEOUT = Duration.ofSeconds(1);

    private final PooledConnection connection;
    private final SqlSyntax syntax;
    private final OrderContext context;
    private final Supplier<TransactionPort.Session> secondSessionFactory;
    private Runnable afterClose = () -> {};

    /** An error response does not have the transaction state. */
    private boolean lastStatementFailed;

    /** Whether the last statement ran inside a savepoint. */
    private boolean usedSavepoint;

    /** The server has no function that returns whether LOCK TABLES is in effect. */
    private boolean tablesLocked;

    JdbcUserSession(
            PooledConnection connection, OrderContext context, Supplier<TransactionPort.Session> secondSessionFactory) {
        this.connection = connection;
        this.syntax = connection.getDialect().getSyntax();
        this.context = context;
        this.secondSessionFactory = secondSessionFactory;
    }

    void runAfterClose(Runnable action) {
        afterClose = action;
    }

    @Override
    public TransactionPort.Session openSecondSession() {
        return secondSessionFactory.get();
    }

    @Override
    public void begin() {
        connection.getTransactionControl().begin();
        // BEGIN releases table locks.
        tablesLocked = false;
    }

    @Override
    public StatementResult executeStatement(
            ParameterizedStatement statement, Variables variables, boolean recoverable) {
        usedSavepoint = recoverable
                && statement.kind() != StatementKind.TRANSACTION_CONTROL
                && connection.getDialect().getDriver().needsSavepointToRecover();
        long startNanos = System.nanoTime();
        StatementResult result;
        try {
            result = new StatementResult.Success(
                    usedSavepoint
                            ? UserStatements.executeInSavepoint(connection, statement, variables)
                            : UserStatements.executeStep(connection, statement, variables));
        } catch (SQLException e) {
            result = SqlErrors.toStatementFailure(connection.getDialect(), e);
        } finally {
            context.recordElapsed(OrderContext.Phase.DATABASE, startNanos);
        }
        lastStatementFailed = result instanceof StatementResult.Failure;
        if (statement.kind() == StatementKind.LOCK_TABLES || statement.kind() == StatementKind.UNLOCK_TABLES) {
            tablesLocked = statement.kind() == StatementKind.LOCK_TABLES && !lastStatementFailed;
        }
        if (connection.isCancelled()) {
            throw new AttemptFailedException(Reason.DEADLINE);
        }
        return result;
    }

    @Override
    public boolean isInTransaction() {
        if (lastStatementFailed) {
            connection.executeStatement(syntax.formatNoOp());
            lastStatementFailed = false;
        }
        return connection.getTransactionControl().isInTransactionOnServer();
    }

    @Override
    public boolean recoverTransaction() {
        if (lastStatementFailed && usedSavepoint) {
            UserStatements.rollBackToSavepoint(connection);
            lastStatementFailed = false;
        }
        return !connection.getTransactionControl().isTransactionAborted() && isInTransaction();
    }

    @Override
    public void commit() {
        connection.getTransactionControl().commit(context);
    }

    @Override
    public void rollback() {
        try {
            connection.getTransactionControl().rollback();
        } catch (AttemptFailedException failure) {
            // The next BEGIN would commit the open transaction.
            connection.abortConnection();
            throw failure;
        }
    }

    @Override
    public void extendDeadline(Duration duration) {
        connection.extendDeadline(duration);
    }

    @Override
    public Set<SessionLock> releaseSessionLocks() {
        Set<SessionLock> locks = EnumSet.noneOf(SessionLock.class);
        try {
            // Also after a cancellation, which can arrive when LOCK TABLES has succeeded.
            if (tablesLocked || connection.isCancelled()) {
                connection.executeStatement(syntax.formatUnlockTables());
            }
            if (tablesLocked) {
                locks.add(SessionLock.TABLE_LOCK);
            }
            connection.extendDeadline(CLEANUP_TIMEOUT);
            if (connection.executeQuery(
                    syntax.formatReleaseAndCountNamedLocks(), rows -> rows.next() && rows.getLong(1) > 0)) {
                locks.add(SessionLock.NAMED_LOCK);
            }
        } catch (AttemptFailedException _) {
            connection.abortConnection();
        }
        return locks;
    }

    @Override
    public void close() {
        connection.close();
        afterClose.run();
    }
}
