package io.lockbench.adapters.jdbc.postgresql;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.jdbc.AccountSessions;
import io.lockbench.adapters.jdbc.CheckSyntax;
import io.lockbench.adapters.jdbc.ConfinedAccount;
import io.lockbench.adapters.jdbc.ConnectionFactory;
import io.lockbench.adapters.jdbc.DatabaseSnapshot;
import io.lockbench.adapters.jdbc.ExplorationSupport;
import io.lockbench.adapters.jdbc.JdbcDriver;
import io.lockbench.adapters.jdbc.Leftovers;
import io.lockbench.adapters.jdbc.PooledConnection;
import io.lockbench.adapters.jdbc.ServerMonitor;
import io.lockbench.adapters.jdbc.ShopTables;
import io.lockbench.adapters.jdbc.SqlDialect;
import io.lockbench.adapters.jdbc.SqlSyntax;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.sql.ErrorClass;
import java.io.EOFException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;
import org.springframework.core.NestedExceptionUtils;

/** PostgreSQL, through pgjdbc. */
public final class PostgreSqlDialect implements SqlDialect {
    private static final String ROW_SECURITY_ADVICE =
            ". An audit must read every row, so connect as a role that has BYPASSRLS";

    private final JdbcDriver driver = new PostgreSqlDriver();
    private final SqlSyntax syntax = new PostgreSqlSyntax();
    private final ServerMonitor monitor = new PostgreSqlMonitor();

    @Override
    public DatabaseEngine getEngine() {
        return DatabaseEngine.POSTGRESQL;
    }

    @Override
    public ErrorClass classifyError(SQLException error) {
        if (endsSession(error)) {
            return ErrorClass.CONNECTION_FAILURE;
        }
        return switch (requireNonNullElse(error.getSQLState(), "")) {
            case "23505" -> ErrorClass.DUPLICATE_KEY;
            case "23503", "23001" -> ErrorClass.FOREIGN_KEY_VIOLATION;
            case "23514" -> ErrorClass.CHECK_VIOLATION;
            case "23P01" -> ErrorClass.EXCLUSION_VIOLATION;
            case "55P03" -> isRaisedByTimer(error) ? ErrorClass.LOCK_TIMEOUT : ErrorClass.LOCK_BUSY;
            case "40P01" -> ErrorClass.DEADLOCK;
            case "40001" -> ErrorClass.SERIALIZATION_FAILURE;
            case "42P01", "3F000" -> ErrorClass.MISSING_TABLE;
            case "42703" -> ErrorClass.MISSING_COLUMN;
            case "42501" -> ErrorClass.ACCESS_DENIED;
            case "57014" -> ErrorClass.CANCELLED;
            default -> ErrorClass.OTHER;
        };
    }

    /** 57P is the server ending the session. After any other fatal error, the driver chains the I/O error. */
    private static boolean endsSession(SQLException error) {
        return Stream.iterate(error, Objects::nonNull, SQLException::getNextException)
                .map(chained -> requireNonNullElse(chained.getSQLState(), ""))
                .anyMatch(sqlState -> sqlState.startsWith("08") || sqlState.startsWith("57P"));
    }

    /** An error after the commit record is written is a PANIC, which ends the session. */
    @Override
    public boolean isKnownRollback(SQLException error) {
        return findServerError(error).isPresent() && !endsSession(error);
    }

    /** {@code NOWAIT} and {@code lock_timeout} share a SQLSTATE, and their messages depend on the server's locale. */
    private static boolean isRaisedByTimer(SQLException error) {
        return findServerError(error)
                .filter(message -> "ProcessInterrupts".equals(message.getRoutine()))
                .isPresent();
    }

    @Override
    public boolean isRowSecurityError(SQLException error) {
        return findServerError(error)
                .filter(message -> "check_enable_rls".equals(message.getRoutine()))
                .isPresent();
    }

    static Optional<ServerErrorMessage> findServerError(SQLException error) {
        return error instanceof PSQLException driverError
                ? Optional.ofNullable(driverError.getServerErrorMessage())
                : Optional.empty();
    }

    @Override
    public ErrorInfo describeError(SQLException error) {
        return findServerError(error)
                .map(message -> new ErrorInfo(
                        "PostgreSQL error " + error.getSQLState(),
                        String.valueOf(message.getMessage()).lines().findFirst().orElse("")
                                + (isRowSecurityError(error) ? ROW_SECURITY_ADVICE : "")))
                .orElseGet(() -> new ErrorInfo("PostgreSQL", describeDriverError(error)));
    }

    private static String describeDriverError(SQLException error) {
        // The driver's EOFException has no message.
        return NestedExceptionUtils.getMostSpecificCause(error) instanceof EOFException
                ? "the connection was closed before the server responded"
                : EnvironmentException.getRootMessage(error).lines().findFirst().orElse("");
    }

    @Override
    public JdbcDriver getDriver() {
        return driver;
    }

    @Override
    public SqlSyntax getSyntax() {
        return syntax;
    }

    @Override
    public CheckSyntax getCheckSyntax() {
        return new PostgreSqlChecks();
    }

    @Override
    public ServerMonitor getMonitor() {
        return monitor;
    }

    @Override
    public ConfinedAccount createConfinedAccount(ServerUrl adminUrl, ShopId id) {
        return new PostgreSqlAccount(new ConnectionFactory(this, adminUrl), id);
    }

    @Override
    public DatabaseSnapshot createSnapshot(String database) {
        return new PostgreSqlSnapshot();
    }

    @Override
    public ExplorationSupport openExplorationSupport(ServerUrl adminUrl, ServerUrl confinedUrl, ShopId id) {
        return new PostgreSqlExploration(new ConnectionFactory(this, adminUrl), confinedUrl, ShopTables.PREFIX + id);
    }

    @Override
    public AccountSessions createAccountSessions(PooledConnection adminConnection, String user) {
        return new PostgreSqlAccountSessions(adminConnection, user);
    }

    @Override
    public Leftovers createLeftovers(ServerUrl adminUrl) {
        return new PostgreSqlLeftovers(new ConnectionFactory(this, adminUrl));
    }
}
