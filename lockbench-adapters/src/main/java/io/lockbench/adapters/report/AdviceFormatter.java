package io.lockbench.adapters.report;

import io.lockbench.domain.analysis.Advice;

/** Formats an {@link Advice}. */
final class AdviceFormatter {
    private AdviceFormatter() {}

    static String formatAdvice(Advice advice) {
        return switch (advice) {
            case END_TRANSACTION_BEFORE_SLOW_WORK ->
                "Move the work after that statement, such as a remote call, out of the transaction (lockbench show RESERVE_THEN_CONFIRM). If it needs the lock, queue the requests for one key before they take a connection (lockbench show GATED_PESSIMISTIC).";
            case QUEUE_BEFORE_POOL ->
                "Queue the requests for one key before they take a connection, so that waiters use none (lockbench show GATED_PESSIMISTIC).";
            case USE_ONE_CONNECTION ->
                "This happens when a transaction requests a second connection from its own pool, as REQUIRES_NEW does. Run that work on the same connection, or after the commit. If no code does that, look after that statement for a call that hangs, or a path with no commit or rollback.";
            case LIMIT_DDL_LOCK_WAIT ->
                "Give the DDL a short lock timeout (lock_wait_timeout on MySQL, lock_timeout on PostgreSQL), and retry it later. A second pool does not help.";
            case AVOID_GAP_LOCKS ->
                "At READ COMMITTED, a locking read takes no gap lock. Use that level, with a unique key if the read guards against duplicates.";
            case RELEASE_NAMED_LOCK ->
                "Release the lock in a finally block, after the commit, on the connection that acquired it.";
            case END_TRANSACTION_ON_EVERY_PATH ->
                "Commit or roll back, and return the connection, on every path, including early returns and errors.";
            case LOCK_EXCLUSIVELY_FIRST ->
                "A shared lock, such as that of a foreign key check or a SERIALIZABLE read, was upgraded. Lock the row exclusively first, with SELECT ... FOR UPDATE or by updating it.";
            case LOCK_IN_ONE_ORDER ->
                "Acquire the locks in the same order in every transaction, such as by ascending id.";
        };
    }
}
