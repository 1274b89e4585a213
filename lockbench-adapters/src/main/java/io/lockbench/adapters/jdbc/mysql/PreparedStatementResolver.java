package io.lockbench.adapters.jdbc.mysql;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.lockbench.adapters.jdbc.MonitorConnection;
import io.lockbench.adapters.jdbc.mysql.MetadataLocks.LockedTable;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Finds which prepared statement an idle session executed last. The server records the duration and the row counts of
 * that execution, and their totals for each prepared statement, but not the link between the two.
 */
final class PreparedStatementResolver {
    private static final String QUERY = """
        SELECT owner_thread_id, statement_id, sql_text, min_timer_execute, max_timer_execute,
            count_execute, sum_timer_execute MOD 1000000000000000000, sum_rows_affected, sum_rows_sent
        FROM performance_schema.prepared_statements_instances WHERE count_execute > 0 AND FIND_IN_SET(owner_thread_id, ?)""";

    private static final Pattern PLAIN_SELECT = Pattern.compile("(?is)\\s*+select\\b(?!.*\\bfor\\s++update\\b)");

    private static final Pattern TABLE_KEYWORD = Pattern.compile("(?i)\\b(?:from|into|update)\\s");

    private record Totals(long executionCount, long durationPicos, long affectedRowCount, long sentRowCount) {
        Totals subtract(Totals earlier) {
            return new Totals(
                    executionCount - earlier.executionCount,
                    durationPicos - earlier.durationPicos,
                    affectedRowCount - earlier.affectedRowCount,
                    sentRowCount - earlier.sentRowCount);
        }

        boolean consistsOf(MySqlThread.Event event) {
            return executionCount == 1 && durationPicos == event.durationPicos();
        }

        boolean mayInclude(MySqlThread.Event event) {
            return executionCount > 1
                    && durationPicos > event.durationPicos()
                    && affectedRowCount >= event.affectedRowCount()
                    && sentRowCount >= event.sentRowCount();
        }
    }

    private record Prepared(long threadId, long id, String sql, long minPicos, long maxPicos, Totals totals) {}

    private final MonitorConnection connection;
    private Map<Long, List<Prepared>> previous = Map.of();
    private Map<Long, List<Prepared>> current = Map.of();

    PreparedStatementResolver(MonitorConnection connection) {
        this.connection = connection;
    }

    void readTotals(Set<Long> threadIds) {
        previous = current;
        current = connection
                .queryIfPermitted(
                        QUERY,
                        (row, _) -> new Prepared(
                                row.getLong(1),
                                row.getLong(2),
                                row.getString(3),
                                row.getLong(4),
                                row.getLong(5),
                                new Totals(row.getLong(6), row.getLong(7), row.getLong(8), row.getLong(9))),
                        StringUtils.join(threadIds, ','))
                .orElse(List.of())
                .stream()
                .collect(groupingBy(Prepared::threadId));
    }

    /**
     * Returns empty unless exactly one statement can be {@code event}.
     *
     * @param lockedTables those of the transaction after {@code event}; empty if they are unknown
     */
    Optional<String> findStatement(long threadId, MySqlThread.Event event, List<LockedTable> lockedTables) {
        Map<Long, Totals> earlier = previous.getOrDefault(threadId, List.of()).stream()
                .collect(toMap(Prepared::id, Prepared::totals, (first, _) -> first));
        List<Prepared> statements = current.getOrDefault(threadId, List.of());
        // The previous totals may already include the event. No total has changed then.
        boolean hasChanged =
                statements.stream().anyMatch(statement -> !statement.totals().equals(earlier.get(statement.id())));
        Set<String> candidates = new HashSet<>();
        for (Prepared statement : statements) {
            Totals before = hasChanged ? earlier.get(statement.id()) : null;
            Totals added =
                    before == null ? statement.totals() : statement.totals().subtract(before);
            if (added.consistsOf(event)) {
                return Optional.of(MySqlThread.normalizeInfo(statement.sql()));
            }
            if (added.mayInclude(event)
                    && statement.minPicos() <= event.durationPicos()
                    && event.durationPicos() <= statement.maxPicos()
                    && matchesLocks(statement.sql(), event, lockedTables)) {
                candidates.add(statement.sql());
            }
        }
        return candidates.size() == 1
                ? Optional.of(MySqlThread.normalizeInfo(candidates.iterator().next()))
                : Optional.empty();
    }

    /** A statement names a table that it locked. A foreign key or a trigger also locks tables that it does not name. */
    private static boolean matchesLocks(String sql, MySqlThread.Event event, List<LockedTable> lockedTables) {
        List<LockedTable> added = lockedTables.stream()
                .filter(table -> table.eventId() > event.id())
                .toList();
        if (added.isEmpty()) {
            return lockedTables.isEmpty()
                    || !TABLE_KEYWORD.matcher(sql).find()
                    || lockedTables.stream().anyMatch(table -> namesTable(sql, table));
        }
        return added.stream()
                .anyMatch(table -> namesTable(sql, table)
                        && !(table.forWriting() && PLAIN_SELECT.matcher(sql).lookingAt()));
    }

    private static boolean namesTable(String sql, LockedTable table) {
        return sql.toLowerCase(Locale.ROOT).contains(table.name().toLowerCase(Locale.ROOT));
    }
}
