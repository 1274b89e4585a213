package io.lockbench.domain.analysis;

import io.lockbench.domain.activity.DatabaseActivity.BlockerState;
import io.lockbench.domain.activity.DatabaseActivity.IdleTransaction;
import io.lockbench.domain.activity.DatabaseActivity.Wait;
import io.lockbench.domain.activity.DatabaseLock;
import io.lockbench.domain.analysis.ActivitySummary.WaitGroup;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Detects the causes that the samples of a variant's database sessions show. Each method returns null if there is none. */
final class ActivityDiagnoser {
    private static final int MIN_SAMPLE_COUNT = 5;

    // A connection that holds a lock, and one waiter per instance, are normal for a correct service.
    private static final double MIN_WAIT_SHARE = 0.25;
    private static final double MIN_WAIT_SHARE_IF_READS_STALL = 0.1;
    private static final double MIN_QUEUED_SHARE = 0.1;
    private static final double MIN_MEAN_CONNECTION_COUNT = 2;

    private static final double MIN_IDLE_MILLIS_IF_SATURATED = 25;

    private final ActivitySummary activity;
    private final boolean readsStalled;
    private final boolean hasDeadlocks;
    private final boolean isCpuSaturated;

    ActivityDiagnoser(VariantSummary row) {
        this.activity = row.getActivity();

        this.hasDeadlocks = row.hasDeadlocks();
        this.isCpuSaturated = row.getCpuUse().getBusyShare() >= Cause.SATURATED_CPU_SHARE;
        // On saturated cores, reads stall whatever the database does, so the stall is no evidence.
        this.readsStalled = row.getReads().hasStalled() && !isCpuSaturated;
    }

    @Nullable
    Symptom detectLeakedTransaction() {
        return activity.findLeakedTransactions()
                .map(Symptom.LeakedTransaction::new)
                .orElse(null);
    }

    /** Leaked transactions also stop the whole pool in the end. */
    @Nullable
    Symptom detectPoolDeadlock() {
        return detectLeakedTransaction() != null
                ? null
                : activity.findPoolDeadlock().map(Symptom.PoolDeadlock::new).orElse(null);
    }

    @Nullable
    Symptom detectLeakedLock() {
        return activity.getMaxLeakedLockCount() == 0
                ? null
                : new Symptom.LeakedLock(
                        activity.getMaxLeakedLockCount(),
                        activity.groupWaits().stream()
                                .filter(group -> group.mainWait().lock().kind() == DatabaseLock.Kind.NAMED)
                                .findFirst()
                                .map(this::describeWait)
                                .orElse(null));
    }

    /** A short queue is reported too: it blocks every statement on the table, for as long as the oldest transaction lasts. */
    @Nullable
    Symptom detectMetadataLockQueue() {
        List<Wait> queuedWaits = activity.listWaits().stream()
                .filter(wait -> wait.blockerState() == BlockerState.WAITING)
                .toList();
        long queuedCount = ActivitySummary.sumSamples(queuedWaits);
        if (queuedCount < MIN_SAMPLE_COUNT
                || (!readsStalled && activity.computeShare(queuedCount) < MIN_QUEUED_SHARE)) {
            return null;
        }
        Wait queued = queuedWaits.getFirst();
        return new Symptom.MetadataLockQueue(
                describeWait(new WaitGroup(queued, queuedCount)),
                activity.listWaits().stream()
                        .filter(wait -> Objects.equals(wait.statement(), queued.blockerStatement()))
                        .findFirst()
                        .orElse(null));
    }

    @Nullable
    Symptom detectIdleTransaction() {
        if (hasBlockingCause()) {
            return null;
        }
        Optional<WaitGroup> waits = findSignificantWait();
        if (waits.isPresent()) {
            return waits.flatMap(group -> findIdleBlocker(group.mainWait())
                            .map(idle -> describeIdleTransaction(idle, describeWait(group))))
                    .orElse(null);
        }
        List<IdleTransaction> harmful = streamIdleTransactions()
                .filter(idle -> idle.holdsLocks() || readsStalled)
                .toList();
        return occupiesPool(harmful.stream()
                        .mapToLong(IdleTransaction::sessionSampleCount)
                        .sum())
                ? describeIdleTransaction(harmful.getFirst(), null)
                : null;
    }

