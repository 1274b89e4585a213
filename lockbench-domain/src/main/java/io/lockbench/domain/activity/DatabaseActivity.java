package io.lockbench.domain.activity;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the target's database sessions did during one storm. Time is counted in session samples: one session, seen once.
 *
 * @param waits by descending time
 * @param idleTransactions by descending time
 * @param runningStatements by descending time
 * @param poolDeadlock the longest one
 * @param leakedLockCount the number of sessions that still held a named lock after the storm
 * @param deadlockCount null if the server cannot attribute deadlocks to the target
 */
public record DatabaseActivity(
        @JsonProperty("samples") int sampleCount,
        @JsonProperty("sessionSamples") long sessionSampleCount,
        @JsonProperty("waits") List<Wait> waits,
        @JsonProperty("idleTransactions") List<IdleTransaction> idleTransactions,
        @JsonProperty("runningStatements") List<RunningStatement> runningStatements,
        @JsonProperty("poolDeadlock") @Nullable PoolDeadlock poolDeadlock,
        @JsonProperty("leakedLocks") int leakedLockCount,
        @JsonProperty("leakedTransactions") @Nullable LeakedTransactions leakedTransactions,
        @JsonProperty("deadlocks") @Nullable Long deadlockCount,
        @JsonProperty("unavailable") List<Visibility> unavailable) {

    /** What the session that blocked a statement was doing. */
    public enum BlockerState {
        /** Running a statement, or between two that follow each other at once. */
        @JsonProperty("active")
        ACTIVE,
        /** Idle for at least {@link ActivityRecorder#MIN_IDLE_DURATION}. */
        @JsonProperty("idle")
        IDLE,
        /** Itself waiting for a table lock, ahead in the queue. */
        @JsonProperty("waiting")
        WAITING,
        @JsonProperty("unknown")
        UNKNOWN
    }

    /** {@code statement} waited for {@code lock}, while the blocker ran, or had last run, {@code blockerStatement}. */
    public record Wait(
            @JsonProperty("statement") @Nullable String statement,
            @JsonProperty("lock") DatabaseLock lock,
            @JsonProperty("blockerStatement") @Nullable String blockerStatement,
            @JsonProperty("blockerState") BlockerState blockerState,
            @JsonProperty("sessionSamples") long sessionSampleCount) {
        public Wait withCount(long count) {
            return new Wait(statement, lock, blockerStatement, blockerState, count);
        }
    }

    /**
     * Transactions were idle after {@code statement}.
     *
     * @param longSampleCount the samples in which the session had been idle for {@link ActivityRecorder#MIN_IDLE_DURATION}
     * @param totalIdleMillis the sum, over all samples, of the time since the statement ended
     */
    public record IdleTransaction(
            @JsonProperty("statement") @Nullable String statement,
            @JsonProperty("holdsLocks") boolean holdsLocks,
            @JsonProperty("sessionSamples") long sessionSampleCount,
            @JsonProperty("longSamples") long longSampleCount,
            @JsonProperty("totalIdleMillis") double totalIdleMillis) {
        public IdleTransaction plus(IdleTransaction other) {
            return new IdleTransaction(
                    statement,
                    holdsLocks || other.holdsLocks,
                    sessionSampleCount + other.sessionSampleCount,
                    longSampleCount + other.longSampleCount,
                    totalIdleMillis + other.totalIdleMillis);
        }

        /** On average, a sample falls in the middle of an idle period. */
        public double estimateIdleMillis() {
            return 2 * totalIdleMillis / (double) sessionSampleCount;
        }
    }

    /** After the storm, {@code count} transactions stayed idle. {@code statement} is the latest of the oldest one. */
    public record LeakedTransactions(
            @JsonProperty("statement") @Nullable String statement,
            @JsonProperty("count") int count) {}

    /** {@code statement} was running, and not waiting for a lock. */
    public record RunningStatement(
            @JsonProperty("statement") String statement,
            @JsonProperty("sessionSamples") long sessionSampleCount) {}

    /**
     * No connection made progress, and no order completed.
     *
     * @param statement the latest statement of most idle transactions
     * @param waitingCount the other connections, which waited for the locks of the idle ones
     */
    public record PoolDeadlock(
            @JsonProperty("statement") @Nullable String statement,
            @JsonProperty("idle") int idleCount,
            @JsonProperty("waiting") int waitingCount,
            @JsonProperty("duration") Duration duration) {}
}
