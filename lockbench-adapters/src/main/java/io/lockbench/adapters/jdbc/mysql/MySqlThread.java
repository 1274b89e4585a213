package io.lockbench.adapters.jdbc.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import io.lockbench.adapters.jdbc.MonitorConnection;
import io.lockbench.adapters.jdbc.ReportedText;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A session's row in {@code performance_schema.threads}, with its statement and its transaction.
 *
 * @param transactionEventId 0 unless a transaction is open
 * @param event the innermost running statement, or else the latest command; null if the server has recorded none
 */
record MySqlThread(
        long threadId,
        long sessionId,
        boolean isTarget,
        boolean instrumented,
        boolean running,
        @Nullable String statement,
        Duration stateDuration,
        long transactionEventId,
        boolean serializable,
        @Nullable Event event) {

    /**
     * A row of {@code events_statements_current}.
     *
     * @param isExecute whether it is the execution of a prepared statement, for which the server records no text
     */
    record Event(long id, boolean isExecute, long durationPicos, long affectedRowCount, long sentRowCount) {}

    /**
     * A running event's end is the current time, so the monitor's own event is the clock. A stored program has a row for
     * each level. The last parameter lists the ids of further threads to read.
     */
    private static String formatQuery(MySqlTarget target) {
        return """
        SELECT thread_id, processlist_id, %1$s, instrumented = 'YES', statement.end_event_id IS NULL,
            statement.sql_text, processlist_info,
            IF(statement.end_event_id IS NULL, statement.timer_start, statement.timer_end) DIV 1000000,
            statement.timer_end DIV 1000000, IF(trx.state = 'ACTIVE', trx.event_id, 0), trx.isolation_level = 'SERIALIZABLE',
            statement.event_id, statement.event_name = 'statement/com/Execute', statement.timer_wait MOD 1000000000000000000,
            statement.rows_affected, statement.rows_sent, processlist_command != 'Sleep', processlist_time,
            thread_id = PS_CURRENT_THREAD_ID()
        FROM performance_schema.threads
            LEFT JOIN performance_schema.events_statements_current AS statement USING (thread_id)
            LEFT JOIN performance_schema.events_transactions_current AS trx USING (thread_id)
        WHERE processlist_id IS NOT NULL AND (%1$s OR thread_id = PS_CURRENT_THREAD_ID() OR FIND_IN_SET(thread_id, ?))""".formatted(target.formatCondition("processlist_user", "processlist_db"));
    }

    /** The size of {@code processlist_info}, less a character that the limit may split. */
    private static final int TRUNCATED_INFO_BYTES = 1_020;

    private record Row(MySqlThread thread, boolean isMonitor, long stateStartMicros, long endMicros) {}

    /** Returns the threads of {@code target} and those in {@code otherThreadIds}, by thread id. */
    static Map<Long, MySqlThread> readThreads(
            MonitorConnection connection, MySqlTarget target, Set<Long> otherThreadIds, boolean recordsEvents) {
        List<Row> rows = connection.queryRows(
                formatQuery(target),
                (row, _) -> readRow(row, recordsEvents),
                target.getParameter(),
                target.getParameter(),
                StringUtils.join(otherThreadIds, ','));
        long nowMicros = rows.stream().mapToLong(Row::endMicros).max().orElse(0);
        return rows.stream()
                .filter(row -> !row.isMonitor())
                .map(row -> row.stateStartMicros() == 0
                        ? row.thread()
                        : row.thread().withDuration(nowMicros - row.stateStartMicros()))
                .collect(toMap(
                        MySqlThread::threadId, thread -> thread, MySqlThread::selectInnermost, LinkedHashMap::new));
    }

    /** If the server does not record statement events, it may still show a stale one. */
    private static Row readRow(ResultSet row, boolean recordsEvents) throws SQLException {
        boolean hasEvent = recordsEvents && row.getBoolean(4) && row.getLong(12) > 0;
        boolean isMonitor = row.getBoolean(19);
        MySqlThread thread = new MySqlThread(
                row.getLong(1),
                row.getLong(2),
                row.getBoolean(3),
                row.getBoolean(4),
                row.getBoolean(hasEvent ? 5 : 17),
                isMonitor ? null : readStatement(hasEvent ? row.getString(6) : null, row.getString(7)),
                Duration.ofSeconds(row.getLong(18)),
                hasEvent ? row.getLong(10) : 0,
                row.getBoolean(11),
                hasEvent
                        ? new Event(
                                row.getLong(12), row.getBoolean(13), row.getLong(14), row.getLong(15), row.getLong(16))
                        : null);
        return new Row(thread, isMonitor, hasEvent ? row.getLong(8) : 0, row.getLong(9));
    }

    private static @Nullable String readStatement(@Nullable String sqlText, @Nullable String info) {
        if (sqlText != null) {
            return normalizeSqlText(sqlText);
        }
        return info == null ? null : normalizeInfo(info);
    }

    /** The server ends a truncated {@code sql_text} with three dots. */
    static String normalizeSqlText(String sqlText) {
        boolean truncated = sqlText.endsWith("...");
        return ReportedText.normalizeStatement(
                truncated ? sqlText.substring(0, sqlText.length() - 3) : sqlText, DatabaseEngine.MYSQL, truncated);
    }

    /** Normalizes a text that the server truncates with no mark. */
    static String normalizeInfo(String info) {
        return ReportedText.normalizeStatement(
                info, DatabaseEngine.MYSQL, info.getBytes(UTF_8).length > TRUNCATED_INFO_BYTES);
    }

    private static MySqlThread selectInnermost(MySqlThread first, MySqlThread second) {
        MySqlThread outer = first.getEventId() < second.getEventId() ? first : second;
        MySqlThread inner = first.getEventId() < second.getEventId() ? second : first;
        return inner.running() && inner.statement() != null ? inner : outer;
    }

    long getEventId() {
        return event == null ? 0 : event.id();
    }

    boolean isIdleInTransaction() {
        return !running && transactionEventId > 0;
    }

    private MySqlThread withDuration(long micros) {
        Duration duration = Duration.ofNanos(1_000 * Math.max(0, micros));
        return new MySqlThread(
                threadId,
                sessionId,
                isTarget,
                instrumented,
                running,
                statement,
                duration,
                transactionEventId,
                serializable,
                event);
    }
}
