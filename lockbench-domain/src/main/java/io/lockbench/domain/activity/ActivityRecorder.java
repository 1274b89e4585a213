package io.lockbench.domain.activity;

import static java.util.Comparator.comparing;

import io.lockbench.domain.activity.DatabaseActivity.BlockerState;
import io.lockbench.domain.activity.DatabaseActivity.IdleTransaction;
import io.lockbench.domain.activity.DatabaseActivity.RunningStatement;
import io.lockbench.domain.activity.DatabaseActivity.Wait;
import io.lockbench.domain.activity.SessionSample.State;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sums the samples of one storm by statement. Not thread-safe. */
public final class ActivityRecorder {
    /** A shorter pause between two statements is a round trip or a wait for a core. */
    public static final Duration MIN_IDLE_DURATION = Duration.ofMillis(5);

    private static final int MAX_STORED_ENTRY_COUNT = 50;

    /** Bounds the memory if statements differ in their identifiers. */
    private static final int MAX_ENTRY_COUNT = 10_000;

    private record IdleKey(@Nullable String statement, boolean holdsLocks) {}

    private final Map<Wait, Long> waitCounts = new HashMap<>();
    private final Map<IdleKey, IdleTransaction> idleTransactions = new HashMap<>();
    private final Map<String, Long> runningCounts = new HashMap<>();
    private int sampleCount;
    private long sessionSampleCount;

    void recordSample(ServerSample sample) {
        Map<Long, SessionSample> sessionsById = new HashMap<>();
        Stream.concat(sample.foreignBlockers().stream(), sample.sessions().stream())
                .forEach(session -> sessionsById.put(session.sessionId(), session));
        sampleCount++;
        sessionSampleCount += sample.sessions().size();
        sample.sessions().stream()
                .filter(session -> session.state() == State.IDLE_IN_TRANSACTION)
                .forEach(this::recordIdleTransaction);
        sample.sessions().stream()
                .filter(session -> session.state() == State.RUNNING)
                .flatMap(session -> Stream.ofNullable(session.statement()))
                .forEach(statement -> mergeBounded(runningCounts, statement, 1L, Long::sum));
        sample.sessions().forEach(session -> recordWait(session, sessionsById, 1));
        // A migration's own wait explains the queue behind it, but is not part of the target's connection time.
        sample.foreignBlockers().forEach(session -> recordWait(session, sessionsById, 0));
    }

    private void recordIdleTransaction(SessionSample session) {
        mergeBounded(
                idleTransactions,
                new IdleKey(session.statement(), session.holdsLocks()),
                new IdleTransaction(
                        session.statement(),
                        session.holdsLocks(),
                        1,
                        isLongIdle(session) ? 1 : 0,
                        session.stateDuration().toNanos() / 1e6),
                IdleTransaction::plus);
    }

    private void recordWait(SessionSample session, Map<Long, SessionSample> sessionsById, long count) {
        SessionSample.LockWait lockWait = session.lockWait();
        if (lockWait == null) {
            return;
        }
        SessionSample blocker = findQueuedBlocker(session, lockWait, sessionsById)
                .or(() -> findRootBlocker(session, sessionsById))
                .orElse(null);
        Wait key = new Wait(
                session.statement(),
                lockWait.lock(),
                blocker == null ? null : blocker.statement(),
                classifyBlocker(blocker),
                0);
        mergeBounded(waitCounts, key, count, Long::sum);
    }

    private static <K, V> void mergeBounded(Map<K, V> totals, K key, V value, BinaryOperator<V> adder) {
        if (totals.size() < MAX_ENTRY_COUNT || totals.containsKey(key)) {
            totals.merge(key, value, adder);
        }
    }

