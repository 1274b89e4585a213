package io.lockbench.adapters.jdbc;

import io.lockbench.adapters.Json;
import io.lockbench.domain.EnvironmentException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import javax.sql.DataSource;
import tools.jackson.core.type.TypeReference;

/**
 * Records which instances have a shop open, so that its data is removed only after the last has closed it. The leases
 * are one JSON column in the shop's own row, which needs no DELETE privilege and makes each change atomic. It maps an
 * instance's id to an expiry time on the server's clock, is NULL for a shop that a run owns, and stays empty once the
 * last lease has ended.
 */
public final class ShopLeases {
    private static final TypeReference<Map<String, Long>> EXPIRY_SECONDS_BY_INSTANCE = new TypeReference<>() {};

    /** The state of a shop after an operation. */
    public enum State {
        /** A run created the shop and will remove it. */
        UNLEASED,
        /** At least one instance holds a lease. */
        LEASED,
        /** The shop is removed, or is due for removal. No lease can be acquired. */
        ENDED
    }

    private final SqlDialect dialect;
    private final DataSource connections;
    private final ShopTables tables;

    ShopLeases(SqlDialect dialect, DataSource connections, ShopTables tables) {
        this.dialect = dialect;
        this.connections = connections;
        this.tables = tables;
    }

    /** Creates a new shop's first lease, which expires after twice {@code duration}, as in {@link #renewLease}. */
    public void createLease(String instanceId, Duration duration) {
        SqlSyntax syntax = dialect.getSyntax();
        String sql = "UPDATE " + tables.formatShopTable() + " SET leases = "
                + syntax.formatJsonObject("?", syntax.formatEpochSeconds() + " + ?");
        try (Connection connection = connections.getConnection();
                PreparedStatement update = connection.prepareStatement(sql)) {
            update.setString(1, instanceId);
            update.setLong(2, 2 * duration.toSeconds());
            update.executeUpdate();
        } catch (SQLException e) {
            throw createFailure(e);
        }
    }

    /** Acquires or renews a lease. If less than {@code duration} remains, extends it to twice {@code duration}. */
    public State renewLease(String instanceId, Duration duration) {
        return updateLeases((leases, nowSeconds) -> {
            if (leases.getOrDefault(instanceId, 0L) < nowSeconds + duration.toSeconds()) {
                leases.put(instanceId, nowSeconds + 2 * duration.toSeconds());
            }
        });
    }

    /** Removes the instance's lease, if any, and all that have expired. */
    public State releaseLease(String instanceId) {
        return updateLeases((leases, nowSeconds) -> {
            leases.remove(instanceId);
            leases.values().removeIf(expirySeconds -> expirySeconds < nowSeconds);
        });
    }

    private State updateLeases(BiConsumer<Map<String, Long>, Long> change) {
        String sql = "SELECT leases, " + dialect.getSyntax().formatEpochSeconds() + " FROM " + tables.formatShopTable()
                + " FOR UPDATE";
        // HikariCP rolls back a transaction that is left open.
        try (Connection connection = connections.getConnection();
                PreparedStatement select = connection.prepareStatement(sql)) {
            connection.setAutoCommit(false);
            try (ResultSet row = select.executeQuery()) {
                if (!row.next() || row.getString(1) == null) {
                    return State.UNLEASED;
                }
                Map<String, Long> stored = Json.MAPPER.readValue(row.getString(1), EXPIRY_SECONDS_BY_INSTANCE);
                if (stored.isEmpty()) {
                    return State.ENDED;
                }
                Map<String, Long> leases = new HashMap<>(stored);
                change.accept(leases, row.getLong(2));
                if (!leases.equals(stored)) {
                    commitLeases(connection, leases);
                }
                return leases.isEmpty() ? State.ENDED : State.LEASED;
            }
        } catch (SQLException e) {
            return switch (dialect.classifyError(e)) {
                case MISSING_TABLE -> State.ENDED;
                // An instance of an earlier version created the shop, and is responsible for removing it.
                case MISSING_COLUMN -> State.UNLEASED;
                default -> throw createFailure(e);
            };
        }
    }

    private void commitLeases(Connection connection, Map<String, Long> leases) throws SQLException {
        try (PreparedStatement update =
                connection.prepareStatement("UPDATE " + tables.formatShopTable() + " SET leases = ?")) {
            update.setString(1, Json.MAPPER.writeValueAsString(leases));
            update.executeUpdate();
        }
        connection.commit();
    }

    private EnvironmentException createFailure(SQLException cause) {
        return new EnvironmentException(
                dialect.getName() + " could not update the leases of shop " + tables.id(), cause);
    }
}
