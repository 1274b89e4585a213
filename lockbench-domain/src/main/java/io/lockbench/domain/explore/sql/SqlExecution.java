package io.lockbench.domain.explore.sql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lockbench.domain.Waits;
import io.lockbench.domain.explore.Execution;
import io.lockbench.domain.explore.ExecutionResult;
import io.lockbench.domain.explore.ExplorationTimeoutException;
import io.lockbench.domain.explore.LockWaits;
import io.lockbench.domain.explore.RowChanges;
import io.lockbench.domain.explore.Trace;
import io.lockbench.domain.explore.TraceEvent;
import io.lockbench.domain.invariant.Violation;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.sql.SqlOrderRunner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One schedule of {@link SqlActor}s. After each step, it waits until each statement has been answered or seen waiting. */
final class SqlExecution implements Execution {
    // These only decide how often the server is asked. No wait is inferred from them.
    private static final long MIN_POLL_NANOS = 200_000;
    private static final long MAX_POLL_NANOS = 5_000_000;

    // PostgreSQL aborts the first statement in a cycle whose timer expires. With these, that is the last one to start.
    private static final Duration LAST_WAITER_DEADLOCK_TIMEOUT = Duration.ofMillis(1);
    private static final Duration LATER_WAITER_DEADLOCK_TIMEOUT = Duration.ofMillis(50);

    private final ExplorationDatabase database;
    private final long deadlineNanos;
    private final BlockingQueue<SqlActor.Notification> notifications = new LinkedBlockingQueue<>();
    private final Map<Character, SqlActor> actors = new TreeMap<>();
    private final Map<Character, CompletableFuture<OrderResult>> results = new TreeMap<>();
    private final Set<Character> readyActors = new TreeSet<>();

    /** The actors that have a statement in flight. */
    private final Set<Character> runningActors = new TreeSet<>();

    private final List<TraceEvent> trace = new ArrayList<>();

    /** The events of the current step, by actor, so that their order does not depend on the threads. */
    private final Map<Character, List<TraceEvent>> pendingEvents = new TreeMap<>();

    /** The statements that have waited in any schedule. The server is asked sooner about those. */
    private final Set<String> blockingStatements;

    private final Auditor auditor;
    private boolean stalled;
    private char lastActor;
    private int stepCount;

    /** Guards all state while {@link #delegatedSelector} is set. */
    private final Object delegationLock = new Object();

    /** While it is set, an actor that pauses starts the next step itself, which saves one or two thread switches. */
    private @Nullable StepSelector delegatedSelector;

    /** Returns the violations of a schedule that has ended. */
    interface Auditor {
        List<Violation> findViolations(Map<Order, OrderResult> results, RowChanges changes);
    }

    SqlExecution(ExplorationDatabase database, Set<String> blockingStatements, Auditor auditor, long deadlineNanos) {
        this.blockingStatements = blockingStatements;
        this.database = database;
        this.auditor = auditor;
        this.deadlineNanos = deadlineNanos;
    }

    Consumer<SqlActor.Notification> getListener() {
        return this::receiveNotification;
    }

    /** Runs on the actor's thread. */
    private void receiveNotification(SqlActor.Notification notification) {
        synchronized (delegationLock) {
            if (delegatedSelector == null) {
                notifications.add(notification);
                return;
            }
            acceptNotification(notification);
            flushEvents();
            if (!readyActors.isEmpty()) {
                startStep(delegatedSelector);
            }
            if (runningActors.isEmpty() || isWaitLikely()) {
                delegatedSelector = null;
                delegationLock.notifyAll();
            }
        }
    }

    /** Starts the thread of {@code actor}. */
    void startActor(SqlActor actor, SqlOrderRunner runner, Executor executor) {
        actors.put(actor.getName(), actor);
        runningActors.add(actor.getName());
        results.put(actor.getName(), CompletableFuture.supplyAsync(() -> actor.runOrder(runner), executor));
    }

    /** Waits until each actor that was started has paused before its first statement, or has ended. */
    void waitUntilPaused() {
        waitForAnswersOrWaits(MAX_POLL_NANOS);
        flushEvents();
    }

    @Override
    public void runSteps(StepSelector selector) {
        while (!stalled && !readyActors.isEmpty()) {
            synchronized (delegationLock) {
                startStep(selector);
                if (!isWaitLikely()) {
                    delegateSteps(selector);
                }
            }
            waitUntilSettled();
        }
    }

