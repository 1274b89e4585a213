package io.lockbench.domain.analysis;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Names;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.metrics.CpuUse;
import io.lockbench.domain.metrics.Evidence;
import io.lockbench.domain.metrics.Reads;
import io.lockbench.domain.metrics.Writes;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.Deployment;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A cause of poor performance. Each is detected from measurements, independently of the strategy. */
public enum Cause {
    @JsonProperty("pool-deadlock")
    POOL_DEADLOCK,
    @JsonProperty("leaked-transaction")
    LEAKED_TRANSACTION,
    @JsonProperty("leaked-lock")
    LEAKED_LOCK,
    @JsonProperty("metadata-lock-queue")
    METADATA_LOCK_QUEUE,
    @JsonProperty("idle-transaction")
    IDLE_TRANSACTION,
    @JsonProperty("lock-waits")
    LOCK_WAITS,
    @JsonProperty("slow-statement")
    SLOW_STATEMENT,
    @JsonProperty("exhausted-pool")
    EXHAUSTED_POOL,
    @JsonProperty("exhausted-threads")
    EXHAUSTED_THREADS,
    @JsonProperty("retry-storm")
    RETRY_STORM,
    @JsonProperty("deadlocks")
    DEADLOCKS,
    @JsonProperty("starved-writers")
    STARVED_WRITERS,
    @JsonProperty("saturated-machine")
    SATURATED_MACHINE,
    /** Reads stalled, and no measurement identifies the cause. */
    @JsonProperty("unexplained-stall")
    UNEXPLAINED_STALL;

    static final double MAJORITY_SHARE = 0.5;
    static final double SATURATED_CPU_SHARE = 0.9;
    private static final double RETRY_STORM_MIN_ATTEMPTS = 3;

    /** Returns the symptom of this cause in {@code row}, or empty if there is none. */
    Optional<Symptom> findSymptom(VariantSummary row) {
        ActivityDiagnoser database = new ActivityDiagnoser(row);
        // A second pool or an admission limit does not help against a cause that blocks every connection.
        boolean isBlocked = database.hasBlockingCause();
        return Optional.ofNullable(
                switch (this) {
                    case POOL_DEADLOCK -> database.detectPoolDeadlock();
                    case LEAKED_TRANSACTION -> database.detectLeakedTransaction();
                    case LEAKED_LOCK -> database.detectLeakedLock();
                    case METADATA_LOCK_QUEUE -> database.detectMetadataLockQueue();
                    case IDLE_TRANSACTION -> database.detectIdleTransaction();
                    case LOCK_WAITS -> database.detectLockWaits();
                    case SLOW_STATEMENT -> database.detectSlowStatement();
                    case EXHAUSTED_POOL -> isBlocked ? null : detectPoolExhaustion(row);
                    case EXHAUSTED_THREADS -> detectThreadExhaustion(row);
                    case RETRY_STORM -> isBlocked ? null : detectRetryStorm(row);
                    case DEADLOCKS -> detectDeadlocks(row);
                    case STARVED_WRITERS -> isBlocked ? null : detectStarvation(row);
                    case SATURATED_MACHINE -> detectCpuSaturation(row);
                    case UNEXPLAINED_STALL -> database.explainsStall() ? null : detectUnexplainedStall(row);
                });
    }

    /** Returns whether the symptom names statements, which differ between variants. */
    boolean namesStatements() {
        return switch (this) {
            case POOL_DEADLOCK,
                    LEAKED_TRANSACTION,
                    LEAKED_LOCK,
                    METADATA_LOCK_QUEUE,
                    IDLE_TRANSACTION,
                    LOCK_WAITS,
                    SLOW_STATEMENT,
                    DEADLOCKS -> true;
            case EXHAUSTED_POOL,
                    EXHAUSTED_THREADS,
                    RETRY_STORM,
                    STARVED_WRITERS,
                    SATURATED_MACHINE,
                    UNEXPLAINED_STALL -> false;
        };
    }

    /** Returns a score that ranks the affected rows. The row with the highest score represents the others. */
    double computeSeverity(VariantSummary row) {
        return switch (this) {
            case EXHAUSTED_POOL, EXHAUSTED_THREADS, UNEXPLAINED_STALL ->
                row.getReads().getP95().toComparableValue();
            case POOL_DEADLOCK,
                    LEAKED_TRANSACTION,
                    LEAKED_LOCK,
                    METADATA_LOCK_QUEUE,
                    IDLE_TRANSACTION,
                    LOCK_WAITS,
                    SLOW_STATEMENT ->
                row.getWriteLatency().getPercentileMillis(95).toComparableValue();
            case RETRY_STORM -> row.getAttemptsPerOrder();
            case DEADLOCKS -> (double) row.countKnownDeadlocks();
            case STARVED_WRITERS -> -row.getFairness();
            case SATURATED_MACHINE -> row.getCpuUse().getBusyShare();
        };
    }

    private static double computeReadTimeShare(VariantSummary row, ToLongFunction<Reads> nanosExtractor) {
        return row.estimateMean(trial -> (double) nanosExtractor.applyAsLong(trial.reads()))
                        .value()
                / row.estimateMean(trial -> (double) trial.reads().totalNanos()).value();
    }

