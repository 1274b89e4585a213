package io.lockbench.adapters.jdbc;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Waits;
import io.lockbench.domain.workload.sql.ErrorClass;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.RowMapperResultSetExtractor;
import org.springframework.jdbc.support.JdbcUtils;

/** A session monitor's connection. It prepares each query once, and connects again after a failure. Thread-safe. */
public final class MonitorConnection implements AutoCloseable {
    private static final Duration SOCKET_TIMEOUT = Duration.ofSeconds(2);

    private final ConnectionFactory factory;
    private final Map<String, PreparedStatement> statements = new HashMap<>();
    private @Nullable Connection connection;
    private int connectionCount;
    private boolean closed;

    /** Connects at the first query. */
    public MonitorConnection(ConnectionFactory factory) {
        this.factory = factory;
    }

    /** Throws {@link EnvironmentException} if the server cannot be reached, or rejects {@code sql}. */
    public <T> List<T> queryRows(String sql, RowMapper<T> mapper, Object... parameters) {
        return queryIfPermitted(sql, mapper, parameters)
                .orElseThrow(
                        () -> new EnvironmentException(factory.dialect().getName() + " rejected the query " + sql));
    }

    /** Returns empty if the server rejects {@code sql}. Throws {@link EnvironmentException} if it cannot be reached. */
    public synchronized <T> Optional<List<T>> queryIfPermitted(String sql, RowMapper<T> mapper, Object... parameters) {
        Connection current = getConnection();
        try {
            PreparedStatement statement = statements.get(sql);
            if (statement == null) {
                statement = current.prepareStatement(sql);
                statements.put(sql, statement);
            }
            for (int index = 0; index < parameters.length; index++) {
                statement.setObject(index + 1, parameters[index]);
            }
            try (ResultSet rows = statement.executeQuery()) {
                return Optional.of(new RowMapperResultSetExtractor<>(mapper).extractData(rows));
            }
        } catch (SQLException e) {
            if (factory.dialect().classifyError(e) != ErrorClass.CONNECTION_FAILURE && isOpen(current)) {
                return Optional.empty();
            }
            closeConnection();
            throw createFailure(e);
        }
    }

    /** Returns whether a connection has failed, after which the server may have reset its counters. */
    public synchronized boolean hasReconnected() {
        return connectionCount > 1;
    }

    private Connection getConnection() {
        if (closed) {
            throw new EnvironmentException("the session monitor is closed");
        }
        if (connection == null) {
            try {
                connection = factory.openConnection(
                        config -> factory.dialect().getDriver().setSocketTimeout(config, SOCKET_TIMEOUT));
            } catch (SQLException e) {
                throw createFailure(e);
            }
            connectionCount++;
        }
        return connection;
    }

    private static boolean isOpen(Connection connection) {
        try {
            return !connection.isClosed();
        } catch (SQLException broken) {
            return false;
        }
    }

    private EnvironmentException createFailure(SQLException cause) {
        Waits.checkInterrupted();
        return factory.createFailure("list its sessions", cause);
    }

    private void closeConnection() {
        JdbcUtils.closeConnection(connection);
        connection = null;
        statements.clear();
    }

    @Override
    public synchronized void close() {
        closed = true;
        closeConnection();
    }
}
