package io.lockbench.domain.activity;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of one of the target's database sessions at one instant.
 *
 * @param statement the current statement, or else the latest one, without its literals; null if it is not visible
 * @param statementId a value that changes whenever the session starts a statement
 * @param stateDuration the time since the statement started or, if the session is idle, since it ended
 * @param holdsLocks whether the open transaction has written or locked a row, or the session holds a named lock
 * @param lockWait null unless {@code state} is {@link State#WAITING}
 */
public record SessionSample(
        long sessionId,
        State state,
        @Nullable String statement,
        long statementId,
        Duration stateDuration,
        boolean holdsLocks,
        boolean holdsNamedLock,
        @Nullable LockWait lockWait) {

    /** A request that waited for the pool would have taken a connection sooner. */
    private static final Duration MIN_FREE_DURATION = Duration.ofMillis(100);

    /** Returns whether the session is idle, and no request was waiting for its connection. */
    boolean isFree() {
        return state == State.IDLE && stateDuration.compareTo(MIN_FREE_DURATION) >= 0;
    }

    /** What a session is doing. */
    public enum State {
        /** No statement is running, and no transaction is open. */
        IDLE,
        IDLE_IN_TRANSACTION,
        RUNNING,
        /** A statement is waiting for a lock. */
        WAITING
    }

    /**
     * A wait for {@code lock}.
     *
     * @param blockerIds the sessions that hold a conflicting lock or are ahead in its queue; they may be another account's
     */
    public record LockWait(DatabaseLock lock, List<Long> blockerIds) {}
}
