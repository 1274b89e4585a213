package io.lockbench.domain.analysis;

import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.metrics.MetricValue;
import io.lockbench.domain.metrics.Writes;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.stock.strategy.Traits;
import org.jspecify.annotations.Nullable;

/**
 * What a verdict states about a variant that passed its audit. Percentiles are in milliseconds.
 *
 * @param subjectName the name of the strategy, or else of the workload
 * @param traits null for the user's code, which declares none
 * @param readP95 empty if there was no probe
 * @param pool null if the pool is not LockBench's, or was not sampled
 */
public record VariantFacts(
        String name,
        String subjectName,
        int trialCount,
        @Nullable Traits traits,
        boolean hasHold,
        boolean holdIsPayment,
        long offeredCount,
        long placedCount,
        long soldOutCount,
        long rejectedCount,
        long failedCount,
        long deadlockCount,
        double goodputPerSecond,
        MetricValue writeP95,
        MetricValue readP95,
        boolean readsStalled,
        @Nullable PoolUse pool) {
    /** The pool of each instance has {@code size} connections, and all instances used at most {@code maxActiveCount}. */
    public record PoolUse(int size, int instanceCount, int maxActiveCount) {}

    static VariantFacts of(VariantSummary row) {
        Settings settings = row.getVariant().settings();
        double maxActiveCount = row.getMaxPoolCount(PoolCounts::active);
        return new VariantFacts(
                row.getName(),
                settings.workload().getSubjectName(),
                row.getTrialCount(),
                settings.workload().isUserCode() ? null : row.getVariant().traits(),
                settings.getHold().isPositive(),
                settings.getStock().hasPayment(),
                row.sumWrites(Writes::offered),
                row.countOrders(Status.PLACED),
                row.countOrders(Status.SOLD_OUT),
                row.countOrders(Status.REJECTED),
                row.countFailedOrders(),
                row.countKnownDeadlocks(),
                row.getGoodput().value(),
                row.getWriteLatency().getPercentileMillis(95),
                row.getReads().getP95(),
                row.getReads().hasStalled(),
                settings.workload()
                        .findPool()
                        .filter(_ -> !Double.isNaN(maxActiveCount))
                        .map(pool -> new PoolUse(pool.size(), settings.getInstanceCount(), (int) maxActiveCount))
                        .orElse(null));
    }
}
