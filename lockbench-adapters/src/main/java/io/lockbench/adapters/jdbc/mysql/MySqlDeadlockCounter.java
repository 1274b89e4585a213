package io.lockbench.adapters.jdbc.mysql;

import io.lockbench.adapters.jdbc.MonitorConnection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts the deadlocks of a target by error 1213, which the server also raises before error 3058 for a named lock. */
final class MySqlDeadlockCounter {
    private static final String SERVER_QUERY =
            "SELECT SUM(sum_error_raised) FROM performance_schema.events_errors_summary_global_by_error WHERE error_number = 1213 AND EXISTS (SELECT 1 FROM performance_schema.setup_instruments WHERE name = 'error' AND enabled = 'YES') HAVING COUNT(*) > 0";
    private static final String USER_QUERY =
            "SELECT SUM(sum_error_raised) FROM performance_schema.events_errors_summary_by_user_by_error WHERE user = ? AND error_number = 1213";
    private static final String THREAD_QUERY =
            "SELECT SUM(sum_error_raised) FROM performance_schema.events_errors_summary_by_thread_by_error WHERE thread_id = ? AND error_number = 1213 HAVING COUNT(*) > 0";

    private final MonitorConnection connection;
    private final @Nullable String user;
    private final Optional<Long> initialCount;
    private final Map<Long, Long> initialCountsByThreadId = new HashMap<>();

    /** @param threadIds the target's threads so far */
    MySqlDeadlockCounter(MonitorConnection connection, MySqlTarget target, Set<Long> threadIds) {
        this.connection = connection;
        this.user = target.user();
        this.initialCount = user == null ? readCount(SERVER_QUERY) : readUserCount(user);
        if (user == null && initialCount.orElse(0L) > 0) {
            threadIds.forEach(
                    id -> readCount(THREAD_QUERY, id).ifPresent(count -> initialCountsByThreadId.put(id, count)));
        }
    }

    /** @param threadIds all the threads that the target had in a sample */
    Optional<Long> countDeadlocks(Set<Long> threadIds) {
        Optional<Long> count = (user == null ? readCount(SERVER_QUERY) : readUserCount(user))
                .flatMap(current -> initialCount.map(initial -> current - initial));
        if (connection.hasReconnected() || count.isEmpty() || count.get() < 0) {
            return Optional.empty();
        }
        return user != null || count.get() == 0 ? count : countByThread(threadIds, count.get());
    }

    /** A thread's count disappears with it. The sum is still complete if it is that of the whole server. */
    private Optional<Long> countByThread(Set<Long> threadIds, long serverCount) {
        long sum = 0;
        boolean isComplete = true;
        for (long id : threadIds) {
            Optional<Long> count = readCount(THREAD_QUERY, id);
            isComplete &= count.isPresent();
            sum += count.map(current -> current - initialCountsByThreadId.getOrDefault(id, 0L))
                    .orElse(0L);
        }
        return isComplete || sum == serverCount ? Optional.of(sum) : Optional.empty();
    }

    /** The server's count is empty if errors are not instrumented. */
    private Optional<Long> readUserCount(String name) {
        return readCount(SERVER_QUERY).flatMap(_ -> readCount(USER_QUERY, name));
    }

    private Optional<Long> readCount(String query, Object... parameters) {
        return connection
                .queryIfPermitted(query, (row, _) -> row.getLong(1), parameters)
                .flatMap(rows -> rows.stream().findFirst());
    }
}
