package io.lockbench.adapters.jdbc.postgresql;

import static java.util.stream.Collectors.toSet;

import io.lockbench.adapters.jdbc.AccountSessions;
import io.lockbench.adapters.jdbc.PooledConnection;
import java.util.List;
import java.util.Set;

/** Reads {@code pg_stat_activity} and {@code pg_locks}. */
record PostgreSqlAccountSessions(PooledConnection connection, String user) implements AccountSessions {
    @Override
    public Set<Long> listBusySessions() {
        return connection
                .queryRows(
                        "SELECT pid FROM pg_stat_activity WHERE usename = '%s' AND state NOT IN ('idle', 'starting')"
                                .formatted(user),
                        (row, _) -> row.getLong(1))
                .stream()
                .collect(toSet());
    }

    @Override
    public List<String> readActivityMarker() {
        return connection.queryColumn(
                "SELECT concat(pid, ' ', state_change) FROM pg_stat_activity WHERE usename = '%s' ORDER BY pid"
                        .formatted(user),
                1);
    }

    @Override
    public List<SessionLock> listSessionLocks() {
        return connection.queryRows("""
                SELECT pid, concat_ws(':', classid, objid, objsubid) FROM pg_locks JOIN pg_stat_activity USING (pid)
                WHERE locktype = 'advisory' AND granted AND usename = '%s'""".formatted(user), (row, _) -> new SessionLock(row.getLong(1), row.getString(2)));
    }

    @Override
    public void terminateSession(long sessionId) {
        connection.executeStatement("SELECT pg_terminate_backend(%s)".formatted(sessionId));
    }
}
