package io.lockbench.adapters.jdbc.mysql;

import static java.util.stream.Collectors.toMap;

import io.lockbench.adapters.jdbc.MonitorConnection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds the threads of transactions. {@code data_lock_waits} reports the thread that created a row lock, which may be
 * another's: a waiter creates the lock of an uncommitted insert, and an update that moves a row recreates all its locks.
 */
final class TransactionOwners {
    /** A transaction creates its own table locks. */
    private static final String TABLE_LOCK_QUERY =
            "SELECT thread_id FROM performance_schema.data_locks WHERE engine_transaction_id = ? AND lock_type = 'TABLE' LIMIT 1";

    private static final String THREADS_QUERY =
            "SELECT processlist_id, thread_id FROM performance_schema.threads WHERE processlist_id IS NOT NULL";

    /** When the reported threads are looked up. */
    enum Verification {
        /** For a few transactions, whose threads must be exact. */
        ALWAYS,
        /** For sampling, which must be cheap: only if one thread is reported for several transactions. */
        IF_AMBIGUOUS
    }

    private final MonitorConnection connection;
    private final Verification verification;

    TransactionOwners(MonitorConnection connection, Verification verification) {
        this.connection = connection;
        this.verification = verification;
    }

    /** The argument and the result are thread ids by transaction id. A thread that cannot be found is 0. */
    Map<String, Long> findThreadIds(Map<String, Long> reportedIds) {
        if (verification == Verification.IF_AMBIGUOUS
                && Set.copyOf(reportedIds.values()).size() == reportedIds.size()) {
            return reportedIds;
        }
        Function<String, Long> finder = verification == Verification.ALWAYS
                ? this::readTableLockOwner
                : InnoDbStatus.readStatus(connection).map(this::createFinder).orElse(this::readTableLockOwner);
        return reportedIds.keySet().stream().collect(toMap(id -> id, finder));
    }

    /** Unlike {@code data_locks}, the status does not visit all the locks of a transaction. */
    private Function<String, Long> createFinder(InnoDbStatus status) {
        Map<Long, Long> threadIds = connection
                .queryIfPermitted(THREADS_QUERY, (row, _) -> Map.entry(row.getLong(1), row.getLong(2)))
                .orElse(List.of())
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, (first, _) -> first));
        return transactionId -> threadIds.getOrDefault(status.findSessionId(transactionId), 0L);
    }

    private long readTableLockOwner(String transactionId) {
        return connection
                .queryIfPermitted(TABLE_LOCK_QUERY, (row, _) -> row.getLong(1), Long.parseLong(transactionId))
                .flatMap(ids -> ids.stream().findFirst())
                .orElse(0L);
    }
}
