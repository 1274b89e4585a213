package io.lockbench.adapters.jdbc;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Formats;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Waits;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.workload.sql.Check;
import io.lockbench.domain.workload.sql.CheckPort;
import io.lockbench.domain.workload.sql.ErrorClass;
import io.lockbench.domain.workload.sql.ParameterizedStatement;
import io.lockbench.domain.workload.sql.Variables;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs checks in a read-only session, into which it uploads the history if a check reads it. */
final class JdbcChecks implements CheckPort {
    private final PooledConnection connection;
    private final CheckSyntax syntax;
    private final HistorySpool history;
    private final UnaryOperator<String> redactor;
    private final UnaryOperator<String> lockTimeoutFormatter;
    private int chunkCount;

    private JdbcChecks(
            PooledConnection connection,
            HistorySpool history,
            UnaryOperator<String> redactor,
            UnaryOperator<String> lockTimeoutFormatter) {
        this.connection = connection;
        this.syntax = connection.getDialect().getCheckSyntax();
        this.history = history;
        this.redactor = redactor;
        this.lockTimeoutFormatter = lockTimeoutFormatter;
    }

    /**
     * Makes the session of {@code connection} read-only.
     *
     * @param redactor masks the secrets that are not in the history
     * @param lockTimeoutFormatter returns the error message for a query whose lock wait timed out
     */
    static CheckPort createReadOnly(
            PooledConnection connection,
            HistorySpool history,
            UnaryOperator<String> redactor,
            UnaryOperator<String> lockTimeoutFormatter) {
        connection.executeStatement(connection.getDialect().getSyntax().formatSetSessionReadOnly());
        return new JdbcChecks(connection, history, redactor, lockTimeoutFormatter);
    }

    @Override
    public List<Map<String, @Nullable Object>> queryRows(String checkName, Check check, Variables variables) {
        boolean usesHistory = check.usesHistory(connection.getDialect().getEngine());
        try {
            if (usesHistory && chunkCount == 0) {
                uploadHistory();
            }
            ParameterizedStatement query = syntax.compileCheck(new CheckContext(
                    connection, check, variables, usesHistory ? history.getColumns() : List.of(), chunkCount));
            // Its own transaction keeps a check read-only, and unaffected by the error of an earlier one.
            connection.getTransactionControl().rollback();
            connection.getTransactionControl().beginReadOnly();
            if (usesHistory) {
                syntax.listPlannerSettings(chunkCount).forEach(connection::executeStatement);
            }
            return UserStatements.queryRows(connection, query, variables);
        } catch (InvalidInputException e) {
            throw check.origin()
                    .createError(redactSecrets("the check '%s' failed: %s".formatted(checkName, e.getMessage())));
        } catch (SQLException | AttemptFailedException e) {
            Waits.checkInterrupted();
            if (hasErrorClass(e, ErrorClass.LOCK_TIMEOUT)) {
                throw createRunFailure(checkName, lockTimeoutFormatter.apply(check.getSql()));
            }
            RuntimeException failure = e instanceof SQLException rejected
                    ? SqlErrors.toInvalidInput(connection.getDialect(), "the check '" + checkName + "'", rejected)
                    : (RuntimeException) e;
            String message = redactSecrets(String.valueOf(failure.getMessage()));
            if (usesHistory && hasErrorClass(e, ErrorClass.MISSING_COLUMN)) {
                message += ". %s has %s"
                        .formatted(Check.HISTORY_TABLE, Formats.formatList(history.listPrintableColumnNames()));
            }
            throw failure instanceof InvalidInputException
                    ? check.origin().createError(message)
                    : createRunFailure(checkName, message);
        }
    }

    /** Runs outside a transaction, because a rollback may restore a session variable. */
    private void uploadHistory() {
        connection.getTransactionControl().rollback();
        chunkCount = history.forEachChunk((chunk, index) ->
                connection.executeWithText(syntax.formatStoreChunk(index), syntax.encodeChunk(chunk)));
    }

    private static EnvironmentException createRunFailure(String checkName, String message) {
        return new EnvironmentException("could not run the check '%s': %s".formatted(checkName, message));
    }

    private boolean hasErrorClass(Exception failure, ErrorClass expected) {
        return failure instanceof SQLException rejected
                && connection.getDialect().classifyError(rejected) == expected;
    }

    @Override
    public String redactSecrets(String text) {
        return redactor.apply(history.redactSecrets(text));
    }
}
