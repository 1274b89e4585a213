package io.lockbench.adapters.jdbc.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.mysql.cj.jdbc.JdbcConnection;
import com.zaxxer.hikari.HikariConfig;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.jdbc.EncryptionMode;
import io.lockbench.adapters.jdbc.JdbcDriver;
import io.lockbench.adapters.jdbc.PooledConnection;
import io.lockbench.domain.workload.sql.BinaryValue;
import io.lockbench.domain.workload.sql.SqlStatement;
import io.lockbench.domain.workload.sql.TemporalValue;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The properties and behavior of Connector/J. */
final class MySqlDriver implements JdbcDriver {
    @Override
    public void configureConnection(HikariConfig config, ServerUrl url) {
        config.setDriverClassName("com.mysql.cj.jdbc.Driver");
        config.setJdbcUrl("jdbc:mysql://" + url.host() + ":" + url.port() + "/");
        config.addDataSourceProperty("connectTimeout", "5000");
        // Avoid extra round trips, as a tuned service would.
        config.addDataSourceProperty("useLocalSessionState", "true");
        config.addDataSourceProperty("cachePrepStmts", "true");
        config.addDataSourceProperty("useServerPrepStmts", "true");
        // Avoid system calls and locks on every statement.
        config.addDataSourceProperty("useReadAheadInput", "false");
        config.addDataSourceProperty("useUnbufferedInput", "false");
        config.addDataSourceProperty("maintainTimeStats", "false");
        config.addDataSourceProperty("enableQueryTimeouts", "false");
        if (!url.database().isEmpty()) {
            config.addDataSourceProperty("dbname", url.database());
        }
        url.options().forEach(config::addDataSourceProperty);
    }

    @Override
    public void configureForUserSql(HikariConfig config) {
        disableServerPreparation(config);
        // TINYINT(1) and YEAR are numbers.
        config.addDataSourceProperty("tinyInt1isBit", "false");
        config.addDataSourceProperty("yearIsDateType", "false");
        // The server parses a setup script that defines a stored program into statements.
        config.addDataSourceProperty("allowMultiQueries", "true");
    }

    @Override
    public void disableServerPreparation(HikariConfig config) {
        config.addDataSourceProperty("useServerPrepStmts", "false");
    }

    @Override
    public void setSocketTimeout(HikariConfig config, Duration timeout) {
        config.addDataSourceProperty("socketTimeout", String.valueOf(timeout.toMillis()));
    }

    @Override
    public EncryptionMode getEncryptionMode(ServerUrl url) {
        return switch (url.options().getOrDefault("sslMode", "PREFERRED")) {
            case "DISABLED" -> EncryptionMode.DISABLED;
            case "VERIFY_IDENTITY" -> EncryptionMode.VERIFIES_HOSTNAME;
            default -> EncryptionMode.ENABLED;
        };
    }

    @Override
    public String formatPlaintextOptions() {
        return "sslMode=DISABLED";
    }

    @Override
    public int getStreamingFetchSize() {
        return Integer.MIN_VALUE;
    }

    @Override
    public boolean isInTransaction(Connection connection) throws SQLException {
        return connection
                .unwrap(JdbcConnection.class)
                .getSession()
                .getServerSession()
                .inTransactionOnServer();
    }

    @Override
    public boolean isTransactionAborted(Connection connection) {
        return false;
    }

    @Override
    public boolean needsSavepointToRecover() {
        return false;
    }

    @Override
    public void setIsolation(Connection connection, int level) throws SQLException {
        connection.unwrap(Connection.class).setTransactionIsolation(level);
    }

    @Override
    public String createRestoreSql(PooledConnection connection) {
        return "COMMIT; SET autocommit = 1";
    }

    @Override
    public void executeScriptStatement(Statement statement, SqlStatement scriptStatement) throws SQLException {
        statement.execute(scriptStatement.formatSql());
    }

    @Override
    public void bindInteger(PreparedStatement statement, int index, long value, boolean comparedWithColumn)
            throws SQLException {
        statement.setLong(index, value);
    }

    @Override
    public boolean canDeferBegin() {
        return false;
    }

    @Override
    public void selectSchema(Connection connection, String schema) throws SQLException {
        connection.setCatalog(schema);
    }

    @Override
    public @Nullable Object readValue(ResultSet rows, int column) throws SQLException {
        // In the text protocol, which users' statements use, the bytes are the value as the server formats it.
        byte[] bytes = rows.getBytes(column);
        if (bytes == null) {
            return null;
        }
        return switch (rows.getMetaData().getColumnType(column)) {
            case Types.BIT -> rows.getBigDecimal(column);
            case Types.DATE, Types.TIME, Types.TIMESTAMP -> new TemporalValue(new String(bytes, US_ASCII));
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY -> BinaryValue.of(bytes);
            default -> rows.getObject(column);
        };
    }
}
