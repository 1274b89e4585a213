package io.lockbench.adapters.jdbc;

import com.zaxxer.hikari.HikariConfig;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Waits;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.workload.order.DatabaseSettings;
import io.lockbench.domain.workload.order.LockSettings;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Creates the pool configurations and unpooled connections for one account on one database server. */
public record ConnectionFactory(SqlDialect dialect, ServerUrl url) {
    /** The socket timeout of statements that are not measured. */
    static final Duration ADMIN_SOCKET_TIMEOUT = Duration.ofMinutes(5);

    public ConnectionFactory withUrl(ServerUrl otherUrl) {
        return new ConnectionFactory(dialect, otherUrl);
    }

    HikariConfig createConfig(String poolName) {
        HikariConfig config = new HikariConfig();
        config.setPoolName(poolName);
        config.setUsername(url.user());
        config.setPassword(url.password());
        dialect.getDriver().configureConnection(config, url);
        return config;
    }

    HikariConfig createOrderConfig(DatabaseSettings.Isolation isolation, LockSettings lock) {
        HikariConfig config = createConfig("shop");
        config.setTransactionIsolation("TRANSACTION_" + isolation);
        config.setConnectionInitSql(dialect.getSyntax().formatSetLockTimeout(lock.timeout()));
        return config;
    }

    public void runOnNewConnection(String purpose, Consumer<PooledConnection> action) {
        callOnNewConnection(purpose, connection -> {
            action.accept(connection);
            return true;
        });
    }

    /** Runs untimed statements on a new connection and closes it, since user SQL may change session state. */
    public <T> T callOnNewConnection(String purpose, Function<PooledConnection, T> action) {
        try (PooledConnection connection = openUntimedConnection(dialect.getDriver()::configureForUserSql)) {
            return action.apply(connection);
        } catch (SQLException | AttemptFailedException e) {
            Waits.checkInterrupted();
            throw createFailure(purpose, e);
        }
    }

    PooledConnection openUntimedConnection(Consumer<HikariConfig> configCustomizer) throws SQLException {
        return new PooledConnection(
                dialect,
                openConnection(configCustomizer.andThen(
                        config -> dialect.getDriver().setSocketTimeout(config, ADMIN_SOCKET_TIMEOUT))));
    }

    Connection openConnection(Consumer<HikariConfig> configCustomizer) throws SQLException {
        HikariConfig config = createConfig("unpooled");
        configCustomizer.accept(config);
        Properties properties = config.getDataSourceProperties();
        properties.putAll(Map.of("user", url.user(), "password", url.password()));
        return DriverManager.getConnection(config.getJdbcUrl(), properties);
    }

    /** Calls {@code action}, whose statements run on a connection of this factory. */
    <T> T translateFailure(String purpose, Supplier<T> action) {
        try {
            return action.get();
        } catch (AttemptFailedException e) {
            Waits.checkInterrupted();
            throw createFailure(purpose, e);
        }
    }

    EnvironmentException createFailure(String purpose, Exception cause) {
        return new EnvironmentException(dialect.getName() + " at " + url + " could not " + purpose, cause);
    }
}
