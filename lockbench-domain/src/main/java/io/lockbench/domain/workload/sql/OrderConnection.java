package io.lockbench.domain.workload.sql;

import static java.util.Objects.requireNonNull;

import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.invariant.SessionLock;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderContext;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The connection and the transaction of one order, and what they have committed. One thread uses it at a time. */
final class OrderConnection {
    private final SessionSource database;
    private final CompiledOperation operation;
    private final OrderContext context;
    private final Consumer<Counterexample> violationListener;
    private TransactionPort.@Nullable Session session;

    /** Whether BEGIN was sent, and neither COMMIT nor ROLLBACK. */
    private boolean transactionBegun;

    /** Differs from {@link #transactionBegun} after an implicit commit. */
    private boolean transactionOpenOnServer;

    private boolean hasUncommittedWrite;
    private int commitCount;
    private boolean mayHaveCommitted;
    private boolean reportsLeaks = true;

    OrderConnection(
            SessionSource database,
            CompiledOperation operation,
            OrderContext context,
            Consumer<Counterexample> violationListener) {
        this.database = database;
        this.operation = operation;
        this.context = context;
        this.violationListener = violationListener;
    }

    /** Borrows a connection unless one is held, and begins a transaction unless one is begun or in autocommit. */
    void beginIfNeeded() {
        if (session == null) {
            session = database.openSession(
                    context, requireNonNull(operation.settings().isolation()));
            reportsLeaks = true;
        }
        if (!transactionBegun && !operation.isAutocommit()) {
            session.begin();
            transactionBegun = true;
            transactionOpenOnServer = true;
        }
    }

    boolean isBorrowed() {
        return session != null;
    }

    /** Returns the number of commits of a write on the order's own connection, including implicit ones. */
    int getCommitCount() {
        return commitCount;
    }

    /** Returns whether any change of the order may be stored, through any connection. */
    boolean mayHaveCommitted() {
        return mayHaveCommitted || commitCount > 0;
    }

    StatementResult executeStep(CompiledStep.Statement step, Variables variables) {
        TransactionPort.Session current = requireNonNull(session);
        ParameterizedStatement statement = step.statement();
        if (step.usesSecondConnection()) {
            return executeOnSecondConnection(current, statement, variables);
        }
        boolean recoverable = transactionOpenOnServer
                && step.handlers()
                        .canContinueTransaction(operation.transaction().retry());
        StatementResult result = executeStatement(current, statement, variables, transactionOpenOnServer, recoverable);
        if (result instanceof StatementResult.Success || statement.kind() == StatementKind.DDL) {
            hasUncommittedWrite |= isWrite(statement, result);
            transactionOpenOnServer = current.isInTransaction();
            if (hasUncommittedWrite && !transactionOpenOnServer) {
                hasUncommittedWrite = false;
                commitCount++;
            }
        }
        return result;
    }

    private StatementResult executeOnSecondConnection(
            TransactionPort.Session first, ParameterizedStatement statement, Variables variables) {
        TransactionPort.Session second = first.openSecondSession();
        try {
            return executeInAutocommit(second, statement, variables);
        } finally {
            closeSession(second);
        }
    }

    /** A write makes a failed order unknown, but is not in {@link #commitCount}, so a retry repeats it. */
    private StatementResult executeInAutocommit(
            TransactionPort.Session target, ParameterizedStatement statement, Variables variables) {
        StatementResult result =
                executeStatement(target, statement, variables, /* inTransaction= */ false, /* recoverable= */ false);
        mayHaveCommitted |= isWrite(statement, result);
        return result;
    }

    private StatementResult executeStatement(
            TransactionPort.Session target,
            ParameterizedStatement statement,
            Variables variables,
            boolean inTransaction,
            boolean recoverable) {
        boolean canCommit = statement.kind().canCommit(inTransaction);
        try {
            StatementResult result = target.executeStatement(statement, variables, recoverable);
            if (result instanceof StatementResult.Failure failure) {
                if (canCommit && failure.errorClass() == ErrorClass.CONNECTION_FAILURE) {
                    throw new AttemptFailedException(Reason.COMMIT_LOST, failure.error());
                }
                // Outside a transaction, each statement of a procedure commits.
                mayHaveCommitted |= statement.kind().isCall() && !inTransaction;
            } else {
                mayHaveCommitted |= statement.kind() == StatementKind.NESTED_WRITE && !inTransaction;
            }
            return result;
        } catch (AttemptFailedException failure) {
            // A cancellation can arrive after the statement has committed.
            mayHaveCommitted |= canCommit;
            throw failure;
        }
    }

    private static boolean isWrite(ParameterizedStatement statement, StatementResult result) {
        return result instanceof StatementResult.Success(int rowCount)
                && statement.kind().hasWritten(rowCount);
    }

    /** Returns false if the last error, such as a deadlock, ended the transaction and not only its statement. */
    boolean recoverFromError() {
        return !transactionOpenOnServer || requireNonNull(session).recoverTransaction();
    }

    void commitIfBegun() {
        if (transactionBegun) {
            context.checkDeadline();
            requireNonNull(session).commit();
            mayHaveCommitted = true;
            commitCount += hasUncommittedWrite ? 1 : 0;
            clearTransaction();
        }
    }

    void rollBackIfBegun() {
        if (transactionBegun) {
            clearTransaction();
            requireNonNull(session).rollback();
        }
    }

    /** Rolls back at the end of an attempt, whose outcome an error must not replace. */
    void abandonTransaction() {
        try {
            if (transactionBegun) {
                clearTransaction();
                requireNonNull(session).abandonTransaction();
            }
        } catch (AttemptFailedException _) {
            // The connection is broken, so the server rolls back.
        }
    }

    private void clearTransaction() {
        transactionBegun = false;
        transactionOpenOnServer = false;
        hasUncommittedWrite = false;
    }

    /** Runs a {@code finally} statement, outside any transaction. It is cancelled after {@code minTimeout} at the earliest. */
    StatementResult executeFinallyStep(ParameterizedStatement statement, Variables variables, Duration minTimeout) {
        TransactionPort.Session current = requireNonNull(session);
        current.extendDeadline(minTimeout);
        try {
            return executeInAutocommit(current, statement, variables);
        } catch (AttemptFailedException failure) {
            // The interrupted statement might have released the lock.
            reportsLeaks = false;
            throw failure;
        }
    }

    /** Rolls back, and returns the connection to the pool. */
    void releaseConnection() {
        abandonTransaction();
        if (session != null) {
            closeSession(session);
            session = null;
        }
    }

    private void closeSession(TransactionPort.Session closing) {
        try (closing) {
            Set<SessionLock> locks = operation.canTakeSessionLock() ? closing.releaseSessionLocks() : Set.of();
            if (reportsLeaks) {
                locks.forEach(lock -> violationListener.accept(
                        new Counterexample.LeakedLock(context.getOrder().id(), operation.name(), lock)));
            }
        }
    }
}
