package io.lockbench.domain.analysis;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Trial;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.metrics.CpuUse;
import io.lockbench.domain.metrics.Distribution;
import io.lockbench.domain.metrics.Estimate;
import io.lockbench.domain.metrics.Evidence;
import io.lockbench.domain.metrics.Fairness;
import io.lockbench.domain.metrics.Invalidation;
import io.lockbench.domain.metrics.Latencies;
import io.lockbench.domain.metrics.Measurement;
import io.lockbench.domain.metrics.MetricValue;
import io.lockbench.domain.metrics.OperationWrites;
import io.lockbench.domain.metrics.Writes;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.operation.Timings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The metrics of one variant's orders, from its valid trials, and the summaries of its audits, reads, faults and errors. */
public final class VariantSummary implements ResultRow {
    private final Variant variant;
    private final List<Trial> allTrials;
    private final List<Measurement> measurements;
    private final List<Invalidation> invalidations;
    private final AuditSummary audits;
    private final CpuUse cpu;
    private final Distribution writeLatency;
    private final ReadSummary reads;
    private final ActivitySummary activity;

    public static List<VariantSummary> summarizeVariants(Result result) {
        return result.scenario().variants().stream()
                .map(variant -> of(variant, result))
                .toList();
    }

    private static VariantSummary of(Variant variant, Result result) {
        List<Trial> trials = result.getTrials(variant);
        return new VariantSummary(
                variant,
                trials,
                trials.stream().filter(Trial::isValid).toList(),
                result.findWarmUpAudit(variant).stream().toList(),
                trials);
    }

    /** Summarizes a single {@code trial} of this variant, even if it is invalid. */
    public VariantSummary summarizeTrial(Trial trial) {
        return new VariantSummary(variant, List.of(trial), List.of(trial), List.of(), allTrials);
    }

    private VariantSummary(
            Variant variant,
            List<Trial> allTrials,
            List<Trial> includedTrials,
            List<Audit> warmUpAudits,
            List<Trial> variantTrials) {
        this.variant = variant;
        this.allTrials = allTrials;
        this.measurements = includedTrials.stream().map(Trial::measurement).toList();
        this.invalidations = allTrials.stream()
                .flatMap(trial -> Stream.ofNullable(trial.invalidation()))
                .toList();
        this.audits = new AuditSummary(variant, allTrials, warmUpAudits);
        this.cpu = includedTrials.stream().map(Trial::cpu).reduce(CpuUse.NONE, CpuUse::plus);
        this.writeLatency = Distribution.mergeLatencies(listWriteLatencies());
        this.reads = new ReadSummary(measurements, variantTrials);
        this.activity = new ActivitySummary(includedTrials);
    }

    /** Returns a summary whose metrics also cover the invalid trials. */
    VariantSummary includeInvalidTrials() {
        return new VariantSummary(variant, allTrials, allTrials, List.of(), allTrials);
    }

    public Variant getVariant() {
        return variant;
    }

    @Override
    public MetricValue getValue(String columnName) {
        return Column.getByName(columnName).computeValue(this);
    }

    @Override
    public boolean lacksEvidence() {
        return getTrialCount() == 0 || Failures.hasOnlyErrors(this);
    }

    @Override
    public String getName() {
        return variant.getName();
    }

    public int getTrialCount() {
        return measurements.size();
    }

    /** Returns the reason for excluding each invalid trial. */
    public List<Invalidation> getInvalidations() {
        return invalidations;
    }

    /** Returns the share of sold-out responses in all trials, including invalid ones. */
    double getSoldOutShare() {
        List<Writes> writes =
                allTrials.stream().map(trial -> trial.measurement().writes()).toList();
        return (double) writes.stream()
                        .mapToLong(trial -> trial.countByStatus(Status.SOLD_OUT))
                        .sum()
                / writes.stream().mapToLong(Writes::offered).sum();
    }

    public CpuUse getCpuUse() {
        return cpu;
    }

    public Distribution getWriteLatency() {
        return writeLatency;
    }

    public long sumWrites(ToLongFunction<Writes> count) {
        return measurements.stream().map(Measurement::writes).mapToLong(count).sum();
    }

    public long countOrders(Status status) {
        return sumWrites(writes -> writes.countByStatus(status));
    }

    public long countOrders(Reason reason) {
        return sumWrites(writes -> writes.reasons().getOrDefault(reason, 0L));
    }

    /** Returns the sum of the timings of all orders. */
    public Timings getTotalTimings() {
        return measurements.stream().map(trial -> trial.writes().totalTimings()).reduce(Timings.NONE, Timings::plus);
    }

    /** Returns the sum of the latencies of all orders. */
    public double getTotalWriteNanos() {
        return writeLatency.getMeanMillis().toComparableValue() * 1e6 * (double) writeLatency.getCount();
    }

