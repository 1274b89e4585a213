package io.lockbench.adapters.jdbc;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.activity.SessionMonitor;
import io.lockbench.domain.workload.order.ShopId;
import java.util.Map;
import java.util.Optional;
import org.springframework.jdbc.core.JdbcTemplate;

/** An engine's system views: its settings, privileges, statistics and lock diagnostics. */
public interface ServerMonitor {
    /** Returns the version and durability settings, by keys such as {@code mysql.version}. */
    Map<String, String> readSettings(JdbcTemplate jdbc);

    /** {@code jdbc} is connected to {@code url}. */
    ShopLocation findShopLocation(JdbcTemplate jdbc, ServerUrl url);

    /** Returns {@code url} with any option that identifies its sessions as those of shop {@code id}. */
    ServerUrl tagSessions(ServerUrl url, ShopId id);

    /**
     * Returns a monitor that connects at its first sample, and only reads.
     *
     * @param targetUrl the account and database of the target, without a proxy
     */
    SessionMonitor openSessionMonitor(ConnectionFactory adminConnections, ServerUrl targetUrl, SessionScope scope);

    /** Records the deadlocks of shop {@code id}, whose sessions have the account of {@code connections}. */
    DeadlockRecorder startDeadlockRecorder(ConnectionFactory connections, ShopId id);

    /** Collects the planner's statistics on the tables that the setup of trial {@code id} has filled. */
    void analyzeTables(PooledConnection connection, ShopId id);

    /**
     * Runs {@code query} in the open read-only transaction of {@code connection}, which it may end. Returns the number
     * of rows that the query examined, if the server reports it.
     */
    Optional<Long> countExaminedRows(ConnectionFactory adminConnections, PooledConnection connection, String query);
}
