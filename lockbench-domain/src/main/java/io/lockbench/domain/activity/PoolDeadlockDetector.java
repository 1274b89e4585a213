package io.lockbench.domain.activity;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.lockbench.domain.activity.DatabaseActivity.PoolDeadlock;
import io.lockbench.domain.activity.SessionSample.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a stall in which every connection is idle in a transaction, or waits for one that is, and no order completes.
 * A slow remote call looks the same, but it takes as long while connections are free, and usually ends in a completed
 * order. A pool deadlock ends in a failure, or not at all. Not thread-safe.
 */
final class PoolDeadlockDetector {
    /** Longer than a usual garbage collection pause. */
    private static final Duration MIN_STALL_DURATION = Duration.ofMillis(500);

    /** The share of sessions that may be outside the pool, such as a migration tool's. They are never seen in use. */
    private static final double MAX_UNUSED_SHARE = 0.25;

    /** A response follows its transaction's end, so it may be counted one sample later. */
    private static final int END_SAMPLE_COUNT = 2;

    private record Stall(PoolDeadlock deadlock, Duration maxIdleDuration, OrderCounts counts) {}

    private final Set<Long> usedSessionIds = new HashSet<>();
    private Map<Long, Long> statementIds = Map.of();
    private OrderCounts initialCounts = OrderCounts.NONE;
    private long startNanos;
    private @Nullable Stall currentStall;
    private @Nullable Stall endedStall;
    private int samplesSinceEnd;
    private Duration maxIdleDurationWithFreeConnection = Duration.ZERO;
    private final List<Stall> failedStalls = new ArrayList<>();

    void recordSample(long nanos, List<SessionSample> sessions, OrderCounts counts) {
        sessions.stream()
                .filter(session -> session.state() != State.IDLE)
                .forEach(session -> usedSessionIds.add(session.sessionId()));
        List<SessionSample> pool = sessions.stream()
                .filter(session -> usedSessionIds.contains(session.sessionId()))
                .toList();
        List<SessionSample> idleTransactions = pool.stream()
                .filter(session -> session.state() == State.IDLE_IN_TRANSACTION)
                .toList();
        Duration maxIdleDuration = idleTransactions.stream()
                .map(SessionSample::stateDuration)
                .max(Duration::compareTo)
                .orElse(Duration.ZERO);
        if (pool.stream().anyMatch(SessionSample::isFree)
                && maxIdleDuration.compareTo(maxIdleDurationWithFreeConnection) > 0) {
            maxIdleDurationWithFreeConnection = maxIdleDuration;
        }
        boolean isBlocked = !idleTransactions.isEmpty()
                && pool.stream()
                        .allMatch(session ->
                                session.state() == State.IDLE_IN_TRANSACTION || session.state() == State.WAITING)
                && sessions.size() - pool.size() <= MAX_UNUSED_SHARE * sessions.size();
        Map<Long, Long> currentIds = isBlocked
                ? pool.stream().collect(toMap(SessionSample::sessionId, SessionSample::statementId))
                : Map.of();
        if (isBlocked && currentIds.equals(statementIds) && counts.completedCount() == initialCounts.completedCount()) {
            Duration duration = Duration.ofNanos(nanos - startNanos);
            if (duration.compareTo(MIN_STALL_DURATION) >= 0) {
                currentStall = new Stall(
                        new PoolDeadlock(
                                findCommonStatement(idleTransactions),
                                idleTransactions.size(),
                                pool.size() - idleTransactions.size(),
                                Duration.ofMillis(duration.toMillis())),
                        maxIdleDuration,
                        counts);
            }
        } else {
            endCurrentStall();
            statementIds = currentIds;
            initialCounts = counts;
            startNanos = nanos;
        }
        if (++samplesSinceEnd == END_SAMPLE_COUNT) {
            classifyEndedStall(counts);
        }
    }

    private static @Nullable String findCommonStatement(List<SessionSample> sessions) {
        return sessions.stream()
                .flatMap(session -> Stream.ofNullable(session.statement()))
                .collect(groupingBy(statement -> statement, counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(null);
    }

    private void endCurrentStall() {
        if (currentStall != null) {
            endedStall = currentStall;
            currentStall = null;
            samplesSinceEnd = 0;
        }
    }

    private void classifyEndedStall(OrderCounts counts) {
        if (endedStall != null && counts.failedCount() > endedStall.counts().failedCount()) {
            failedStalls.add(endedStall);
        }
        endedStall = null;
    }

    /** Returns the longest pool deadlock. {@code finalCounts} are those at the end of the storm. */
    Optional<PoolDeadlock> finishDetection(OrderCounts finalCounts) {
        classifyEndedStall(finalCounts);
        if (currentStall != null
                && finalCounts.completedCount() == currentStall.counts().completedCount()) {
            // The clients timed out during the stall.
            failedStalls.add(currentStall);
        } else {
            endCurrentStall();
            classifyEndedStall(finalCounts);
        }
        return failedStalls.stream()
                .filter(stall ->
                        stall.maxIdleDuration().compareTo(maxIdleDurationWithFreeConnection.multipliedBy(2)) > 0)
                .map(Stall::deadlock)
                .max(comparing(PoolDeadlock::duration));
    }
}
