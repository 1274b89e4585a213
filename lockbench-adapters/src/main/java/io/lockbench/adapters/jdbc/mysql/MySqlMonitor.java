package io.lockbench.adapters.jdbc.mysql;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.jdbc.ConnectionFactory;
import io.lockbench.adapters.jdbc.DeadlockRecorder;
import io.lockbench.adapters.jdbc.MonitorConnection;
import io.lockbench.adapters.jdbc.PooledConnection;
import io.lockbench.adapters.jdbc.ServerMonitor;
import io.lockbench.adapters.jdbc.SessionScope;
import io.lockbench.adapters.jdbc.ShopLocation;
import io.lockbench.domain.activity.SessionMonitor;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.workload.order.ShopId;
import java.sql.ResultSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.jdbc.core.JdbcTemplate;

/** Reads MySQL's SHOW statements and performance schema. */
final class MySqlMonitor implements ServerMonitor {
    private static final List<String> RECORDED_SETTINGS = List.of(
            "version",
            "innodb_flush_log_at_trx_commit",
            "sync_binlog",
            "log_bin",
            "innodb_doublewrite",
            "innodb_flush_method",
            "innodb_buffer_pool_size",
            "innodb_snapshot_isolation",
            "max_connections");

    @Override
    public Map<String, String> readSettings(JdbcTemplate jdbc) {
        Map<String, String> settings = new LinkedHashMap<>();
        jdbc.query("SHOW VARIABLES WHERE Variable_name IN ('" + String.join("', '", RECORDED_SETTINGS) + "')", row -> {
            settings.put("mysql." + row.getString(1), row.getString(2));
        });
        return settings;
    }

    @Override
    public ShopLocation findShopLocation(JdbcTemplate jdbc, ServerUrl url) {
        return new ShopLocation(url.database().isEmpty(), null);
    }

    /** A deadlock report identifies its shop by the names of the tables. */
    @Override
    public ServerUrl tagSessions(ServerUrl url, ShopId id) {
        return url;
    }

    /** The target's account may lack the privileges to read the performance schema. */
    @Override
    public SessionMonitor openSessionMonitor(
            ConnectionFactory adminConnections, ServerUrl targetUrl, SessionScope scope) {
        return new MySqlSessionMonitor(new MonitorConnection(adminConnections), MySqlTarget.of(targetUrl, scope));
    }

    /** InnoDB keeps the latest deadlock, so nothing is sampled. */
    @Override
    public DeadlockRecorder startDeadlockRecorder(ConnectionFactory connections, ShopId id) {
        MySqlTarget target = MySqlTarget.of(connections.url(), new SessionScope.Trial(id));
        return () -> {
            try (MonitorConnection connection = new MonitorConnection(connections)) {
                return InnoDbStatus.readStatus(connection)
                        .flatMap(status -> MySqlDeadlocks.parseDeadlock(status.getDeadlockReport(), target));
            }
        };
    }

    @Override
    public void analyzeTables(PooledConnection connection, ShopId id) {
        // InnoDB recalculates its statistics within seconds, and samples the indexes when it plans a query.
    }

    @Override
    public Optional<Long> countExaminedRows(
            ConnectionFactory adminConnections, PooledConnection connection, String query) {
        long sessionId = Long.parseLong(connection.queryValue("SELECT CONNECTION_ID()"));
        connection.executeQuery(query, ResultSet::next);
        // The server records a statement after responding, but before it executes the next statement.
        connection.executeStatement("ROLLBACK");
        return adminConnections.callOnNewConnection(
                "read its status", adminConnection -> findExaminedRowCount(adminConnection, sessionId));
    }

    private static Optional<Long> findExaminedRowCount(PooledConnection connection, long sessionId) {
        try {
            return connection.executeQuery(
                    "SELECT rows_examined FROM performance_schema.events_statements_history"
                            + " WHERE thread_id = PS_THREAD_ID(?) AND event_name = 'statement/sql/select'"
                            + " ORDER BY event_id DESC LIMIT 1",
                    rows -> rows.next() ? Optional.of(rows.getLong(1)) : Optional.<Long>empty(),
                    sessionId);
        } catch (AttemptFailedException accessDenied) {
            return Optional.empty();
        }
    }
}
