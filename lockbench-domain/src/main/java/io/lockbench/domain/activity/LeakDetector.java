package io.lockbench.domain.activity;

import io.lockbench.domain.activity.SessionSample.State;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Finds the named locks and transactions that requests left on their connections after a storm. Not thread-safe. */
final class LeakDetector {
    /** If a transaction is idle for this long while a connection is free, it is not waiting for the pool. */
    private static final Duration MIN_ABANDONED_DURATION = Duration.ofSeconds(1);

    private static final int MAX_STATEMENT_COUNT = 10_000;

    private final Map<Long, SessionSample> initialSessions = new HashMap<>();
    private final Set<Long> blockerIds = new HashSet<>();
    private final Set<Long> usedSessionIds = new HashSet<>();
    private final Map<Long, Long> abandonedStatementIds = new HashMap<>();
    private final Map<String, Long> firstSessionIds = new HashMap<>();

    /** The statements of more than one session. A background job's own connection ends in none of them. */
    private final Set<String> sharedStatements = new HashSet<>();

    void recordInitialSample(List<SessionSample> sessions) {
        sessions.forEach(session -> initialSessions.put(session.sessionId(), session));
    }

    /** Returns whether {@code session} has been in one statement or transaction since before the storm, as a standby is. */
    boolean isUnchanged(SessionSample session) {
        SessionSample initial = initialSessions.get(session.sessionId());
        return initial != null && initial.state() == session.state() && initial.statementId() == session.statementId();
    }

    void recordSample(List<SessionSample> sessions) {
        boolean hasFreeConnection = sessions.stream()
                .anyMatch(session -> session.state() == State.IDLE && usedSessionIds.contains(session.sessionId()));
        for (SessionSample session : sessions) {
            if (!isUnchanged(session)) {
                usedSessionIds.add(session.sessionId());
            }
            if (session.lockWait() != null && session.lockWait().lock().kind() == DatabaseLock.Kind.NAMED) {
                blockerIds.addAll(session.lockWait().blockerIds());
            }
            if (hasFreeConnection
                    && session.state() == State.IDLE_IN_TRANSACTION
                    && session.stateDuration().compareTo(MIN_ABANDONED_DURATION) >= 0) {
                abandonedStatementIds.put(session.sessionId(), session.statementId());
            }
            recordStatement(session);
        }
    }

    private void recordStatement(SessionSample session) {
        String statement = session.statement();
        if (statement != null
                && firstSessionIds.size() < MAX_STATEMENT_COUNT
                && firstSessionIds.computeIfAbsent(statement, _ -> session.sessionId()) != session.sessionId()) {
            sharedStatements.add(statement);
        }
    }

    /** Returns the suspects among {@code sessions}. One has leaked its lock or transaction if it then stays unchanged. */
    List<SessionSample> findSuspects(List<SessionSample> sessions, OrderCounts counts) {
        sessions.forEach(this::recordStatement);
        return sessions.stream()
                .filter(session -> switch (session.state()) {
                    case IDLE ->
                        session.holdsNamedLock()
                                && (blockerIds.contains(session.sessionId())
                                        || (servedRequests(session, sessions) && !heldLockInitially(session)));
                    // An unanswered request may still be using its transaction.
                    case IDLE_IN_TRANSACTION ->
                        !isUnchanged(session)
                                && (counts.unansweredCount() == 0
                                        ? servedRequests(session, sessions)
                                        : Objects.equals(
                                                abandonedStatementIds.get(session.sessionId()), session.statementId()));
                    case RUNNING, WAITING -> false;
                })
                .toList();
    }

    private boolean servedRequests(SessionSample session, List<SessionSample> sessions) {
        return sessions.stream()
                        .filter(other -> other.sessionId() != session.sessionId())
                        .allMatch(this::isUnchanged)
                || session.statement() == null
                || sharedStatements.contains(session.statement());
    }

    /** Such a lock may be a leader election's. */
    private boolean heldLockInitially(SessionSample session) {
        SessionSample initial = initialSessions.get(session.sessionId());
        return initial != null && initial.holdsNamedLock();
    }
}
