package io.lockbench.adapters.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import io.lockbench.adapters.Json;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.sql.ErrorClass;
import io.lockbench.domain.workload.stock.StockSnapshot;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;

/** Creates, audits and removes shops. Uses a separate connection pool, so a shop's pool is unaffected. */
public final class DatabaseServer implements AutoCloseable {
    private final ConnectionFactory factory;
    private final SqlDialect dialect;
    private final HikariDataSource connections;
    private final JdbcTemplate jdbc;
    private final ShopLocation shopLocation;

    public DatabaseServer(ConnectionFactory factory) {
        this.factory = factory;
        this.dialect = factory.dialect();
        HikariConfig config = factory.createConfig("admin");
        config.setMaximumPoolSize(3);
        config.setConnectionTimeout(10_000);
        dialect.getDriver().setSocketTimeout(config, ConnectionFactory.ADMIN_SOCKET_TIMEOUT);
        // At a higher level, PostgreSQL fails a contended update of a lease.
        config.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        try {
            this.connections = new ValidatingDataSource(config);
        } catch (HikariPool.PoolInitializationException e) {
            throw new EnvironmentException("cannot connect to " + dialect.getName() + " at " + factory.url(), e);
        }
        this.jdbc = new JdbcTemplate(connections);
        try {
            this.shopLocation = dialect.getMonitor().findShopLocation(jdbc, factory.url());
        } catch (DataAccessException e) {
            connections.close();
            throw factory.createFailure("read the account's privileges", e);
        }
    }

    /** Returns the server's version and durability settings. */
    public Map<String, String> readSettings() {
        try {
            return dialect.getMonitor().readSettings(jdbc);
        } catch (DataAccessException e) {
            throw factory.createFailure("read its settings", e);
        }
    }

    public void createShop(ShopId id, ShopDefinition definition) {
        try {
            runStatements("create a shop's tables", () -> new ShopSchema(getTables(id), definition).createTables(jdbc));
        } catch (EnvironmentException e) {
            String grant = shopLocation.missingGrant();
            throw grant == null ? e : new EnvironmentException(e.getMessage() + ". The account needs:\n  " + grant);
        }
    }

    public Optional<ShopDefinition> findShop(ShopId id) {
        try {
            return jdbc
                    .query(
                            "SELECT definition FROM " + getTables(id).formatShopTable(),
                            (row, _) -> Json.MAPPER.readValue(row.getString(1), ShopDefinition.class))
                    .stream()
                    .findFirst();
        } catch (DataAccessException e) {
            if (e.getCause() instanceof SQLException cause
                    && dialect.classifyError(cause) == ErrorClass.MISSING_TABLE) {
                return Optional.empty();
            }
            throw factory.createFailure("read a shop's definition", e);
        }
    }

    public ShopLeases getLeases(ShopId id) {
        return new ShopLeases(dialect, connections, getTables(id));
    }

    /**
     * Opens a shop's connection pool.
     *
     * @param connectionUrl the address of this server, or of a proxy for it
     * @param configCustomizer may set the pool's name and register HikariCP's metrics
     */
    public JdbcStockAccess openPool(
            ServerUrl connectionUrl, ShopId id, ShopDefinition definition, Consumer<HikariConfig> configCustomizer) {
        return new JdbcStockAccess(dialect, new StockStatements(getTables(id), definition), definition, () -> {
            HikariConfig config = factory.withUrl(dialect.getMonitor().tagSessions(connectionUrl, id))
                    .createOrderConfig(definition.database().isolation(), definition.lock());
            configCustomizer.accept(config);
            return config;
        });
    }

    /** Calls {@code reader} with a consistent snapshot of the shop's tables. */
    public <T> T readSnapshot(ShopId id, ShopDefinition definition, Function<StockSnapshot, T> reader) {
        try (Connection connection = connections.getConnection()) {
            // An audit's queries must read the same snapshot.
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            connection.setAutoCommit(false);
            return reader.apply(new JdbcStockSnapshot(dialect, connection, getTables(id), definition));
        } catch (SQLException | DataAccessException e) {
            throw factory.createFailure("read a shop's tables", e);
        }
    }

    public DeadlockRecorder startDeadlockRecorder(ShopId id) {
        return dialect.getMonitor().startDeadlockRecorder(factory, id);
    }

    public void removeShop(ShopId id) {
        ShopTables tables = getTables(id);
        runStatements(
                "remove the tables of shop " + id,
                () -> jdbc.execute(
                        tables.ownSchema()
                                ? dialect.getSyntax().formatDropSchema(tables.getSchemaName())
                                : "DROP TABLE IF EXISTS " + String.join(", ", tables.listTableNames())));
    }

    @Override
    public void close() {
        connections.close();
    }

    private ShopTables getTables(ShopId id) {
        return new ShopTables(dialect.getSyntax(), id, shopLocation.ownSchema());
    }

    private void runStatements(String purpose, Runnable statements) {
        try {
            statements.run();
        } catch (DataAccessException e) {
            throw factory.createFailure(purpose, e);
        }
    }
}
