package io.lockbench.adapters.jdbc.postgresql;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.jdbc.ConnectionFactory;
import io.lockbench.adapters.jdbc.ExplorationSupport;
import io.lockbench.adapters.jdbc.MonitorConnection;
import io.lockbench.adapters.jdbc.PooledConnection;
import io.lockbench.adapters.jdbc.SandboxTable;
import io.lockbench.adapters.jdbc.SqlSyntax;
import io.lockbench.adapters.jdbc.TableRestorer;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.postgresql.core.BaseConnection;
import org.postgresql.jdbc.PreferQueryMode;

/** Reads lock waits with {@code pg_blocking_pids}, which needs no privilege. */
final class PostgreSqlExploration implements ExplorationSupport {
    private static final String WAITS_QUERY = """
            SELECT pid, unnest(pg_blocking_pids(pid) || pg_safe_snapshot_blocking_pids(pid))
            FROM unnest(string_to_array(?, ',')::int[]) AS pid""";

    /** The flush makes the session's writes visible to {@link PostgreSqlRestorer} before it responds. */
    private static final String RESET_SESSION = """
            RESET ALL; DISCARD TEMP; DISCARD SEQUENCES; CLOSE ALL; UNLISTEN *;
            SELECT pg_advisory_unlock_all(), pg_stat_force_next_flush()""";

    private final MonitorConnection monitor;
    private final String sandboxName;
    private final Duration deadlockTimeout;
    private final boolean hasParameterPrivileges;

    PostgreSqlExploration(ConnectionFactory adminConnections, ServerUrl confinedUrl, String sandboxName) {
        this.monitor = new MonitorConnection(adminConnections);
        this.sandboxName = sandboxName;
        this.deadlockTimeout = monitor.queryRows(
                        "SELECT setting::int FROM pg_settings WHERE name = 'deadlock_timeout'",
                        (row, _) -> Duration.ofMillis(row.getLong(1)))
                .getFirst();
        this.hasParameterPrivileges = confinedUrl.user().equals(sandboxName) && grantParameters(adminConnections);
    }

    /** Both affect only the role's own sessions. Returns false if the account is not a superuser. */
    private boolean grantParameters(ConnectionFactory adminConnections) {
        return monitor.queryRows("SHOW is_superuser", (row, _) -> row.getString(1))
                        .contains("on")
                && adminConnections.callOnNewConnection("grant parameters to " + sandboxName, connection -> {
                    PostgreSqlLeftovers.changeParameterPrivileges(
                            connection,
                            "GRANT SET ON PARAMETER deadlock_timeout, session_replication_role TO " + sandboxName);
                    return true;
                });
    }

    @Override
    public Map<String, String> getPlanCacheProperties() {
        return Map.of("preferQueryMode", "extendedForPrepared", "prepareThreshold", "1", "binaryTransfer", "false");
    }

    @Override
    public long readSessionId(PooledConnection connection) {
        return connection.unwrapConnection(BaseConnection.class).getBackendPID();
    }