    private void startStep(StepSelector selector) {
        lastActor = selector.selectActor(StringUtils.join(readyActors, ""));
        stepCount++;
        readyActors.remove(lastActor);
        Duration deadlockTimeout = readyActors.isEmpty() ? LAST_WAITER_DEADLOCK_TIMEOUT : LATER_WAITER_DEADLOCK_TIMEOUT;
        getActor(lastActor).resumeActor(runningActors.isEmpty() ? null : deadlockTimeout);
        runningActors.add(lastActor);
    }

    private boolean isWaitLikely() {
        return runningActors.size() > 1
                || blockingStatements.contains(getActor(lastActor).getStatementText());
    }

    /** Returns when the actors have ended, or when a step is slow or likely to wait. */
    private void delegateSteps(StepSelector selector) {
        delegatedSelector = selector;
        try {
            for (int seenCount = 0; delegatedSelector != null && seenCount != stepCount; ) {
                seenCount = stepCount;
                NANOSECONDS.timedWait(delegationLock, MAX_POLL_NANOS);
            }
        } catch (InterruptedException _) {
            throw Waits.createCancellation();
        } finally {
            delegatedSelector = null;
        }
    }

    private void waitUntilSettled() {
        LockWaits waits = waitForAnswersOrWaits(isWaitLikely() ? MIN_POLL_NANOS : MAX_POLL_NANOS);
        if (runningActors.contains(lastActor)) {
            String statement = getActor(lastActor).getStatementText();
            blockingStatements.add(statement);
            trace.add(new TraceEvent.Wait(lastActor, statement, waits.getBlockers(lastActor)));
        }
        trace.addAll(requireNonNullElse(pendingEvents.remove(lastActor), List.of()));
        flushEvents();
    }

    private void flushEvents() {
        pendingEvents.values().forEach(trace::addAll);
        pendingEvents.clear();
    }

    /** Returns the waits of the statements that are still in flight. A cycle is pending until the server picks a victim. */
    private LockWaits waitForAnswersOrWaits(long initialPollNanos) {
        long pollNanos = initialPollNanos;
        long progressNanos = System.nanoTime();
        while (!runningActors.isEmpty()) {
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new ExplorationTimeoutException();
            }
            SqlActor.Notification notification = pollNotification(pollNanos);
            if (notification != null) {
                acceptNotification(notification);
                pollNanos = initialPollNanos;
                progressNanos = System.nanoTime();
                continue;
            }
            Set<Character> activeActors = new HashSet<>(runningActors);
            activeActors.addAll(readyActors);
            LockWaits waits = database.findLockWaits(activeActors);
            if (!notifications.isEmpty() || !waits.blockersByActor().keySet().containsAll(runningActors)) {
                progressNanos = System.nanoTime();
            } else if (!waits.hasCycle()) {
                return waits;
            } else if (System.nanoTime() - progressNanos
                    > database.getDeadlockTimeout().plus(LockWaits.STALL_MARGIN).toNanos()) {
                stalled = true;
                return waits;
            }
            pollNanos = Math.min(2 * pollNanos, MAX_POLL_NANOS);
        }
        return new LockWaits(Map.of());
    }

    private SqlActor.@Nullable Notification pollNotification(long timeoutNanos) {
        try {
            return notifications.poll(timeoutNanos, NANOSECONDS);
        } catch (InterruptedException _) {
            throw Waits.createCancellation();
        }
    }

    private void acceptNotification(SqlActor.Notification notification) {
        char actor = notification.actor().getName();
        runningActors.remove(actor);
        pendingEvents.put(actor, notification.events());
        if (!notification.ended()) {
            readyActors.add(actor);
        }
    }

    @Override
    public ExecutionResult finishExecution() {
        if (stalled) {
            return ExecutionResult.createStalled(new Trace(trace));
        }
        Map<Order, OrderResult> resultsByOrder = new LinkedHashMap<>();
        results.forEach((actor, result) -> resultsByOrder.put(getActor(actor).getOrder(), Waits.waitFor(result)));
        RowChanges changes = database.readChanges();
        return new ExecutionResult(
                new Trace(trace),
                auditor.findViolations(resultsByOrder, changes),
                changes,
                actors.values().stream().anyMatch(SqlActor::hasWritten),
                /* stalled= */ false);
    }

    private SqlActor getActor(char name) {
        return requireNonNull(actors.get(name));
    }

    @Override
    public void close() {
        if (!results.values().stream().allMatch(CompletableFuture::isDone)) {
            actors.values().forEach(SqlActor::cancelActor);
            database.abortConnections();
        }
    }
}
