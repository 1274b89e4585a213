package io.lockbench.adapters.jdbc.mysql;

import static java.util.stream.Collectors.toMap;

import com.mysql.cj.NativeSession;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.JdbcConnection;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.jdbc.ConnectionFactory;
import io.lockbench.adapters.jdbc.ExplorationSupport;
import io.lockbench.adapters.jdbc.MonitorConnection;
import io.lockbench.adapters.jdbc.PooledConnection;
import io.lockbench.adapters.jdbc.SandboxTable;
import io.lockbench.adapters.jdbc.TableRestorer;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.InvalidInputException;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Reads lock waits from the performance schema of MySQL 8 or later. A session's id is its thread id there. */
final class MySqlExploration implements ExplorationSupport {
    private static final String SETTINGS_QUERY = """
            SELECT CONCAT('SET character_set_client = ', QUOTE(@@character_set_client),
              ', collation_connection = ', QUOTE(@@collation_connection), ', character_set_results = ', QUOTE(@@character_set_results),
              ', sql_mode = ', QUOTE(@@sql_mode), ', time_zone = ', QUOTE(@@time_zone), ', autocommit = 1',
              ', SESSION transaction_isolation = ', QUOTE(@@transaction_isolation),
              ', innodb_lock_wait_timeout = ', @@innodb_lock_wait_timeout, ', lock_wait_timeout = ', @@lock_wait_timeout)""";

    private final MonitorConnection monitor;
    private final RowLockWaits rowLocks;
    private final String schema;

    MySqlExploration(ConnectionFactory adminConnections, ServerUrl confinedUrl, String schema) {
        this.monitor = new MonitorConnection(adminConnections);
        this.rowLocks = new RowLockWaits(monitor, TransactionOwners.Verification.ALWAYS);
        this.schema = schema;
        try {
            adminConnections
                    .withUrl(confinedUrl)
                    .runOnNewConnection(
                            "check that it shows lock waits",
                            connection -> checkVisibility(connection, adminConnections.url()));
        } catch (RuntimeException e) {
            monitor.close();
            throw e;
        }
    }

    /** Takes a lock, and looks for it, since the performance schema can be off for the server, an instrument or an account. */
    private void checkVisibility(PooledConnection connection, ServerUrl adminUrl) {
        if (MySqlAccountSessions.isMariaDb(connection)) {
            throw new InvalidInputException(
                    "explore must see which statement waits for a lock, and MariaDB has no view that shows it as it happens. Use MySQL 8 or later, or PostgreSQL");
        }
        boolean isEnabled =
                connection.queryColumn("SELECT @@performance_schema", 1).contains("1");
        connection.executeStatement("DO GET_LOCK('%s', 0)".formatted(schema));
        if (!isEnabled
                || rowLocks.readWaits().isEmpty()
                || MetadataLocks.readLocks(monitor)
                        .filter(locks -> locks.holdsNamedLock(readSessionId(connection)))
                        .isEmpty()) {
            throw new InvalidInputException("""
                    explore must see which statement waits for a lock, but the account %1$s at %2$s cannot. \
                    The server needs performance_schema with the instrument wait/lock/metadata/sql/mdl, and the account needs:
                      GRANT PROCESS ON *.* TO '%1$s'@'HOST';
                      GRANT SELECT ON performance_schema.* TO '%1$s'@'HOST';
                    Or omit the MySQL URL, to use a private server.""".formatted(adminUrl.user(), adminUrl));
        }
    }

    @Override
    public Map<String, String> getPlanCacheProperties() {
        return Map.of();
    }

    @Override
    public long readSessionId(PooledConnection connection) {
        return Long.parseLong(connection.queryValue("SELECT PS_CURRENT_THREAD_ID()"));
    }

    @Override
    public long findSessionId(long connectionId) {
        return monitor.queryRows("SELECT PS_THREAD_ID(?)", (row, _) -> row.getLong(1), connectionId)
                .getFirst();
    }

    @Override
    public boolean hidesIndirectWrites(PooledConnection connection) {
        return false;
    }

    /** A request that has been granted stays PENDING until its thread wakes, but then has no blockers. */
    @Override
    public Map<Long, List<Long>> findLockWaits(Collection<Long> sessionIds) {
        return Stream.concat(
                        rowLocks.readWaits().orElseThrow().values().stream().map(RowLockWaits.Wait::request),
                        MetadataLocks.readLocks(monitor).orElseThrow().getRequests().values().stream())
                .filter(request -> sessionIds.contains(request.threadId()))
                .collect(toMap(PendingLock::threadId, PendingLock::blockerThreadIds, (_, later) -> later));
    }

    @Override
    public Duration getDeadlockTimeout() {
        return Duration.ZERO;
    }

    @Override
    public Optional<String> formatSetDeadlockTimeout(Duration timeout) {
        return Optional.empty();
    }

    @Override
    public Runnable createSessionReset(PooledConnection connection) {
        String settings = connection.queryValue(SETTINGS_QUERY) + "; "
                + connection.getDialect().getSyntax().formatUseSchema(schema);
        NativeSession session = (NativeSession)
                connection.unwrapConnection(JdbcConnection.class).getSession();
        return () -> {
            try {
                session.resetSessionState();
            } catch (CJException e) {
                throw new EnvironmentException("MySQL could not reset an actor's session", e);
            }
            connection.executeStatement(settings);
        };
    }

    @Override
    public List<String> listSchemas(PooledConnection connection) {
        return connection.queryColumn("SHOW SCHEMAS", 1).stream()
                .filter(name -> name.startsWith(schema))
                .toList();
    }

    @Override
    public List<SandboxTable> listTables(PooledConnection connection) {
        String prefix = connection.getDialect().getSyntax().quoteIdentifier(schema) + ".";
        return MySqlTable.listTables(connection, schema).stream()
                .filter(table -> table.name().startsWith(prefix))
                .map(table -> new SandboxTable(
                        StringUtils.strip(table.name().substring(prefix.length()), "`"),
                        table.name(),
                        table.storedColumns(),
                        table.formatColumnList()))
                .toList();
    }

    @Override
    public Optional<TableRestorer> createRestorer(
            PooledConnection connection, List<SandboxTable> tables, boolean keepsIdBlocks) {
        return listSchemas(connection).size() == 1
                ? Optional.of(new MySqlRestorer(connection, monitor, schema))
                : Optional.empty();
    }

    @Override
    public void advanceIdGenerators(PooledConnection connection, int minCount) {
        connection.executeStatement(MySqlTable.COPY_SETTINGS);
        Map<String, List<String>> nextIds = MySqlCatalog.readAutoIncrements(connection, schema);
        int shift = minCount;
        for (MySqlTable table : MySqlTable.listTables(connection, schema)) {
            for (String nextId : nextIds.getOrDefault(table.name(), List.of())) {
                table.setNextId(
                        connection,
                        new BigInteger(nextId).add(BigInteger.valueOf(shift++)).toString());
            }
        }
    }

    @Override
    public void close() {
        monitor.close();
    }
}