    @Override
    public Map<Long, List<Long>> findLockWaits(Collection<Long> sessionIds) {
        return monitor
                .queryRows(
                        WAITS_QUERY,
                        (row, _) -> Map.entry(row.getLong(1), row.getLong(2)),
                        StringUtils.join(sessionIds, ','))
                .stream()
                .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())));
    }

    @Override
    public Duration getDeadlockTimeout() {
        return deadlockTimeout;
    }

    @Override
    public Optional<String> formatSetDeadlockTimeout(Duration timeout) {
        return hasParameterPrivileges ? Optional.of("SET deadlock_timeout = " + timeout.toMillis()) : Optional.empty();
    }

    @Override
    public Runnable createSessionReset(PooledConnection connection) {
        String sql = Stream.concat(
                        Stream.of(RESET_SESSION),
                        connection.queryColumn(PostgreSqlDriver.RESTORE_SETTINGS_QUERY, 1).stream()
                                .map(query -> query.substring("SELECT ".length())))
                .collect(joining(", "));
        // Otherwise every prepared statement is the driver's.
        boolean isSimple =
                connection.unwrapConnection(BaseConnection.class).getPreferQueryMode() == PreferQueryMode.SIMPLE;
        return () -> connection.executeStatement(isSimple ? "DEALLOCATE ALL; " + sql : sql);
    }

    /** Returns a condition on {@code nspname}. A database of the sandbox's own has no other schemas. */
    private String formatSchemaFilter() {
        return "nspname !~ '^pg_' AND nspname <> 'information_schema' AND (current_database() = '%1$s' OR starts_with(nspname, '%1$s'))"
                .formatted(sandboxName);
    }

    @Override
    public List<String> listSchemas(PooledConnection connection) {
        return connection.queryColumn("SELECT nspname FROM pg_namespace WHERE " + formatSchemaFilter(), 1);
    }

    private String formatRelations() {
        return "(SELECT c.*, nspname, format('%%I.%%I', nspname, relname) AS name FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE %s) AS c"
                .formatted(formatSchemaFilter());
    }

    @Override
    public List<SandboxTable> listTables(PooledConnection connection) {
        SqlSyntax syntax = connection.getDialect().getSyntax();
        return connection.queryRows("""
                SELECT CASE WHEN nspname IN ('public', '%1$s') THEN relname::text ELSE nspname || '.' || relname END, name,
                  ARRAY(SELECT attname::text FROM pg_attribute
                        WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum)
                FROM %2$s WHERE relkind = 'r' AND NOT starts_with(nspname, '%1$s_') ORDER BY c.oid""".formatted(sandboxName, formatRelations()), (row, _) -> {
            List<String> columns = List.of((String[]) row.getArray(3).getArray());
            return new SandboxTable(
                    row.getString(1),
                    row.getString(2),
                    columns,
                    columns.stream().map(syntax::quoteIdentifier).collect(joining(", ")));
        });
    }

    /** The replica role disables ordinary triggers and foreign keys, but nothing else in this query. */
    @Override
    public Optional<TableRestorer> createRestorer(
            PooledConnection connection, List<SandboxTable> tables, boolean keepsIdBlocks) {
        boolean canRestore = connection
                .queryColumn("""
                SELECT name FROM %s WHERE relkind IN ('r', 'p') AND (relhasrules OR relforcerowsecurity
                  OR relkind = 'r' AND relhassubclass OR relhastriggers AND (%s OR relkind = 'p' OR relispartition)
                  OR EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND tgenabled IN ('A', 'R')))
                UNION ALL SELECT '' WHERE NOT (current_setting('track_counts')::bool AND has_database_privilege(current_database(), 'TEMP'))""".formatted(formatRelations(), !hasParameterPrivileges), 1)
                .isEmpty();
        if (!canRestore) {
            return Optional.empty();
        }
        if (hasParameterPrivileges) {
            connection.executeStatement("SET session_replication_role = replica");
        }
        return Optional.of(new PostgreSqlRestorer(connection, tables, listSequences(connection, keepsIdBlocks)));
    }

    private List<String> listSequences(PooledConnection connection, boolean omitsIdBlocks) {
        return connection.queryColumn(
                "SELECT name FROM %s JOIN pg_sequence ON seqrelid = c.oid WHERE NOT %s OR abs(seqincrement) = 1 AND seqcache = 1"
                        .formatted(formatRelations(), omitsIdBlocks),
                1);
    }

    @Override
    public long findSessionId(long connectionId) {
        return connectionId;
    }

    /** A session reports its write counters up to ten seconds late, unless it is told to flush them. */
    @Override
    public boolean hidesIndirectWrites(PooledConnection connection) {
        return !connection
                .queryColumn("""
SELECT name FROM %1$s WHERE relkind IN ('v', 'p') OR EXISTS (SELECT FROM pg_constraint
  WHERE conrelid = c.oid AND contype = 'f' AND (confdeltype NOT IN ('a', 'r') OR confupdtype NOT IN ('a', 'r')))
UNION ALL SELECT proname FROM pg_proc JOIN pg_namespace n ON n.oid = pronamespace
WHERE %2$s AND prolang NOT IN (SELECT oid FROM pg_language WHERE lanname IN ('c', 'internal'))""".formatted(formatRelations(), formatSchemaFilter()), 1)
                .isEmpty();
    }

    @Override
    public void advanceIdGenerators(PooledConnection connection, int minCount) {
        connection.executeStatement(
                "SELECT nextval(oid) FROM (SELECT c.oid, row_number() OVER (ORDER BY relname) AS number FROM %s WHERE relkind = 'S') AS sequences, generate_series(2, %s + number)"
                        .formatted(formatRelations(), minCount));
    }

    @Override
    public void close() {
        monitor.close();
    }
}
