package io.lockbench.adapters.jdbc.mysql;

import io.lockbench.adapters.jdbc.MonitorConnection;
import io.lockbench.domain.activity.ActivityRecorder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the earlier statements of idle transactions, which {@code events_statements_current} may not show. */
final class StatementTracker {
    /** Leaves out commands such as a ping, or the closing of a prepared statement. */
    private static final String HISTORY_QUERY = """
        SELECT event_id, sql_text FROM performance_schema.events_statements_history
        WHERE thread_id = ? AND end_event_id >= ? AND (sql_text IS NOT NULL OR event_name = 'statement/com/Execute')
        ORDER BY end_event_id DESC, event_id""";

    private static final Pattern SHARED_LOCK = Pattern.compile("(?i)\\b(?:for share|lock in share mode)\\b");

    private record Execution(long eventId, @Nullable String text) {}

    /** The statements of a transaction that is idle after event {@code eventId}, the latest first. */
    private record History(long eventId, List<Execution> statements) {}

    private final MonitorConnection connection;
    private final PreparedStatementResolver preparedStatements;

    /** By thread id. The text of a prepared statement is visible while it runs. */
    private final Map<Long, Execution> knownStatements = new HashMap<>();

    private final Map<Long, History> histories = new HashMap<>();

    StatementTracker(MonitorConnection connection) {
        this.connection = connection;
        this.preparedStatements = new PreparedStatementResolver(connection);
    }

    /** Must precede the other calls for a sample. {@code locks} were read at most {@code lockAge} before {@code threads}. */
    void recordSample(Map<Long, MySqlThread> threads, MetadataLocks locks, Duration lockAge) {
        knownStatements.keySet().retainAll(threads.keySet());
        histories.keySet().retainAll(threads.keySet());
        boolean hasTotals = false;
        for (MySqlThread thread : threads.values()) {
            MySqlThread.Event event = thread.event();
            if (event == null) {
                continue;
            }
            if (thread.statement() != null) {
                knownStatements.put(thread.threadId(), new Execution(event.id(), thread.statement()));
            } else if (thread.isIdleInTransaction() && event.isExecute() && findKnownText(thread, event.id()) == null) {
                if (!hasTotals) {
                    preparedStatements.readTotals(threads.keySet());
                    hasTotals = true;
                }
                boolean locksAreCurrent = thread.stateDuration().compareTo(lockAge) > 0;
                preparedStatements
                        .findStatement(
                                thread.threadId(),
                                event,
                                locksAreCurrent ? locks.listLockedTables(thread.threadId()) : List.of())
                        .ifPresent(text -> knownStatements.put(thread.threadId(), new Execution(event.id(), text)));
            }
        }
    }

    /** Returns the running statement of {@code thread}, or else its latest one. */
    @Nullable
    String findLatestStatement(MySqlThread thread) {
        String text = thread.statement() != null ? thread.statement() : findKnownText(thread, thread.getEventId());
        if (text != null || (thread.event() != null && thread.event().isExecute())) {
            return text;
        }
        List<Execution> history = readHistory(thread);
        return history.isEmpty() ? null : history.getFirst().text();
    }

    /** Returns whether a recent statement of the transaction was a shared locking read, which no metadata lock shows. */
    boolean hasSharedLockingRead(MySqlThread thread) {
        return thread.transactionEventId() > 0
                && Stream.concat(
                                Stream.ofNullable(findLatestStatement(thread)),
                                readHistory(thread).stream().map(Execution::text))
                        .anyMatch(text ->
                                text != null && SHARED_LOCK.matcher(text).find());
    }

    private @Nullable String findKnownText(MySqlThread thread, long eventId) {
        Execution known = knownStatements.get(thread.threadId());
        return known != null && known.eventId() == eventId ? known.text() : null;
    }

    /** A short pause between two statements is not worth a query. */
    private List<Execution> readHistory(MySqlThread thread) {
        if (!thread.isIdleInTransaction() || thread.stateDuration().compareTo(ActivityRecorder.MIN_IDLE_DURATION) < 0) {
            return List.of();
        }
        History history = histories.get(thread.threadId());
        if (history == null || history.eventId() != thread.getEventId()) {
            List<Execution> statements = connection
                    .queryIfPermitted(
                            HISTORY_QUERY,
                            (row, _) -> readStatement(thread, row),
                            thread.threadId(),
                            thread.transactionEventId())
                    .orElse(List.of());
            history = new History(
                    thread.getEventId(),
                    statements.stream()
                            .filter(statement -> statement.eventId() <= thread.getEventId())
                            .toList());
            histories.put(thread.threadId(), history);
        }
        return history.statements();
    }

    private Execution readStatement(MySqlThread thread, ResultSet row) throws SQLException {
        long eventId = row.getLong(1);
        String sqlText = row.getString(2);
        return new Execution(
                eventId, sqlText == null ? findKnownText(thread, eventId) : MySqlThread.normalizeSqlText(sqlText));
    }
}
