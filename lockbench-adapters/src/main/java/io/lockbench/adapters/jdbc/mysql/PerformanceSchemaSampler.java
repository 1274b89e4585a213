package io.lockbench.adapters.jdbc.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.lockbench.adapters.jdbc.MonitorConnection;
import io.lockbench.adapters.jdbc.ServerSamples;
import io.lockbench.domain.activity.ActivityRecorder;
import io.lockbench.domain.activity.ServerSample;
import io.lockbench.domain.activity.SessionSample;
import io.lockbench.domain.activity.SessionSample.LockWait;
import io.lockbench.domain.activity.SessionSample.State;
import io.lockbench.domain.activity.Visibility;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Samples the sessions of a target in the performance schema of MySQL 8 or later. */
final class PerformanceSchemaSampler {
    /** It also fails on MariaDB, and without access to a table that every sample reads. */
    private static final String INSTRUMENTATION_QUERY = """
        WITH enabled AS (
            SELECT name FROM performance_schema.setup_consumers WHERE enabled = 'YES'
            UNION ALL SELECT name FROM performance_schema.setup_instruments WHERE enabled = 'YES'
                AND (name IN ('transaction', 'wait/lock/metadata/sql/mdl') OR name LIKE 'statement/%' AND timed = 'YES'))
        SELECT name FROM enabled
        WHERE EXISTS (SELECT 1 FROM performance_schema.threads
            LEFT JOIN performance_schema.events_statements_current USING (thread_id)
            LEFT JOIN performance_schema.events_transactions_current USING (thread_id) WHERE thread_id = PS_CURRENT_THREAD_ID())""";

    private static final Map<Visibility, List<String>> REQUIRED_NAMES = Map.of(
            Visibility.STATEMENTS,
            List.of(
                    "thread_instrumentation",
                    "events_statements_current",
                    "statement/abstract/new_packet",
                    "statement/abstract/Query",
                    "statement/sql/select",
                    "statement/sql/update"),
            Visibility.TRANSACTIONS,
            List.of(
                    "thread_instrumentation",
                    "events_statements_current",
                    "events_transactions_current",
                    "transaction"),
            Visibility.LOCK_WAITS,
            List.of("wait/lock/metadata/sql/mdl"));

    private final MonitorConnection connection;
    private final MySqlTarget target;
    private final RowLockWaits rowLocks;
    private final StatementTracker statements;
    private final Set<Visibility> unavailable = EnumSet.noneOf(Visibility.class);
    private final Set<Long> targetThreadIds = new HashSet<>();
    private final boolean recordsEvents;
    private long longIdleCount;
    private long unknownStatementCount;

    private PerformanceSchemaSampler(MonitorConnection connection, MySqlTarget target, List<String> enabledNames) {
        this.connection = connection;
        this.target = target;
        this.rowLocks = new RowLockWaits(connection, TransactionOwners.Verification.IF_AMBIGUOUS);
        this.statements = new StatementTracker(connection);
        this.recordsEvents = enabledNames.contains("events_statements_current");
        REQUIRED_NAMES.forEach((visibility, names) -> {
            if (!enabledNames.contains("global_instrumentation") || !enabledNames.containsAll(names)) {
                unavailable.add(visibility);
            }
        });
    }

    /** Returns empty if the performance schema is off, or the account cannot read it. */
    static Optional<PerformanceSchemaSampler> openSampler(MonitorConnection connection, MySqlTarget target) {
        return connection
                .queryIfPermitted(INSTRUMENTATION_QUERY, (row, _) -> row.getString(1))
                .filter(names -> !names.isEmpty())
                .map(names -> new PerformanceSchemaSampler(connection, target, names));
    }