    /** Any lock has some waits, so they are a problem only if they occupy most of the pool. A deadlock explains its own waits. */
    @Nullable
    Symptom detectLockWaits() {
        if (hasBlockingCause()
                || hasDeadlocks
                || !(readsStalled || occupiesPool(ActivitySummary.sumSamples(activity.listWaits())))) {
            return null;
        }
        return findSignificantWait()
                .filter(group -> findIdleBlocker(group.mainWait()).isEmpty())
                .map(this::describeWait)
                .orElse(null);
    }

    @Nullable
    Symptom detectSlowStatement() {
        if (!readsStalled || hasBlockingCause() || findSignificantWait().isPresent()) {
            return null;
        }
        return activity.listRunningStatements().stream()
                .limit(1)
                .filter(running -> occupiesPool(running.sessionSampleCount()))
                .map(running -> new Symptom.SlowStatement(
                        running.statement(), activity.computeShare(running.sessionSampleCount())))
                .findFirst()
                .orElse(null);
    }

    /** Returns whether a cause stops all progress, so that the other symptoms are its effects. */
    boolean hasBlockingCause() {
        return detectLeakedTransaction() != null
                || detectPoolDeadlock() != null
                || detectLeakedLock() != null
                || detectMetadataLockQueue() != null;
    }

    boolean explainsStall() {
        return hasBlockingCause()
                || findSignificantWait().isPresent()
                || detectIdleTransaction() != null
                || detectSlowStatement() != null;
    }

    private boolean occupiesPool(long sessionSampleCount) {
        return activity.getSampleCount() >= MIN_SAMPLE_COUNT
                && activity.computeShare(sessionSampleCount) >= Cause.MAJORITY_SHARE
                && activity.computeMeanCount(sessionSampleCount) >= MIN_MEAN_CONNECTION_COUNT;
    }

    /** Returns the longest wait, if all waits together took enough of the connections' time. */
    private Optional<WaitGroup> findSignificantWait() {
        long waitCount = ActivitySummary.sumSamples(activity.listWaits());
        double share = activity.computeShare(waitCount);
        boolean isSignificant = readsStalled
                ? share >= MIN_WAIT_SHARE_IF_READS_STALL
                : share >= MIN_WAIT_SHARE && activity.computeMeanCount(waitCount) >= MIN_MEAN_CONNECTION_COUNT;
        return isSignificant && activity.getSampleCount() >= MIN_SAMPLE_COUNT
                ? activity.groupWaits().stream().findFirst()
                : Optional.empty();
    }

    /** On saturated cores, a transaction also waits for a core after each of its statements. Slow work follows only one. */
    private Stream<IdleTransaction> streamIdleTransactions() {
        return activity.listIdleTransactions().stream()
                .filter(idle -> !isCpuSaturated
                        || (idle.estimateIdleMillis() >= MIN_IDLE_MILLIS_IF_SATURATED
                                && 3 * idle.sessionSampleCount() >= 2 * activity.sumIdleSamples()));
    }

    /** A gap lock has a remedy of its own, whatever its holder does. */
    private Optional<IdleTransaction> findIdleBlocker(Wait wait) {
        if (wait.blockerState() != BlockerState.IDLE || wait.lock().kind() == DatabaseLock.Kind.GAP) {
            return Optional.empty();
        }
        return streamIdleTransactions()
                .filter(idle -> Objects.equals(idle.statement(), wait.blockerStatement()))
                .findFirst();
    }

    private Symptom.LockWaits describeWait(WaitGroup group) {
        return new Symptom.LockWaits(group.mainWait(), activity.computeShare(group.sessionSampleCount()));
    }

    private Symptom describeIdleTransaction(IdleTransaction idle, Symptom.@Nullable LockWaits waits) {
        return new Symptom.IdleTransaction(
                idle.statement(),
                idle.holdsLocks() || waits != null,
                idle.estimateIdleMillis(),
                activity.computeShare(idle.sessionSampleCount()),
                waits);
    }
}
