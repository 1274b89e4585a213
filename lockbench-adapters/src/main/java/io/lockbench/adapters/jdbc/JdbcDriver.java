package io.lockbench.adapters.jdbc;

import com.zaxxer.hikari.HikariConfig;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.workload.sql.SqlStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The properties and non-portable behavior of an engine's JDBC driver. */
public interface JdbcDriver {
    /** Sets the driver class, the JDBC URL, the default properties, and then the options of {@code url}. */
    void configureConnection(HikariConfig config, ServerUrl url);

    /** Sets the properties that user-supplied SQL requires, overriding the URL's options. */
    void configureForUserSql(HikariConfig config);

    /** Makes the driver write parameters into the text as literals, so that the server caches no statement. */
    void disableServerPreparation(HikariConfig config);

    void setSocketTimeout(HikariConfig config, Duration timeout);

    EncryptionMode getEncryptionMode(ServerUrl url);

    /** Returns the URL options that select {@link EncryptionMode#DISABLED}, for error messages. */
    String formatPlaintextOptions();

    /** Returns the fetch size with which a result is streamed instead of buffered. */
    int getStreamingFetchSize();

    /** Returns the transaction state in the server's last response, with no round trip. */
    boolean isInTransaction(Connection connection) throws SQLException;

    /** Returns whether an error has aborted the open transaction, so that a COMMIT would roll back without an error. */
    boolean isTransactionAborted(Connection connection) throws SQLException;

    /** Returns whether any error aborts the transaction, unless the statement ran inside a savepoint. */
    boolean needsSavepointToRecover();

    /** Sets the session's level, a {@link Connection} constant, with no round trip if this method has already set it. */
    void setIsolation(Connection connection, int level) throws SQLException;

    /** Returns SQL that, after a setup script, commits any open transaction and restores the session's current settings. */
    String createRestoreSql(PooledConnection connection);

    /** Executes a statement of a script on {@code statement}, and sends any rows that the script has for it. */
    void executeScriptStatement(Statement statement, SqlStatement scriptStatement) throws SQLException;

    /** Binds an integer of a user's statement. {@code comparedWithColumn} means that a column determines its type. */
    void bindInteger(PreparedStatement statement, int index, long value, boolean comparedWithColumn)
            throws SQLException;

    /** Returns whether, with autocommit off, the driver sends BEGIN together with a transaction's first statement. */
    boolean canDeferBegin();

    /** Sets the schema of unqualified table names, with no round trip if {@code schema} is already selected. */
    void selectSchema(Connection connection, String schema) throws SQLException;

    /** Returns a column of a user's query as one of the types that {@code SqlValues} compares. */
    @Nullable
    Object readValue(ResultSet rows, int column) throws SQLException;
}
