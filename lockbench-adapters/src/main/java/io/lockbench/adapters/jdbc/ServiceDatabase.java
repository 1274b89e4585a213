package io.lockbench.adapters.jdbc;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Formats;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Origin;
import io.lockbench.domain.workload.sql.CheckPort;
import io.lockbench.domain.workload.sql.ParameterizedStatement;
import io.lockbench.domain.workload.sql.SqlStatement;
import io.lockbench.domain.workload.sql.Variables;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs a service's {@code reset}, {@code state} and {@code checks} SQL on the service's own database.
 *
 * @param redactor masks the secrets in an error message
 * @param lockTimeout limits each wait for a row lock or metadata lock, which a transaction that the service leaked may
 *     hold indefinitely
 */
public record ServiceDatabase(ConnectionFactory connections, UnaryOperator<String> redactor, Duration lockTimeout) {
    private static final Duration DEFAULT_LOCK_TIMEOUT = Duration.ofSeconds(10);

    public ServiceDatabase(ConnectionFactory connections, UnaryOperator<String> redactor) {
        this(connections, redactor, DEFAULT_LOCK_TIMEOUT);
    }

    /** Runs the statements of {@code script} in one session, with autocommit. */
    public void runReset(String script, Origin origin) {
        connections.runOnNewConnection("run service.reset", connection -> {
            setLockTimeout(connection);
            for (SqlStatement statement :
                    SqlStatement.splitScript(script, connection.getDialect().getEngine())) {
                try {
                    UserStatements.executeScriptStatement(connection, statement);
                } catch (SQLException e) {
                    throw createFailure("service.reset", statement.formatSql(), origin, e);
                }
            }
            if (connection.getTransactionControl().isInTransactionOnServer()) {
                throw origin.createError(
                        "service.reset left a transaction open, so it would be rolled back. End it with COMMIT");
            }
        });
    }

    /** Returns the one value that the read-only {@code query} selects. */
    public @Nullable Object readState(String name, String query, Variables variables, Origin origin) {
        String key = "service.state." + name;
        return connections
                .callOnNewConnection("run " + key, connection -> {
                    setLockTimeout(connection);
                    connection.executeStatement(
                            connection.getDialect().getSyntax().formatSetSessionReadOnly());
                    connection.getTransactionControl().beginReadOnly();
                    List<Map<String, @Nullable Object>> rows;
                    try {
                        rows = UserStatements.queryRows(
                                connection,
                                ParameterizedStatement.parse(
                                        query, connection.getDialect().getEngine()),
                                variables);
                    } catch (SQLException e) {
                        throw createFailure(key, query, origin, e);
                    } catch (InvalidInputException e) {
                        throw origin.createError(key + ": " + e.getMessage());
                    }
                    if (rows.size() != 1 || rows.getFirst().size() != 1) {
                        throw origin.createError("%s must return one row with one column, but returned %s"
                                .formatted(
                                        key,
                                        rows.size() == 1
                                                ? "several columns"
                                                : Formats.formatCount(rows.size(), "row")));
                    }
                    return rows.getFirst();
                })
                .values()
                .iterator()
                .next();
    }

    /** Calls {@code action} with a new read-only session. */
    public <T> T callWithChecks(HistorySpool history, Function<CheckPort, T> action) {
        return connections.callOnNewConnection("run the checks", connection -> {
            setLockTimeout(connection);
            return action.apply(JdbcChecks.createReadOnly(connection, history, redactor, this::describeLockTimeout));
        });
    }

    void setLockTimeout(PooledConnection connection) {
        connection.executeStatement(connections.dialect().getSyntax().formatSetLockTimeout(lockTimeout));
    }

    /** Masks secrets before it truncates {@code sql}, so that no prefix of one remains. */
    String describeLockTimeout(String sql) {
        return "\"%s\" timed out after %s s waiting for a row lock or metadata lock. The service probably holds a transaction open: commit or roll back on every code path, including errors"
                .formatted(SqlStatement.abbreviateText(redactor.apply(sql)), lockTimeout.toSeconds());
    }

    private RuntimeException createFailure(String key, String sql, Origin origin, SQLException cause) {
        String message = key + " failed: "
                + redactor.apply(connections.dialect().describeError(cause).toMessage());
        return switch (connections.dialect().classifyError(cause)) {
            case LOCK_TIMEOUT -> new EnvironmentException(key + " failed: " + describeLockTimeout(sql));
            case CONNECTION_FAILURE, DEADLOCK -> new EnvironmentException(message);
            default -> origin.createError(message);
        };
    }
}
