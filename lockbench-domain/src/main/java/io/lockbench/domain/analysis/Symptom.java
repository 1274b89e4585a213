package io.lockbench.domain.analysis;

import io.lockbench.domain.activity.DatabaseActivity;
import io.lockbench.domain.activity.Deadlock;
import io.lockbench.domain.metrics.MetricValue;
import org.jspecify.annotations.Nullable;

/** The measurements that identify a {@link Cause} in one variant. */
public sealed interface Symptom {
    /**
     * Reads waited for a pooled connection.
     *
     * @param connectionWaitShare the share of read time; null if the only evidence is a pool timeout
     * @param poolUsage null if the pool was not sampled
     * @param meanBusyConnections the mean number of connections that were running {@code statementKind} statements
     */
    record PoolExhaustion(
            @Nullable Double connectionWaitShare,
            @Nullable PoolUsage poolUsage,
            double meanBusyConnections,
            StatementKind statementKind)
            implements Symptom {}

    /** Reads spent {@code queueShare} of their time waiting for a server thread. */
    record ThreadExhaustion(double queueShare, double meanBusyThreads) implements Symptom {}

    /** Orders were retried often, and spent {@code backoffShare} of their time in backoff. */
    record RetryStorm(double attemptsPerOrder, double backoffShare) implements Symptom {}

    /**
     * Orders deadlocked.
     *
     * @param deadlockCount 0 if the server showed a deadlock but cannot count the target's
     * @param deadlockText the description in a run of format 1, which has no {@code deadlock}
     */
    record Deadlocks(
            long deadlockCount,
            long orderCount,
            @Nullable Deadlock deadlock,
            @Nullable String deadlockText) implements Symptom {}

    /** Waits such as {@code mainWait} took {@code share} of the connections' time. */
    record LockWaits(DatabaseActivity.Wait mainWait, double share) implements Symptom {}

    /** Transactions were idle after {@code statement} for {@code share} of the connections' time, and caused {@code waits}. */
    record IdleTransaction(
            @Nullable String statement,
            boolean holdsLocks,
            double idleMillis,
            double share,
            @Nullable LockWaits waits) implements Symptom {}

    /** No connection made progress, and no order completed. */
    record PoolDeadlock(DatabaseActivity.PoolDeadlock stall) implements Symptom {}

    /** Statements were queued behind DDL, whose own wait was {@code ddlWait}. */
    record MetadataLockQueue(LockWaits waits, DatabaseActivity.@Nullable Wait ddlWait) implements Symptom {}

    /** Transactions were still open after the storm. */
    record LeakedTransaction(DatabaseActivity.LeakedTransactions leak) implements Symptom {}

    /** Idle connections still held named locks after the storm. */
    record LeakedLock(int connectionCount, @Nullable LockWaits waits) implements Symptom {}

    /** Reads stalled while {@code statement} ran for {@code share} of the connections' time. */
    record SlowStatement(String statement, double share) implements Symptom {}

    /** A few writers completed most of the orders. {@code fairness} is Jain's index. */
    record Starvation(double fairness, MetricValue maxWriteMillis) implements Symptom {}

    /** The CPU was saturated. {@code busyShare} is at most 1. */
    record CpuSaturation(double busyShare) implements Symptom {}

    /** Reads stalled, and the shares of their time outside the target and in their query identify no cause. */
    record UnexplainedStall(double outsideShare, double queryShare) implements Symptom {}

    /** Reads stalled, and the target reported no timings for them. {@code sampled} is true if its database was sampled. */
    record StallWithoutTimings(boolean sampled, boolean fullyVisible) implements Symptom {}

    /** The peak of active connections. {@code full} is true if it reached the size of all pools. */
    record PoolUsage(double maxActiveCount, boolean full) {}

    /** The statements that occupied the connections. */
    enum StatementKind {
        USER_DEFINED,
        SINGLE_ROW_LOCK,
        MULTIPLE_ROW_LOCKS
    }
}
