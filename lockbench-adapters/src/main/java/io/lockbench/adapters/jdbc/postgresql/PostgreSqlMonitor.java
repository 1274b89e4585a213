package io.lockbench.adapters.jdbc.postgresql;

import io.lockbench.adapters.Json;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.jdbc.ConnectionFactory;
import io.lockbench.adapters.jdbc.DeadlockRecorder;
import io.lockbench.adapters.jdbc.Leftovers;
import io.lockbench.adapters.jdbc.MonitorConnection;
import io.lockbench.adapters.jdbc.PooledConnection;
import io.lockbench.adapters.jdbc.ServerMonitor;
import io.lockbench.adapters.jdbc.SessionScope;
import io.lockbench.adapters.jdbc.ShopLocation;
import io.lockbench.adapters.jdbc.ShopTables;
import io.lockbench.domain.activity.ActivitySampler;
import io.lockbench.domain.activity.Deadlock;
import io.lockbench.domain.activity.OrderCounts;
import io.lockbench.domain.activity.SessionMonitor;
import io.lockbench.domain.workload.order.ShopId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.JsonNode;

/** Reads PostgreSQL's system views. */
final class PostgreSqlMonitor implements ServerMonitor {
    private static final List<String> RECORDED_SETTINGS = List.of(
            "server_version",
            "fsync",
            "synchronous_commit",
            "full_page_writes",
            "wal_level",
            "wal_sync_method",
            "shared_buffers",
            "deadlock_timeout",
            "max_connections");

    @Override
    public Map<String, String> readSettings(JdbcTemplate jdbc) {
        Map<String, String> settings = new LinkedHashMap<>();
        RECORDED_SETTINGS.forEach(name -> settings.put(
                "postgresql." + name.replace("server_", ""),
                jdbc.queryForObject("SELECT current_setting(?)", String.class, name)));
        return settings;
    }

    /** Since version 15, only a database's owner can create tables in {@code public} by default. */
    @Override
    public ShopLocation findShopLocation(JdbcTemplate jdbc, ServerUrl url) {
        return jdbc.queryForObject(
                """
            SELECT (SELECT has_schema_privilege(oid, 'CREATE') FROM pg_namespace WHERE nspname = current_schema()),
                CASE WHEN NOT has_database_privilege(current_database(), 'CREATE')
                    THEN format('GRANT CREATE ON DATABASE %I TO %I;', current_database(), current_user) END""",
                (row, _) ->
                        row.getBoolean(1) ? new ShopLocation(false, null) : new ShopLocation(true, row.getString(2)));
    }

    @Override
    public ServerUrl tagSessions(ServerUrl url, ShopId id) {
        Map<String, String> options = new HashMap<>(url.options());
        options.put("ApplicationName", ShopTables.PREFIX + id);
        return new ServerUrl(url.scheme(), url.host(), url.port(), url.user(), url.password(), url.database(), options);
    }

    /**
     * A role sees its own sessions with no privilege, so a trial's are read with the trial's role. Table names can be
     * resolved only in the target's database.
     */
    @Override
    public SessionMonitor openSessionMonitor(
            ConnectionFactory adminConnections, ServerUrl targetUrl, SessionScope scope) {
        ServerUrl account = scope instanceof SessionScope.Account ? adminConnections.url() : targetUrl;
        Map<String, String> options = new HashMap<>(account.options());
        options.put("ApplicationName", PostgreSqlDriver.APPLICATION_NAME);
        ServerUrl url = new ServerUrl(
                account.scheme(),
                account.host(),
                account.port(),
                account.user(),
                account.password(),
                targetUrl.database(),
                options);
        return new PostgreSqlSessionMonitor(new MonitorConnection(adminConnections.withUrl(url)), targetUrl, scope);
    }

    /** The server reports a deadlock's statements only in its log, so they must be sampled while it lasts. */
    @Override
    public DeadlockRecorder startDeadlockRecorder(ConnectionFactory connections, ShopId id) {
        ActivitySampler sampler = new ActivitySampler(
                openSessionMonitor(connections, connections.url(), new SessionScope.Trial(id)), () -> OrderCounts.NONE);
        return new DeadlockRecorder() {
            @Override
            public Optional<Deadlock> findLatestDeadlock() {
                return sampler.findLatestDeadlock();
            }

            @Override
            public void close() {
                sampler.close();
            }
        };
    }

    /**
     * Skips a table of at most one page. With statistics, the planner would scan it sequentially, and a prepared statement
     * would keep that plan while the storm fills the table.
     */
    @Override
    public void analyzeTables(PooledConnection connection, ShopId id) {
        connection
                .queryColumn("""
            SELECT relation.oid::regclass FROM pg_class relation JOIN pg_namespace schema ON schema.oid = relnamespace
            WHERE relkind IN ('r', 'm') AND pg_get_userbyid(relowner) = current_user AND relpersistence != 't'
                AND nspname !~ '^%s(?!%s)' AND relname !~ '^%s$'
                AND pg_relation_size(relation.oid) > current_setting('block_size')::int""".formatted(ShopTables.PREFIX, id, Leftovers.TABLE_NAME), 1)
                .forEach(table -> connection.executeStatement("ANALYZE " + table));
        // Otherwise the setup's writes could be counted later, as if an order had made them.
        connection.executeStatement("SELECT pg_stat_force_next_flush()");
    }

    /** Returns empty if the plan scans no table: it does not show the statements inside a function. */
    @Override
    public Optional<Long> countExaminedRows(
            ConnectionFactory adminConnections, PooledConnection connection, String query) {
        String plan = connection.queryValue("EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) " + query);
        return streamNodes(Json.MAPPER.readTree(plan).path(0).path("Plan"))
                .filter(node -> node.has("Relation Name"))
                .map(PostgreSqlMonitor::countScannedRows)
                .reduce(Long::sum);
    }

    private static Stream<JsonNode> streamNodes(JsonNode node) {
        return Stream.concat(Stream.of(node), node.path("Plans").valueStream().flatMap(PostgreSqlMonitor::streamNodes));
    }

    /** A plan node's row counts are averages per loop. */
    private static long countScannedRows(JsonNode scan) {
        double rowsPerLoop = Stream.of("Actual Rows", "Rows Removed by Filter", "Rows Removed by Index Recheck")
                .mapToDouble(key -> scan.path(key).asDouble(0))
                .sum();
        return Math.round(rowsPerLoop * scan.path("Actual Loops").asDouble(0));
    }
}