    /** Returns the mean number of concurrent orders in a step whose total time is {@code nanos} (Little's law). */
    private static double computeMeanConcurrency(VariantSummary row, long nanos) {
        return nanos
                / 1e9
                / (row.estimateMean(trial -> trial.writes().seconds()).value() * row.getTrialCount());
    }

    private static @Nullable Symptom detectPoolExhaustion(VariantSummary row) {
        double share = computeReadTimeShare(row, Reads::connectionNanos);
        boolean timedOut = row.getErrors()
                .findFirstReadError()
                .filter(Names.toExternalName(Reason.POOL_TIMEOUT)::equals)
                .isPresent();
        // An exhausted connection pool can also exhaust the threads, in which case reads wait for both.
        boolean waitedForConnection = share >= MAJORITY_SHARE
                || (share > 0.2 && share > MAJORITY_SHARE * computeReadTimeShare(row, Reads::serverNanos));
        if (!row.getReads().hasStalled() || !(waitedForConnection || timedOut)) {
            return null;
        }
        Settings settings = row.getVariant().settings();
        double active = row.getMaxPoolCount(PoolCounts::active);
        Symptom.PoolUsage poolUsage = Double.isNaN(active)
                ? null
                : new Symptom.PoolUsage(
                        active,
                        active >= settings.workload().findPool().orElseThrow().size() * settings.getInstanceCount());
        return new Symptom.PoolExhaustion(
                waitedForConnection ? share : null,
                poolUsage,
                computeMeanConcurrency(row, row.getTotalTimings().databaseNanos()),
                classifyStatements(settings));
    }

    private static Symptom.StatementKind classifyStatements(Settings settings) {
        if (settings.workload().isUserCode()) {
            return Symptom.StatementKind.USER_DEFINED;
        }
        return settings.getStock().products() == 1
                ? Symptom.StatementKind.SINGLE_ROW_LOCK
                : Symptom.StatementKind.MULTIPLE_ROW_LOCKS;
    }

    private static @Nullable Symptom detectThreadExhaustion(VariantSummary row) {
        Settings settings = row.getVariant().settings();
        double outsideShare = 1 - computeReadTimeShare(row, Reads::serverNanos);
        boolean hasBoundedThreadPool =
                settings.getVia() == Deployment.Via.HTTP && settings.getThreads() == Deployment.Threads.PLATFORM;
        if (!row.getReads().hasStalled()
                || !hasBoundedThreadPool
                || !(outsideShare >= MAJORITY_SHARE)
                || detectCpuSaturation(row) != null) {
            return null;
        }
        return new Symptom.ThreadExhaustion(
                outsideShare, computeMeanConcurrency(row, row.getTotalTimings().totalNanos()));
    }

    private static @Nullable Symptom detectRetryStorm(VariantSummary row) {
        if (!(row.getAttemptsPerOrder() >= RETRY_STORM_MIN_ATTEMPTS)
                || row.sumWrites(Writes::deadlocks)
                        > MAJORITY_SHARE
                                * (double) (row.sumWrites(Writes::attempts) - row.sumWrites(Writes::offered))) {
            return null;
        }
        return new Symptom.RetryStorm(
                row.getAttemptsPerOrder(), row.getTotalTimings().backoffNanos() / row.getTotalWriteNanos());
    }

    private static @Nullable Symptom detectDeadlocks(VariantSummary row) {
        return row.hasDeadlocks()
                ? new Symptom.Deadlocks(
                        row.countKnownDeadlocks(),
                        row.sumWrites(Writes::offered),
                        row.findEvidence(Evidence::deadlock).orElse(null),
                        row.findEvidence(Evidence::deadlockText).orElse(null))
                : null;
    }

    private static @Nullable Symptom detectStarvation(VariantSummary row) {
        // With only one or two orders per writer, random variation alone lowers the fairness index.
        boolean hasEnoughOrders = row.sumWrites(Writes::offered) - row.countFailedOrders()
                >= 3L
                        * row.getTrialCount()
                        * row.getVariant().settings().storm().getMaxInFlight();
        return row.getFairness() < MAJORITY_SHARE && hasEnoughOrders
                ? new Symptom.Starvation(
                        row.getFairness(), row.getWriteLatency().getMaxMillis())
                : null;
    }

    private static @Nullable Symptom detectCpuSaturation(VariantSummary row) {
        CpuUse cpu = row.getCpuUse();
        // The OS accounts CPU time in ticks, so the busy share of a short storm is unreliable.
        return cpu.available() >= 2 && cpu.getBusyShare() >= SATURATED_CPU_SHARE
                ? new Symptom.CpuSaturation(Math.min(1, cpu.getBusyShare()))
                : null;
    }

    private static @Nullable Symptom detectUnexplainedStall(VariantSummary row) {
        if (!row.getReads().hasStalled()
                || detectPoolExhaustion(row) != null
                || detectThreadExhaustion(row) != null
                || detectCpuSaturation(row) != null) {
            return null;
        }
        double serverShare = computeReadTimeShare(row, Reads::serverNanos);
        return serverShare > 0
                ? new Symptom.UnexplainedStall(
                        1 - serverShare, serverShare - computeReadTimeShare(row, Reads::connectionNanos))
                : new Symptom.StallWithoutTimings(
                        row.getActivity().getSampleCount() > 0,
                        row.getActivity().listUnavailable().isEmpty());
    }
}
