package io.lockbench.adapters.jdbc.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariConfig;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.jdbc.EncryptionMode;
import io.lockbench.adapters.jdbc.JdbcDriver;
import io.lockbench.adapters.jdbc.PooledConnection;
import io.lockbench.domain.workload.sql.SqlStatement;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** The properties and behavior of pgjdbc. */
final class PostgreSqlDriver implements JdbcDriver {
    static final String APPLICATION_NAME = "LockBench";

    static final String RESTORE_SETTINGS_QUERY =
            "SELECT format('SELECT set_config(%L, %L, false)', name, current_setting(name)) FROM pg_settings WHERE source = 'session' AND name NOT IN ('transaction_isolation', 'transaction_read_only', 'transaction_deferrable')";

    // pgjdbc sends a statement for every call of these setters. The keys are physical connections.
    private static final Map<Connection, String> SCHEMAS = Collections.synchronizedMap(new WeakHashMap<>());
    private static final Map<Connection, Integer> ISOLATION_LEVELS = Collections.synchronizedMap(new WeakHashMap<>());

    @Override
    public void configureConnection(HikariConfig config, ServerUrl url) {
        config.setDriverClassName("org.postgresql.Driver");
        config.setJdbcUrl(
                "jdbc:postgresql://" + url.host() + ":" + url.port() + "/" + URLEncoder.encode(url.database(), UTF_8));
        config.addDataSourceProperty("connectTimeout", "5");
        config.addDataSourceProperty("ApplicationName", APPLICATION_NAME);
        // A statement with no parameters then takes one message instead of five.
        config.addDataSourceProperty("preferQueryMode", "extendedForPrepared");
        config.addDataSourceProperty("prepareThreshold", "1");
        url.options().forEach(config::addDataSourceProperty);
    }

    @Override
    public void configureForUserSql(HikariConfig config) {
        // The server then infers a string's type, such as uuid or jsonb, as it does for a literal.
        config.addDataSourceProperty("stringtype", "unspecified");
        // Results of a statement that the server has not cached are in the text format.
        config.addDataSourceProperty("prepareThreshold", "0");
    }

    /** Unlike an untyped parameter, a literal is also valid in {@code :name IS NULL} and {@code concat(:name)}. */
    @Override
    public void disableServerPreparation(HikariConfig config) {
        config.addDataSourceProperty("preferQueryMode", "simple");
    }

    @Override
    public EncryptionMode getEncryptionMode(ServerUrl url) {
        Map<String, String> options = url.options();

        boolean requestsGssEncryption =
                Set.of("prefer", "require").contains(options.getOrDefault("gssEncMode", "allow"));
        return switch (options.getOrDefault("sslmode", "prefer")) {
            case "disable" -> requestsGssEncryption ? EncryptionMode.ENABLED : EncryptionMode.DISABLED;
            case "verify-full" -> EncryptionMode.VERIFIES_HOSTNAME;
            default -> EncryptionMode.ENABLED;
        };
    }

    @Override
    public String formatPlaintextOptions() {
        return "sslmode=disable and no GSS encryption";
    }

    @Override
    public void setSocketTimeout(HikariConfig config, Duration timeout) {
        config.addDataSourceProperty("socketTimeout", String.valueOf(timeout.toSeconds()));
    }

    @Override
    public int getStreamingFetchSize() {
        return 10_000;
    }

    @Override
    public boolean isInTransaction(Connection connection) throws SQLException {
        return getState(connection) != TransactionState.IDLE;
    }

    @Override
    public boolean isTransactionAborted(Connection connection) throws SQLException {
        return getState(connection) == TransactionState.FAILED;
    }

    private static TransactionState getState(Connection connection) throws SQLException {
        return connection.unwrap(BaseConnection.class).getTransactionState();
    }

    @Override
    public boolean needsSavepointToRecover() {
        return true;
    }

    @Override
    public void setIsolation(Connection connection, int level) throws SQLException {
        Connection physical = connection.unwrap(BaseConnection.class);
        if (!Objects.equals(ISOLATION_LEVELS.get(physical), level)) {
            physical.setTransactionIsolation(level);
            ISOLATION_LEVELS.put(physical, level);
        }
    }

    /** RESET ALL also discards the pool's lock timeout and isolation level, so they are set again. */
    @Override
    public String createRestoreSql(PooledConnection connection) {
        return "COMMIT; RESET ALL; DISCARD TEMP; SELECT pg_advisory_unlock_all(); "
                + String.join("; ", connection.queryColumn(RESTORE_SETTINGS_QUERY, 1));
    }

    @Override
    public void executeScriptStatement(Statement statement, SqlStatement scriptStatement) throws SQLException {
        Optional<String> rows = scriptStatement.findCopyData();
        if (rows.isEmpty()) {
            statement.execute(scriptStatement.formatSql());
            return;
        }
        try {
            statement
                    .getConnection()
                    .unwrap(BaseConnection.class)
                    .getCopyAPI()
                    .copyIn(
                            scriptStatement.formatSql(),
                            new ByteArrayInputStream(rows.get().getBytes(UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * An integer has the type of its literal, so that it can be a function's {@code int} argument. Next to a column it is
     * untyped, because a text or boolean column cannot be compared with an integer.
     */
    @Override
    public void bindInteger(PreparedStatement statement, int index, long value, boolean comparedWithColumn)
            throws SQLException {
        if (comparedWithColumn) {
            statement.setString(index, String.valueOf(value));
        } else if (value == (int) value) {
            statement.setInt(index, (int) value);
        } else {
            statement.setLong(index, value);
        }
    }

    @Override
    public boolean canDeferBegin() {
        return true;
    }

    @Override
    public void selectSchema(Connection connection, String schema) throws SQLException {
        Connection physical = connection.unwrap(BaseConnection.class);
        if (!schema.equals(SCHEMAS.get(physical))) {
            physical.setSchema(schema);
            SCHEMAS.put(physical, schema);
        }
    }

    @Override
    public @Nullable Object readValue(ResultSet rows, int column) throws SQLException {
        return PostgreSqlValues.readValue(rows, column);
    }
}
