package io.lockbench.adapters.jdbc;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.sql.ErrorClass;
import io.lockbench.domain.workload.sql.StatementResult;
import java.sql.SQLException;

/** Translates an {@link SQLException} to the domain's exceptions, by its {@link ErrorClass}. */
final class SqlErrors {
    private SqlErrors() {}

    static AttemptFailedException toAttemptFailure(SqlDialect dialect, SQLException e) {
        return switch (dialect.classifyError(e)) {
            case DUPLICATE_KEY -> new AttemptFailedException(Reason.DUPLICATE_ID);
            case LOCK_TIMEOUT -> new AttemptFailedException(Reason.LOCK_TIMEOUT);
            case SERIALIZATION_FAILURE -> new AttemptFailedException(Reason.VERSION_CONFLICT);
            case LOCK_BUSY -> new AttemptFailedException(Reason.LOCK_BUSY);
            case DEADLOCK -> new AttemptFailedException(Reason.DEADLOCK);
            default -> new AttemptFailedException(Reason.ERROR, dialect.describeError(e));
        };
    }

    /** Maps an error from user SQL. Keeps the server's message, and does not treat a duplicate key as an order id. */
    static AttemptFailedException toUserSqlFailure(SqlDialect dialect, SQLException e) {
        Reason reason = toAttemptFailure(dialect, e).getReason();
        return new AttemptFailedException(
                reason == Reason.DUPLICATE_ID ? Reason.ERROR : reason, dialect.describeError(e));
    }

    static StatementResult.Failure toStatementFailure(SqlDialect dialect, SQLException e) {
        return new StatementResult.Failure(
                dialect.classifyError(e),
                e.getErrorCode(),
                requireNonNullElse(e.getSQLState(), ""),
                toUserSqlFailure(dialect, e).getReason(),
                dialect.describeError(e));
    }

    /** Maps an error from a committing statement. Unless the error is a known rollback, the commit's outcome is unknown. */
    static AttemptFailedException toCommitFailure(SqlDialect dialect, SQLException e) {
        AttemptFailedException failure = toAttemptFailure(dialect, e);
        return failure.getReason() == Reason.ERROR && !dialect.isKnownRollback(e)
                ? new AttemptFailedException(Reason.COMMIT_LOST, failure.getError())
                : failure;
    }

    /** Maps an error from COMMIT itself, where a duplicate key violates a user's deferred constraint. */
    static AttemptFailedException toCommitStatementFailure(SqlDialect dialect, SQLException e) {
        return dialect.classifyError(e) == ErrorClass.DUPLICATE_KEY
                ? toUserSqlFailure(dialect, e)
                : toCommitFailure(dialect, e);
    }

    /** Maps an error from user SQL before the load. Every error except a connection failure is invalid input. */
    static RuntimeException toInvalidInput(SqlDialect dialect, String subject, SQLException e) {
        ErrorClass errorClass = dialect.classifyError(e);
        if (errorClass == ErrorClass.CONNECTION_FAILURE) {
            return toUserSqlFailure(dialect, e);
        }
        String hint = errorClass == ErrorClass.ACCESS_DENIED && !dialect.isRowSecurityError(e)
                ? ". A scenario can change only its own schema, so use table names without a database, and no statement that needs a superuser"
                : "";
        return new InvalidInputException(
                subject + " failed: " + dialect.describeError(e).toMessage() + hint);
    }
}