    /** Returns the valid trial with the median goodput, as the representative trial. */
    public Optional<Trial> findMedianTrial() {
        return allTrials.stream()
                .filter(Trial::isValid)
                .sorted(comparingDouble(trial -> trial.measurement().writes().getGoodputPerSecond()))
                .skip(getTrialCount() / 2)
                .findFirst();
    }

    public double getCompletedShare() {
        return (double) (sumWrites(Writes::offered) - countFailedOrders()) / sumWrites(Writes::offered);
    }

    public double getFailedShare() {
        return (double) countFailedOrders() / sumWrites(Writes::offered);
    }

    /** Returns the mean number of placed orders per trial. */
    double getPlacedPerTrial() {
        return (double) countOrders(Status.PLACED) / getTrialCount();
    }

    /** Counts the orders that failed or have an unknown outcome. */
    public long countFailedOrders() {
        return countOrders(Status.FAILED) + countOrders(Status.UNKNOWN);
    }

    /** Returns the sum of {@code count}, or NaN if the target does not report attempts and deadlocks. */
    public double sumIfReported(ToLongFunction<Writes> count) {
        return variant.settings().workload().reportsAttempts() ? (double) sumWrites(count) : Double.NaN;
    }

    /** Returns the target's count, or else the database's, or NaN if neither is known. */
    public double sumDeadlocks() {
        return variant.settings().workload().reportsAttempts()
                ? (double) sumWrites(Writes::deadlocks)
                : activity.sumDeadlocks();
    }

    /** Returns {@link #sumDeadlocks}, or 0 if that is unknown. */
    long countKnownDeadlocks() {
        return Math.round(sumDeadlocks());
    }

    boolean hasDeadlocks() {
        return sumDeadlocks() > 0 || findEvidence(Evidence::deadlock).isPresent();
    }

    public double getAttemptsPerOrder() {
        return sumIfReported(Writes::attempts) / sumWrites(Writes::offered);
    }

    /** Returns the maximum sampled value of {@code count}, or NaN if the pool was not sampled. */
    public double getMaxPoolCount(ToDoubleFunction<PoolCounts> count) {
        return measurements.stream()
                .flatMap(trial -> trial.timeline().points().stream())
                .flatMap(point -> Stream.ofNullable(point.pool()))
                .mapToDouble(count)
                .max()
                .orElse(Double.NaN);
    }

    public Estimate getGoodput() {
        return estimateMean(trial -> trial.writes().getGoodputPerSecond());
    }

    public Estimate getLogWriteP95() {
        return Estimate.logPercentileOf(listWriteLatencies(), 95);
    }

    /** Returns the mean of Jain's fairness index over the trials, or NaN unless the storm is a closed loop. */
    public double getFairness() {
        return estimateMean(trial -> {
                    Fairness fairness = trial.writes().fairness();
                    return fairness == null ? Double.NaN : fairness.index();
                })
                .value();
    }

    /** Returns the generator's lag over all orders and reads scheduled during the storms. */
    public Distribution getLag() {
        return Distribution.mergeLatencies(measurements.stream()
                .flatMap(trial -> Stream.of(trial.writes().lag(), trial.reads().lag()))
                .toList());
    }

    public Estimate estimateMean(ToDoubleFunction<Measurement> metric) {
        return Estimate.meanOf(measurements.stream().mapToDouble(metric).toArray());
    }

    /** Returns the user-defined operations. The list is empty for a built-in strategy, and if no trial recorded any. */
    public List<OperationSummary> getOperations() {
        return groupOperationTrials().values().stream()
                .map(OperationSummary::mergeTrials)
                .toList();
    }

    /** Returns, by operation name, the operation's requests in each trial. */
    Map<String, List<OperationWrites>> groupOperationTrials() {
        return measurements.stream()
                .flatMap(trial -> trial.writes().operations().stream())
                .collect(groupingBy(OperationWrites::name, LinkedHashMap::new, toList()));
    }

    public AuditSummary getAudits() {
        return audits;
    }

    public ReadSummary getReads() {
        return reads;
    }

    public ActivitySummary getActivity() {
        return activity;
    }

    public FaultSummary getFaults() {
        return new FaultSummary(allTrials);
    }

    public ErrorSummary getErrors() {
        return new ErrorSummary(measurements);
    }

    /** Returns the first non-null result of {@code extractor} over the evidence of the trials. */
    public <T> Optional<T> findEvidence(Function<Evidence, @Nullable T> extractor) {
        return allTrials.stream()
                .flatMap(trial -> Stream.ofNullable(extractor.apply(trial.evidence())))
                .findFirst();
    }

    private List<Latencies> listWriteLatencies() {
        return measurements.stream().map(trial -> trial.writes().latency()).toList();
    }
}
