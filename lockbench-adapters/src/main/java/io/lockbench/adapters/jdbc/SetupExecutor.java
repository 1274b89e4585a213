package io.lockbench.adapters.jdbc;

import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.workload.sql.SetupStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BiFunction;

/** Executes a scenario's setup statements. */
final class SetupExecutor {
    private SetupExecutor() {}

    /** {@code schema} must be selected on {@code connection}, and is still selected afterwards. */
    static void executeSetup(
            PooledConnection connection,
            String schema,
            List<SetupStatement> setup,
            BiFunction<SetupStatement, SQLException, RuntimeException> toFailure) {
        if (setup.isEmpty()) {
            return;
        }
        SqlDialect dialect = connection.getDialect();
        String restoreSql = dialect.getDriver().createRestoreSql(connection) + "; "
                + dialect.getSyntax().formatUseSchema(schema);
        try {
            for (SetupStatement statement : setup) {
                try {
                    UserStatements.executeScriptStatement(connection, statement.statement());
                } catch (SQLException e) {
                    throw toFailure.apply(statement, e);
                }
            }
        } catch (RuntimeException failure) {
            // The connection may return to a pool.
            try {
                restoreSession(connection, restoreSql);
            } catch (AttemptFailedException restoreFailure) {
                failure.addSuppressed(restoreFailure);
            }
            throw failure;
        }
        restoreSession(connection, restoreSql);
    }

    private static void restoreSession(PooledConnection connection, String restoreSql) {
        try {
            connection.executeStatement(restoreSql);
        } catch (AttemptFailedException failure) {
            connection.abortConnection();
            throw failure;
        }
    }
}
