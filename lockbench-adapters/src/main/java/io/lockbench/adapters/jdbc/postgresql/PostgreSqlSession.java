package io.lockbench.adapters.jdbc.postgresql;

import io.lockbench.adapters.jdbc.ReportedText;
import io.lockbench.domain.activity.DatabaseLock;
import io.lockbench.domain.activity.SessionSample;
import io.lockbench.domain.activity.SessionSample.State;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code pg_stat_activity}. Times are in microseconds since the epoch.
 *
 * @param hidden whether the server hides the session's state and statement
 * @param state never {@link State#WAITING}; if the session is hidden, {@link State#RUNNING} for any open transaction
 * @param hasTransactionId whether the transaction has written or locked a row
 * @param waitEvent the type of the lock that the session is waiting for, if it is visible
 */
record PostgreSqlSession(
        int pid,
        boolean isTarget,
        boolean hidden,
        State state,
        @Nullable String statement,
        long statementStartMicros,
        long stateStartMicros,
        long sampledAtMicros,
        boolean hasTransactionId,
        boolean holdsAdvisoryLock,
        @Nullable String waitEvent,
        List<Long> blockerIds) {

    /**
     * Returns a query for the other sessions on the database. {@code targetCondition} selects those of the target.
     * The last column allows for a limit that splits a character of up to 4 bytes. The server evaluates pg_blocking_pids,
     * which briefly blocks the lock manager, only for a session that is waiting.
     */
    static String formatQuery(String targetCondition) {
        return """
        WITH locks AS MATERIALIZED (SELECT pid, locktype, granted FROM pg_locks WHERE locktype IN ('advisory', 'virtualxid') OR NOT granted)
        SELECT pid, usesysid IS NOT NULL AND coalesce(backend_type, 'client backend') = 'client backend' AND %s, hidden,
            CASE WHEN NOT hidden THEN state
                WHEN pid IN (SELECT pid FROM locks WHERE locktype = 'virtualxid') THEN 'active' ELSE 'idle' END,
            CASE WHEN NOT hidden THEN nullif(query, '') END,
            (date_part('epoch', query_start) * 1000000)::bigint,
            (date_part('epoch', CASE state WHEN 'active' THEN query_start ELSE state_change END) * 1000000)::bigint,
            (SELECT (date_part('epoch', clock_timestamp()) * 1000000)::bigint),
            backend_xid IS NOT NULL,
            pid IN (SELECT pid FROM locks WHERE locktype = 'advisory' AND granted),
            wait_event,
            CASE WHEN wait_event_type = 'Lock' OR hidden AND pid IN (SELECT pid FROM locks WHERE NOT granted)
                THEN pg_blocking_pids(pid) END,
            octet_length(query) + 4 >= (SELECT pg_size_bytes(current_setting('track_activity_query_size')))
        FROM (SELECT *, coalesce(state, 'disabled') = 'disabled' AS hidden FROM pg_stat_activity) AS activity
        WHERE datname = current_database() AND pid != pg_backend_pid()""".formatted(targetCondition);
    }

    static PostgreSqlSession readRow(ResultSet row) throws SQLException {
        String query = row.getString(5);
        Array blockers = row.getArray(12);
        return new PostgreSqlSession(
                row.getInt(1),
                row.getBoolean(2),
                row.getBoolean(3),
                switch (row.getString(4)) {
                    case "idle", "starting" -> State.IDLE;
                    case "idle in transaction", "idle in transaction (aborted)" -> State.IDLE_IN_TRANSACTION;
                    default -> State.RUNNING;
                },
                query == null
                        ? null
                        : ReportedText.normalizeStatement(query, DatabaseEngine.POSTGRESQL, row.getBoolean(13)),
                row.getLong(6),
                row.getLong(7),
                row.getLong(8),
                row.getBoolean(9),
                row.getBoolean(10),
                row.getString(11),
                blockers == null
                        ? List.of()
                        : Stream.of((Integer[]) blockers.getArray())
                                .distinct()
                                .map(Integer::longValue)
                                .toList());
    }

    boolean isWaiting() {
        return !blockerIds.isEmpty();
    }

    /** Returns the time in the current state, or zero if the session is hidden. */
    Duration getStateDuration() {
        return Duration.of(
                stateStartMicros == 0 ? 0 : Math.max(0, sampledAtMicros - stateStartMicros), ChronoUnit.MICROS);
    }

    /** {@code awaitedLock} is null unless the session is waiting. */
    SessionSample toSample(@Nullable DatabaseLock awaitedLock) {
        return new SessionSample(
                pid,
                awaitedLock == null ? state : State.WAITING,
                statement,
                statementStartMicros,
                getStateDuration(),
                hasTransactionId || holdsAdvisoryLock,
                holdsAdvisoryLock,
                awaitedLock == null ? null : new SessionSample.LockWait(awaitedLock, blockerIds));
    }
}
