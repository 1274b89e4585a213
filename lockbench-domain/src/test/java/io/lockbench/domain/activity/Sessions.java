package io.lockbench.domain.activity;

import io.lockbench.domain.activity.SessionSample.State;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Creates session samples, and summarizes them, for tests. */
public final class Sessions {
    public static final DatabaseLock ROW_LOCK = new DatabaseLock(DatabaseLock.Kind.ROW, false, "products", null);
    public static final DatabaseLock GAP_LOCK = new DatabaseLock(DatabaseLock.Kind.GAP, false, "products", null);
    public static final DatabaseLock TABLE_LOCK = new DatabaseLock(DatabaseLock.Kind.TABLE, false, "products", null);
    public static final DatabaseLock NAMED_LOCK = new DatabaseLock(DatabaseLock.Kind.NAMED, false, null, null);

    private Sessions() {}

    public static SessionSample createFree(long id) {
        return new SessionSample(id, State.IDLE, "COMMIT", 1, Duration.ofSeconds(1), false, false, null);
    }

    public static SessionSample createIdleTransaction(long id, String statement, long idleMillis) {
        return new SessionSample(
                id,
                State.IDLE_IN_TRANSACTION,
                statement,
                statement.hashCode(),
                Duration.ofMillis(idleMillis),
                true,
                false,
                null);
    }

    public static SessionSample createRunning(long id, String statement) {
        return new SessionSample(id, State.RUNNING, statement, statement.hashCode(), Duration.ZERO, false, false, null);
    }

    public static SessionSample createWaiting(long id, String statement, DatabaseLock lock, Long... blockerIds) {
        return new SessionSample(
                id,
                State.WAITING,
                statement,
                statement.hashCode(),
                Duration.ofMillis(1),
                false,
                false,
                new SessionSample.LockWait(lock, List.of(blockerIds)));
    }

    /** Returns a pool of ten: {@code holder} with id 0, then {@code waiterCount} of {@code waiter}, then free connections. */
    public static List<SessionSample> createPool(
            SessionSample holder, int waiterCount, LongFunction<SessionSample> waiter) {
        return Stream.concat(
                        Stream.of(holder),
                        LongStream.range(1, 10).mapToObj(id -> id <= waiterCount ? waiter.apply(id) : createFree(id)))
                .toList();
    }

    /** Summarizes ten equal samples. */
    public static DatabaseActivity summarizeSamples(List<SessionSample> sessions, SessionSample... foreignBlockers) {
        ActivityRecorder recorder = new ActivityRecorder();
        IntStream.range(0, 10)
                .forEach(_ -> recorder.recordSample(new ServerSample(sessions, List.of(foreignBlockers))));
        return recorder.toActivity(null, List.of(), null, Set.of());
    }
}
