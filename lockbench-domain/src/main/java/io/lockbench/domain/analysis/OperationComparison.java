package io.lockbench.domain.analysis;

import io.lockbench.domain.metrics.Distribution;
import io.lockbench.domain.metrics.Estimate;
import io.lockbench.domain.metrics.Latencies;
import io.lockbench.domain.metrics.MetricValue;
import io.lockbench.domain.metrics.OperationWrites;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One user-defined operation in two runs, so that a rare one cannot regress unnoticed among the others. */
record OperationComparison(String name, Trials baseline, Trials candidate) {
    private static final int MIN_REQUEST_COUNT = 10;

    /** The trials of one run in which the operation had a request. */
    record Trials(List<OperationWrites> writes) {
        static Trials of(List<OperationWrites> allTrials) {
            return new Trials(allTrials.stream()
                    .filter(trial -> trial.countRequests() > 0)
                    .toList());
        }

        long countRequests() {
            return writes.stream().mapToLong(OperationWrites::countRequests).sum();
        }

        long countFailures() {
            return writes.stream().mapToLong(OperationWrites::countFailures).sum();
        }

        boolean hasInterval() {
            return writes.size() > 1 && countRequests() >= MIN_REQUEST_COUNT;
        }

        ChangeDetector.Sample estimateP95() {
            List<Latencies> latencies =
                    writes.stream().map(OperationWrites::latency).toList();
            return new ChangeDetector.Sample(
                    Distribution.mergeLatencies(latencies).getPercentileMillis(95),
                    Estimate.logPercentileOf(latencies, 95));
        }

        /** Returns the geometric mean of the trials' medians, because the jackknife is unreliable with few samples. */
        ChangeDetector.Sample estimateMedian() {
            Estimate logMedian = Estimate.meanOf(writes.stream()
                    .mapToDouble(trial -> Math.log(Distribution.of(trial.latency())
                            .getPercentileMillis(50)
                            .toComparableValue()))
                    .toArray());
            return new ChangeDetector.Sample(MetricValue.of(Math.exp(logMedian.value())), logMedian);
        }

        Estimate estimateFailedShareByTrial() {
            return Estimate.meanOf(writes.stream()
                    .mapToDouble(trial -> (double) trial.countFailures() / trial.countRequests())
                    .toArray());
        }

        /** Adds one failure and one completion (Agresti and Caffo), so that the standard error is never 0. */
        Estimate estimateFailedShareByRequest() {
            int count = Math.clamp(countRequests() + 2, 0, Integer.MAX_VALUE);
            double share = (countFailures() + 1.0) / (countRequests() + 2);
            return new Estimate(share, Math.sqrt(share * (1 - share) / count), count);
        }
    }

    /** Returns the operations that had requests in both runs. A variant's only operation is covered by its own metrics. */
    static List<OperationComparison> matchOperations(VariantSummary baseline, VariantSummary candidate) {
        Map<String, List<OperationWrites>> before = baseline.groupOperationTrials();
        Map<String, List<OperationWrites>> after = candidate.groupOperationTrials();
        if (before.size() < 2 && after.size() < 2) {
            return List.of();
        }
        return after.entrySet().stream()
                .map(entry -> new OperationComparison(
                        entry.getKey(),
                        Trials.of(before.getOrDefault(entry.getKey(), List.of())),
                        Trials.of(entry.getValue())))
                .filter(operation -> operation.baseline.countRequests() > 0 && operation.candidate.countRequests() > 0)
                .toList();
    }

    /** Returns the number of intervals that {@link #detectChanges} tests. */
    int countIntervals() {
        if (!hasIntervals()) {
            return 0;
        }
        return hasFailures() ? 2 : 1;
    }

    List<Change> detectChanges(ChangeDetector detector) {
        List<Change> changes = new ArrayList<>(List.of(compareLatencies(detector)));
        if (hasFailures()) {
            changes.add(compareFailedShares(detector));
        }
        return changes.stream().map(change -> change.forOperation(name)).toList();
    }

    private boolean hasIntervals() {
        return baseline.hasInterval() && candidate.hasInterval();
    }

    private boolean hasFailures() {
        return baseline.countFailures() + candidate.countFailures() > 0;
    }

    /** Compares the p95, or the median if the p95 is undersampled. */
    private Change compareLatencies(ChangeDetector detector) {
        if (!hasIntervals()) {
            return new Change(
                    null,
                    Change.Metric.WRITE_P50,
                    baseline.estimateMedian().value(),
                    candidate.estimateMedian().value(),
                    Double.NaN,
                    Double.NaN,
                    Change.Direction.TOO_FEW_SAMPLES,
                    null);
        }
        ChangeDetector.Sample before = baseline.estimateP95();
        ChangeDetector.Sample after = candidate.estimateP95();
        return before.value().isUndersampled() || after.value().isUndersampled()
                ? detector.compareSamples(
                        Change.Metric.WRITE_P50, baseline.estimateMedian(), candidate.estimateMedian())
                : detector.compareSamples(Change.Metric.WRITE_P95, before, after);
    }

    /** Uses the wider of two intervals: failures can cluster in one trial, and a few small trials can agree by chance. */
    private Change compareFailedShares(ChangeDetector detector) {
        Estimate before = baseline.estimateFailedShareByTrial();
        Estimate after = candidate.estimateFailedShareByTrial();
        int intervalCount = detector.getIntervalCount();
        double margin = hasIntervals()
                ? Math.max(
                        after.getMarginAgainst(before, intervalCount),
                        candidate
                                .estimateFailedShareByRequest()
                                .getMarginAgainst(baseline.estimateFailedShareByRequest(), intervalCount))
                : Double.NaN;
        return detector.compareShares(Change.Metric.FAILED_SHARE, before.value(), after.value(), margin);
    }
}