    /** Finds the waiting DDL that alone keeps {@code session} from a table lock that the holders would share. */
    private static Optional<SessionSample> findQueuedBlocker(
            SessionSample session, SessionSample.LockWait lockWait, Map<Long, SessionSample> sessionsById) {
        List<SessionSample> blockers = listBlockers(session, sessionsById);
        boolean onlyQueued = lockWait.lock().kind() == DatabaseLock.Kind.TABLE
                && blockers.stream().allMatch(blocker -> blocker.state() == State.WAITING);
        return blockers.stream()
                .filter(blocker -> onlyQueued
                        && blocker.lockWait() != null
                        && blocker.lockWait().lock().kind() == DatabaseLock.Kind.TABLE
                        && !Objects.equals(blocker.statement(), session.statement()))
                .max(comparing(SessionSample::stateDuration));
    }

    /** Finds the nearest session in the chain of waits that is not waiting. Of several, it is the one longest in its state. */
    private static Optional<SessionSample> findRootBlocker(
            SessionSample session, Map<Long, SessionSample> sessionsById) {
        Set<Long> visitedIds = new HashSet<>(Set.of(session.sessionId()));
        List<SessionSample> waiters = List.of(session);
        while (!waiters.isEmpty()) {
            List<SessionSample> blockers = waiters.stream()
                    .flatMap(waiter -> listBlockers(waiter, sessionsById).stream())
                    .filter(blocker -> visitedIds.add(blocker.sessionId()))
                    .toList();
            Optional<SessionSample> root = blockers.stream()
                    .filter(blocker -> blocker.state() != State.WAITING)
                    .max(comparing(SessionSample::stateDuration));
            if (root.isPresent()) {
                return root;
            }
            waiters = blockers;
        }
        return Optional.empty();
    }

    private static List<SessionSample> listBlockers(SessionSample session, Map<Long, SessionSample> sessionsById) {
        return session.lockWait() == null
                ? List.of()
                : session.lockWait().blockerIds().stream()
                        .flatMap(id -> Stream.ofNullable(sessionsById.get(id)))
                        .toList();
    }

    private static BlockerState classifyBlocker(@Nullable SessionSample blocker) {
        if (blocker == null) {
            return BlockerState.UNKNOWN;
        }
        return switch (blocker.state()) {
            case WAITING -> BlockerState.WAITING;
            case RUNNING -> BlockerState.ACTIVE;
            case IDLE, IDLE_IN_TRANSACTION -> isLongIdle(blocker) ? BlockerState.IDLE : BlockerState.ACTIVE;
        };
    }

    private static boolean isLongIdle(SessionSample session) {
        return session.stateDuration().compareTo(MIN_IDLE_DURATION) >= 0;
    }

    DatabaseActivity toActivity(
            DatabaseActivity.@Nullable PoolDeadlock poolDeadlock,
            List<SessionSample> leakingSessions,
            @Nullable Long deadlockCount,
            Set<Visibility> unavailable) {
        List<SessionSample> transactions = leakingSessions.stream()
                .filter(session -> session.state() == State.IDLE_IN_TRANSACTION)
                .toList();
        return new DatabaseActivity(
                sampleCount,
                sessionSampleCount,
                keepLargest(
                        waitCounts.entrySet().stream()
                                .map(entry -> entry.getKey().withCount(entry.getValue())),
                        Wait::sessionSampleCount),
                keepLargest(idleTransactions.values().stream(), IdleTransaction::sessionSampleCount),
                keepLargest(
                        runningCounts.entrySet().stream()
                                .map(entry -> new RunningStatement(entry.getKey(), entry.getValue())),
                        RunningStatement::sessionSampleCount),
                poolDeadlock,
                leakingSessions.size() - transactions.size(),
                transactions.stream()
                        .max(comparing(SessionSample::stateDuration))
                        .map(oldest -> new DatabaseActivity.LeakedTransactions(oldest.statement(), transactions.size()))
                        .orElse(null),
                deadlockCount,
                unavailable.stream().sorted().toList());
    }

    private static <T> List<T> keepLargest(Stream<T> entries, ToLongFunction<T> size) {
        return entries.sorted(Comparator.comparingLong(size).reversed())
                .limit(MAX_STORED_ENTRY_COUNT)
                .toList();
    }
}