    /** The waits are read first, so that the threads of their blockers can be read with the target's. */
    ServerSample readSample() {
        long startNanos = System.nanoTime();
        Optional<MetadataLocks> visibleMetadataLocks = MetadataLocks.readLocks(connection);
        Optional<Map<Long, RowLockWaits.Wait>> visibleRowWaits = rowLocks.readWaits();
        if (visibleMetadataLocks.isEmpty() || visibleRowWaits.isEmpty()) {
            unavailable.add(Visibility.LOCK_WAITS);
        }
        MetadataLocks metadataLocks = visibleMetadataLocks.orElseGet(MetadataLocks::createEmpty);
        Map<Long, RowLockWaits.Wait> rowWaits = visibleRowWaits.orElse(Map.of());
        Set<Long> blockerThreadIds = Stream.concat(
                        metadataLocks.getRequests().values().stream(),
                        rowWaits.values().stream().map(RowLockWaits.Wait::request))
                .flatMap(request -> request.blockerThreadIds().stream())
                .collect(toSet());
        Map<Long, MySqlThread> threads = MySqlThread.readThreads(connection, target, blockerThreadIds, recordsEvents);
        statements.recordSample(threads, metadataLocks, Duration.ofNanos(System.nanoTime() - startNanos));
        List<SessionSample> targetSessions = new ArrayList<>();
        List<SessionSample> otherSessions = new ArrayList<>();
        for (MySqlThread thread : threads.values()) {
            LockWait lockWait = findLockWait(thread, metadataLocks, rowWaits.get(thread.threadId()), threads);
            SessionSample session =
                    toSample(thread, lockWait, metadataLocks, blockerThreadIds.contains(thread.threadId()));
            (thread.isTarget() ? targetSessions : otherSessions).add(session);
            if (thread.isTarget()) {
                recordVisibility(thread, session);
            }
        }
        return ServerSamples.createSample(targetSessions, otherSessions);
    }

    private @Nullable LockWait findLockWait(
            MySqlThread thread,
            MetadataLocks metadataLocks,
            RowLockWaits.@Nullable Wait rowWait,
            Map<Long, MySqlThread> threads) {
        if (rowWait != null && isCurrent(rowWait.request(), thread)) {
            return new LockWait(
                    rowLocks.describeRequest(rowWait, requireNonNullElse(thread.statement(), "")),
                    listBlockerIds(rowWait.request(), threads));
        }
        PendingLock request = metadataLocks.getRequests().get(thread.threadId());
        return request != null && isCurrent(request, thread)
                ? new LockWait(metadataLocks.describeRequest(request), listBlockerIds(request, threads))
                : null;
    }

    /** Returns whether {@code thread} is still running the statement that made {@code request}. */
    private static boolean isCurrent(PendingLock request, MySqlThread thread) {
        return thread.running() && thread.getEventId() < request.eventId();
    }

    private static List<Long> listBlockerIds(PendingLock request, Map<Long, MySqlThread> threads) {
        return request.blockerThreadIds().stream()
                .filter(threads::containsKey)
                .map(id -> requireNonNull(threads.get(id)).sessionId())
                .toList();
    }

    private SessionSample toSample(
            MySqlThread thread, @Nullable LockWait lockWait, MetadataLocks metadataLocks, boolean isBlocker) {
        long threadId = thread.threadId();
        boolean holdsNamedLock = metadataLocks.holdsNamedLock(threadId);
        boolean holdsLocks = holdsNamedLock
                || metadataLocks.holdsWriteLock(threadId)
                || (thread.serializable()
                        && thread.transactionEventId() > 0
                        && !metadataLocks.listLockedTables(threadId).isEmpty())
                || statements.hasSharedLockingRead(thread)
                || (isBlocker && thread.isIdleInTransaction());
        return new SessionSample(
                thread.sessionId(),
                classifyState(thread, lockWait),
                statements.findLatestStatement(thread),
                thread.getEventId(),
                thread.stateDuration(),
                holdsLocks,
                holdsNamedLock,
                lockWait);
    }

    private static State classifyState(MySqlThread thread, @Nullable LockWait lockWait) {
        if (thread.running()) {
            return lockWait == null ? State.RUNNING : State.WAITING;
        }
        return thread.isIdleInTransaction() ? State.IDLE_IN_TRANSACTION : State.IDLE;
    }

    private void recordVisibility(MySqlThread thread, SessionSample session) {
        targetThreadIds.add(thread.threadId());
        if (!thread.instrumented()) {
            unavailable.addAll(Set.of(Visibility.STATEMENTS, Visibility.TRANSACTIONS));
        }
        if (thread.isIdleInTransaction() && thread.stateDuration().compareTo(ActivityRecorder.MIN_IDLE_DURATION) >= 0) {
            longIdleCount++;
            unknownStatementCount += session.statement() == null ? 1 : 0;
        }
    }

    /** Statements are also unavailable if most idle transactions followed a prepared statement that is unknown. */
    Set<Visibility> listUnavailable() {
        Set<Visibility> result = new HashSet<>(unavailable);
        if (unknownStatementCount > longIdleCount / 2) {
            result.add(Visibility.STATEMENTS);
        }
        return result;
    }

    /** Returns the target's threads in all samples so far. */
    Set<Long> getTargetThreadIds() {
        return targetThreadIds;
    }
}
