package io.lockbench.adapters.jdbc.mysql;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.adapters.jdbc.MonitorConnection;
import io.lockbench.adapters.jdbc.ReportedText;
import io.lockbench.domain.activity.DatabaseLock;
import io.lockbench.domain.activity.DatabaseLock.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** Reads InnoDB's lock waits, and describes the requested locks without listing any large set of locks. */
final class RowLockWaits {
    /** The table has a row for each pair of a waiter and a request ahead of it, so the server groups them. */
    private static final String WAITS_QUERY = """
        SELECT /*+ SET_VAR(group_concat_max_len = 65536) */ requesting_thread_id, requesting_event_id, GROUP_CONCAT(blocking_engine_transaction_id, ':', blocking_thread_id),
            requesting_engine_transaction_id, ANY_VALUE(requesting_engine_lock_id)
        FROM performance_schema.data_lock_waits GROUP BY requesting_thread_id, requesting_event_id, requesting_engine_transaction_id""";

    /**
     * With this index, InnoDB lists only the locks of one statement. With any other condition, including the primary key
     * on some versions, it visits every row lock on the server, and blocks all locking meanwhile.
     */
    private static final String LOCK_QUERY = """
        SELECT lock_type, lock_mode, object_name, index_name FROM performance_schema.data_locks
        WHERE thread_id = ? AND event_id = ? AND CONCAT(engine_lock_id) = ?""";

    private static final int MAX_LISTED_LOCK_COUNT = 1_000;
    private static final int MAX_QUERIES_PER_SAMPLE = 4;
    private static final int MAX_STATEMENT_COUNT = 10_000;
    private static final Duration SLOW_QUERY_DURATION = Duration.ofMillis(50);
    private static final DatabaseLock UNKNOWN_LOCK = new DatabaseLock(Kind.ROW, false, null, null);

    /**
     * @param lockId has the form {@code transaction:tablespace:page:record:address}
     * @param creatorThreadId with {@code creatorEventId}, identifies the lock in {@code data_locks}
     */
    record Wait(PendingLock request, String transactionId, String lockId, long creatorThreadId, long creatorEventId) {
        String getRecordId() {
            return StringUtils.substringBeforeLast(StringUtils.substringAfter(lockId, ':'), ":");
        }
    }

    /** {@code blockers} has the reported thread id of each blocking transaction. */
    private record Row(long threadId, long eventId, Map<String, Long> blockers, String transactionId, String lockId) {}

    private final MonitorConnection connection;
    private final TransactionOwners owners;
    private final Map<String, DatabaseLock> latestLocksByStatement = new HashMap<>();

    /** The statements that hold too many locks to list them. Their first description is kept. */
    private final Set<String> largeStatements = new HashSet<>();

    private final Map<List<String>, DatabaseLock> locksInSample = new HashMap<>();
    private int queryCount;

    RowLockWaits(MonitorConnection connection, TransactionOwners.Verification verification) {
        this.connection = connection;
        this.owners = new TransactionOwners(connection, verification);
    }

    /** Starts a sample, and returns its waits by thread id. Returns empty if the account cannot read them. */
    Optional<Map<Long, Wait>> readWaits() {
        locksInSample.clear();
        queryCount = 0;
        return connection
                .queryIfPermitted(
                        WAITS_QUERY,
                        (row, _) -> new Row(
                                row.getLong(1),
                                row.getLong(2),
                                parseBlockers(row.getString(3)),
                                row.getString(4),
                                row.getString(5)))
                .map(this::toWaits);
    }

    private static Map<String, Long> parseBlockers(@Nullable String pairs) {
        Map<String, Long> blockers = new LinkedHashMap<>();
        for (String pair : StringUtils.split(requireNonNullElse(pairs, ""), ',')) {
            blockers.put(
                    StringUtils.substringBefore(pair, ':'), NumberUtils.toLong(StringUtils.substringAfter(pair, ':')));
        }
        return blockers;
    }

    private Map<Long, Wait> toWaits(List<Row> rows) {
        Map<String, Long> reportedIds = new HashMap<>();
        rows.forEach(row -> reportedIds.putAll(row.blockers()));
        rows.forEach(row -> reportedIds.put(row.transactionId(), row.threadId()));
        Map<String, Long> threadIds = owners.findThreadIds(reportedIds);
        Map<Long, Wait> waits = new HashMap<>();
        for (Row row : rows) {
            long threadId = threadIds.getOrDefault(row.transactionId(), 0L);
            // Another thread's event id says nothing about the waiter's statement.
            long eventId = threadId == row.threadId() ? row.eventId() : Long.MAX_VALUE;
            List<Long> blockerThreadIds = row.blockers().keySet().stream()
                    .map(id -> threadIds.getOrDefault(id, 0L))
                    .toList();
            waits.put(
                    threadId,
                    new Wait(
                            new PendingLock(threadId, eventId, blockerThreadIds),
                            row.transactionId(),
                            row.lockId(),
                            row.threadId(),
                            row.eventId()));
        }
        return waits;
    }

    /** If the lock cannot be read, returns the one that {@code statement} last waited for. */
    DatabaseLock describeRequest(Wait wait, String statement) {
        return locksInSample.computeIfAbsent(List.of(statement, wait.getRecordId()), _ -> {
            boolean isKnown = latestLocksByStatement.containsKey(statement);
            boolean canRead = isKnown
                    ? queryCount < MAX_QUERIES_PER_SAMPLE && !largeStatements.contains(statement)
                    : latestLocksByStatement.size() < MAX_STATEMENT_COUNT;
            if (canRead) {
                queryCount++;
                (isKnown ? readLock(wait, statement) : readFirstLock(wait, statement))
                        .ifPresent(lock -> latestLocksByStatement.put(statement, lock));
            }
            return latestLocksByStatement.getOrDefault(statement, UNKNOWN_LOCK);
        });
    }

    /** The waiting statement may itself have locked most of a table, as a backfill does. */
    private Optional<DatabaseLock> readFirstLock(Wait wait, String statement) {
        Optional<InnoDbStatus> status = InnoDbStatus.readStatus(connection);
        if (status.isEmpty() || status.get().countRowLocks(wait.transactionId()) <= MAX_LISTED_LOCK_COUNT) {
            return readLock(wait, statement);
        }
        largeStatements.add(statement);
        return status.get()
                .findAwaitedLock(wait.transactionId())
                .map(lock -> lock.toDatabaseLock(/* blocksInsert= */ false));
    }

    private Optional<DatabaseLock> readLock(Wait wait, String statement) {
        long startNanos = System.nanoTime();
        Optional<DatabaseLock> lock = connection
                .queryIfPermitted(
                        LOCK_QUERY,
                        (row, _) -> toLock(row),
                        wait.creatorThreadId(),
                        wait.creatorEventId(),
                        wait.lockId())
                .flatMap(rows -> rows.stream().findFirst());
        if (System.nanoTime() - startNanos > SLOW_QUERY_DURATION.toNanos()) {
            largeStatements.add(statement);
        }
        return lock;
    }

    /** Only an insert waits for a gap. Any other request waits for the row, even if it includes the gap. */
    private static DatabaseLock toLock(ResultSet row) throws SQLException {
        String mode = row.getString(2);
        Kind kind = mode.contains("INSERT_INTENTION") ? Kind.GAP : Kind.ROW;
        return new DatabaseLock(
                row.getString(1).equals("RECORD") ? kind : Kind.OTHER,
                mode.startsWith("S"),
                ReportedText.removeGeneratedNames(row.getString(3)),
                row.getString(4));
    }
}
