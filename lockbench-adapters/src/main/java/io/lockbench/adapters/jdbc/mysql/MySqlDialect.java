package io.lockbench.adapters.jdbc.mysql;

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
import java.sql.SQLException;

/** MySQL and MariaDB, through Connector/J. */
public final class MySqlDialect implements SqlDialect {
    /** Raised by MariaDB's snapshot isolation. */
    private static final int RECORD_CHANGED = 1020;

    private static final int DATABASE_ACCESS_DENIED = 1044;
    private static final int UNKNOWN_DATABASE = 1049;
    private static final int UNKNOWN_COLUMN = 1054;
    private static final int DUPLICATE_KEY = 1062;
    private static final int TABLE_ACCESS_DENIED = 1142;
    private static final int NO_SUCH_TABLE = 1146;
    private static final int LOCK_WAIT_TIMEOUT = 1205;
    private static final int DEADLOCK = 1213;
    private static final int ROUTINE_ACCESS_DENIED = 1370;
    private static final int ROW_IS_REFERENCED = 1451;
    private static final int NO_REFERENCED_ROW = 1452;
    private static final int NAMED_LOCK_DEADLOCK = 3058;
    private static final int NOWAIT = 3572;
    private static final int CHECK_VIOLATED = 3819;
    private static final int MARIADB_CONSTRAINT_FAILED = 4025;
    private static final String CONNECTION_SQL_STATE_CLASS = "08";

    private final JdbcDriver driver = new MySqlDriver();
    private final SqlSyntax syntax = new MySqlSyntax();
    private final ServerMonitor monitor = new MySqlMonitor();

    @Override
    public DatabaseEngine getEngine() {
        return DatabaseEngine.MYSQL;
    }

    /** Uses the vendor code, because a lock timeout and a deadlock have the same SQLSTATE. */
    @Override
    public ErrorClass classifyError(SQLException error) {
        return switch (error.getErrorCode()) {
            case DUPLICATE_KEY -> ErrorClass.DUPLICATE_KEY;
            case ROW_IS_REFERENCED, NO_REFERENCED_ROW -> ErrorClass.FOREIGN_KEY_VIOLATION;
            case CHECK_VIOLATED, MARIADB_CONSTRAINT_FAILED -> ErrorClass.CHECK_VIOLATION;
            case LOCK_WAIT_TIMEOUT -> ErrorClass.LOCK_TIMEOUT;
            case NOWAIT -> ErrorClass.LOCK_BUSY;
            case DEADLOCK, NAMED_LOCK_DEADLOCK -> ErrorClass.DEADLOCK;
            case RECORD_CHANGED -> ErrorClass.SERIALIZATION_FAILURE;
            case NO_SUCH_TABLE, UNKNOWN_DATABASE -> ErrorClass.MISSING_TABLE;
            case UNKNOWN_COLUMN -> ErrorClass.MISSING_COLUMN;
            case DATABASE_ACCESS_DENIED, TABLE_ACCESS_DENIED, ROUTINE_ACCESS_DENIED -> ErrorClass.ACCESS_DENIED;
            default ->
                requireNonNullElse(error.getSQLState(), "").startsWith(CONNECTION_SQL_STATE_CLASS)
                        ? ErrorClass.CONNECTION_FAILURE
                        : ErrorClass.OTHER;
        };
    }

    /** An error from the binary log or from replication can follow the commit. */
    @Override
    public boolean isKnownRollback(SQLException error) {
        return false;
    }

    @Override
    public ErrorInfo describeError(SQLException error) {
        return new ErrorInfo(
                error.getErrorCode() == 0 ? "MySQL" : "MySQL error " + error.getErrorCode(),
                EnvironmentException.getRootMessage(error).lines().findFirst().orElse(""));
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
        return new MySqlChecks();
    }

    @Override
    public ServerMonitor getMonitor() {
        return monitor;
    }

    @Override
    public ConfinedAccount createConfinedAccount(ServerUrl adminUrl, ShopId id) {
        return new MySqlAccount(new ConnectionFactory(this, adminUrl), id);
    }

    @Override
    public DatabaseSnapshot createSnapshot(String database) {
        return new MySqlSnapshot(database);
    }

    @Override
    public ExplorationSupport openExplorationSupport(ServerUrl adminUrl, ServerUrl confinedUrl, ShopId id) {
        return new MySqlExploration(new ConnectionFactory(this, adminUrl), confinedUrl, ShopTables.PREFIX + id);
    }

    @Override
    public AccountSessions createAccountSessions(PooledConnection adminConnection, String user) {
        return new MySqlAccountSessions(adminConnection, user);
    }

    @Override
    public Leftovers createLeftovers(ServerUrl adminUrl) {
        return new MySqlLeftovers(new ConnectionFactory(this, adminUrl));
    }
}
