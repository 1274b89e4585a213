package io.lockbench.adapters.jdbc.postgresql;

import io.lockbench.adapters.jdbc.MonitorConnection;
import io.lockbench.domain.EnvironmentException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Counts the deadlocks of one database. A backend publishes its statistics when its transaction ends, unless it did so
 * in the last second; it may then take 10 s. A victim that has waited for 1 s therefore publishes at its rollback.
 */
final class PostgreSqlDeadlockCounter {
    /** A transaction that is hidden counts as open. */
    private static final String QUERY = """
        SELECT deadlocks, current_setting('deadlock_timeout')::interval >= interval '1 s',
            EXISTS (SELECT FROM pg_stat_activity activity WHERE activity.datid = statistics.datid AND pid != pg_backend_pid()
                AND (state = 'idle in transaction (aborted)' OR xact_start < now() - interval '1 s'
                    OR coalesce(state, 'disabled') = 'disabled' AND pid IN (SELECT pid FROM pg_locks)))
        FROM pg_stat_database statistics WHERE datname = current_database() AND current_setting('track_counts')::boolean""";

    /** @param hasOpenVictim whether a transaction that may have deadlocked is still open */
    private record Statistics(long deadlockCount, boolean publishesAtRollback, boolean hasOpenVictim) {}

    private final MonitorConnection connection;
    private boolean started;
    private @Nullable Statistics initial;

    PostgreSqlDeadlockCounter(MonitorConnection connection) {
        this.connection = connection;
    }

    /** Only the first successful call has an effect. */
    void recordInitialCount() {
        if (!started) {
            initial = readStatistics();
            started = true;
        }
    }

    /** Returns empty if the count may be wrongly zero, or may consist of deadlocks that preceded the initial count. */
    Optional<Long> countDeadlocks(boolean sawDeadlock) {
        Statistics current;
        try {
            current = readStatistics();
        } catch (EnvironmentException serverDown) {
            return Optional.empty();
        }
        if (initial == null || current == null || connection.hasReconnected()) {
            return Optional.empty();
        }
        long count = current.deadlockCount() - initial.deadlockCount();
        boolean isReliable = count > 0
                ? current.publishesAtRollback() || sawDeadlock
                : count == 0 && current.publishesAtRollback() && !current.hasOpenVictim() && !sawDeadlock;
        return isReliable ? Optional.of(count) : Optional.empty();
    }

    private @Nullable Statistics readStatistics() {
        return connection
                .queryIfPermitted(
                        QUERY, (row, _) -> new Statistics(row.getLong(1), row.getBoolean(2), row.getBoolean(3)))
                .flatMap(rows -> rows.stream().findFirst())
                .orElse(null);
    }
}
