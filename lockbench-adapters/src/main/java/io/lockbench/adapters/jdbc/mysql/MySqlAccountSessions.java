package io.lockbench.adapters.jdbc.mysql;

import io.lockbench.adapters.jdbc.AccountSessions;
import io.lockbench.adapters.jdbc.PooledConnection;
import io.lockbench.domain.operation.AttemptFailedException;
import java.util.List;
import java.util.Set;

/**
 * Reads MySQL's performance schema, or MariaDB's process list and metadata locks. {@code INNODB_TRX} is not used,
 * because polling keeps its cache from being refreshed.
 */
final class MySqlAccountSessions implements AccountSessions {
    private static final Queries MYSQL_QUERIES = new Queries("""
            SELECT processlist_id FROM performance_schema.threads t
            WHERE processlist_user = '%s' AND (processlist_command NOT IN ('Sleep', 'Connect')
                OR thread_id IN (SELECT thread_id FROM performance_schema.events_transactions_current WHERE state = 'ACTIVE')
                OR thread_id IN (SELECT owner_thread_id FROM performance_schema.metadata_locks WHERE object_type = 'TABLE'))""", """
            SELECT SUM(count_star) FROM performance_schema.events_statements_summary_by_user_by_event_name
            WHERE user = '%s'""", """
            SELECT processlist_id, object_name
            FROM performance_schema.metadata_locks JOIN performance_schema.threads ON thread_id = owner_thread_id
            WHERE processlist_user = '%s' AND object_type = 'USER LEVEL LOCK' AND lock_status = 'GRANTED'""");

    private static final Queries MARIADB_QUERIES = new Queries("""
            SELECT id FROM information_schema.processlist
            WHERE user = '%s' AND (command NOT IN ('Sleep', 'Connect')
                OR id IN (SELECT thread_id FROM information_schema.metadata_lock_info WHERE lock_type <> 'User lock'))""", """
            SELECT query_id FROM information_schema.processlist WHERE user = '%s' ORDER BY id""", """
            SELECT id, table_schema
            FROM information_schema.metadata_lock_info JOIN information_schema.processlist ON id = thread_id
            WHERE user = '%s' AND lock_type = 'User lock'""");

    private final PooledConnection connection;
    private final String user;
    private final Queries queries;

    /** Each is a format string whose argument is the user. */
    private record Queries(String busySessions, String activityMarker, String sessionLocks) {}

    MySqlAccountSessions(PooledConnection connection, String user) {
        this.connection = connection;
        this.user = user;
        boolean isMariaDb = isMariaDb(connection);
        this.queries = isMariaDb ? MARIADB_QUERIES : MYSQL_QUERIES;
        if (isMariaDb) {
            connection.executeStatement("INSTALL PLUGIN IF NOT EXISTS metadata_lock_info SONAME 'metadata_lock_info'");
        }
    }

    static boolean isMariaDb(PooledConnection connection) {
        return connection.queryValue("SELECT VERSION()").contains("MariaDB");
    }

    @Override
    public Set<Long> listBusySessions() {
        return Set.copyOf(connection.queryRows(queries.busySessions().formatted(user), (row, _) -> row.getLong(1)));
    }

    @Override
    public List<String> readActivityMarker() {
        return connection.queryColumn(queries.activityMarker().formatted(user), 1);
    }

    @Override
    public List<SessionLock> listSessionLocks() {
        return connection.queryRows(
                queries.sessionLocks().formatted(user), (row, _) -> new SessionLock(row.getLong(1), row.getString(2)));
    }

    @Override
    public void terminateSession(long sessionId) {
        try {
            connection.executeStatement("KILL " + sessionId);
        } catch (AttemptFailedException unknownSession) {
            // The session has ended.
        }
    }
}
