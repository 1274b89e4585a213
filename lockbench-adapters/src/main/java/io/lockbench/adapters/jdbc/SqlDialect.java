package io.lockbench.adapters.jdbc;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.sql.ErrorClass;
import java.sql.SQLException;

/** Everything that differs between database engines. Implementations are stateless. */
public interface SqlDialect {
    DatabaseEngine getEngine();

    /** Returns the engine's name, for messages. */
    default String getName() {
        return getEngine().getDisplayName();
    }

    ErrorClass classifyError(SQLException error);

    /** Returns whether a commit that failed with {@code error}, of any class, is certain to have rolled back. */
    boolean isKnownRollback(SQLException error);

    /** Returns one line with the engine's name, its error code and the server's message. */
    ErrorInfo describeError(SQLException error);

    JdbcDriver getDriver();

    SqlSyntax getSyntax();

    CheckSyntax getCheckSyntax();

    ServerMonitor getMonitor();

    /** Creates nothing on the server until {@link ConfinedAccount#openAccount} is called. */
    ConfinedAccount createConfinedAccount(ServerUrl adminUrl, ShopId id);

    Leftovers createLeftovers(ServerUrl adminUrl);

    /** Stores nothing until {@link DatabaseSnapshot#saveTables} is called. */
    DatabaseSnapshot createSnapshot(String database);

    /**
     * Throws {@code InvalidInputException} if the server or the account cannot show lock waits.
     *
     * @param confinedUrl the account of the sandbox with {@code id}
     */
    ExplorationSupport openExplorationSupport(ServerUrl adminUrl, ServerUrl confinedUrl, ShopId id);

    AccountSessions createAccountSessions(PooledConnection adminConnection, String user);

    /** Returns whether a query failed because row-level security would have filtered its rows. */
    default boolean isRowSecurityError(SQLException error) {
        return false;
    }
}
