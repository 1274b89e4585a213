package io.lockbench.domain.analysis;

import io.lockbench.domain.experiment.Trial;
import io.lockbench.domain.metrics.Distribution;
import io.lockbench.domain.metrics.Estimate;
import io.lockbench.domain.metrics.Latencies;
import io.lockbench.domain.metrics.Measurement;
import io.lockbench.domain.metrics.MetricValue;
import io.lockbench.domain.metrics.Reads;
import java.util.List;
import java.util.stream.Stream;

/** The probe's reads in the trials of one variant: during the storm, and idle before it. */
public final class ReadSummary {
    private static final double MIN_STALL_RATIO = 10;

    /** Up to this idle p95, whether reads have stalled does not depend on it. */
    public static final double MAX_FAST_IDLE_MILLIS = Reads.STALL_THRESHOLD.toMillis() / MIN_STALL_RATIO;

    private final List<Latencies> trialLatencies;
    private final Distribution latency;
    private final Distribution idleLatency;

    /** {@code variantTrials} supply the idle reads if {@code measurements} skipped the idle probe. */
    ReadSummary(List<Measurement> measurements, List<Trial> variantTrials) {
        this.trialLatencies =
                measurements.stream().map(trial -> trial.reads().latency()).toList();
        this.latency = Distribution.mergeLatencies(trialLatencies);
        Distribution ownIdleLatency = mergeIdleReads(measurements.stream());
        this.idleLatency = ownIdleLatency.getCount() == 0 && latency.getCount() > 0
                ? mergeIdleReads(variantTrials.stream().filter(Trial::isValid).map(Trial::measurement))
                : ownIdleLatency;
    }

    private static Distribution mergeIdleReads(Stream<Measurement> measurements) {
        return Distribution.mergeLatencies(
                measurements.map(trial -> trial.idleReads().latency()).toList());
    }

    public Distribution getLatency() {
        return latency;
    }

    public MetricValue getP95() {
        return latency.getPercentileMillis(95);
    }

    public MetricValue getIdleP95() {
        return idleLatency.getPercentileMillis(95);
    }

    public MetricValue getBleedRatio() {
        return getP95().dividedBy(getIdleP95());
    }

    /** Returns whether the read p95 exceeds the stall threshold, and is at least ten times the idle p95. */
    public boolean hasStalled() {
        return getP95().toComparableValue() > Reads.STALL_THRESHOLD.toMillis()
                && getBleedRatio().toComparableValue() >= MIN_STALL_RATIO;
    }

    public double getFailedShare() {
        return (double) latency.getFailureCount() / latency.getCount();
    }

    public Estimate getLogP95() {
        return Estimate.logPercentileOf(trialLatencies, 95);
    }
}
