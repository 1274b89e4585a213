package io.lockbench.domain.analysis;

import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.metrics.Estimate;
import io.lockbench.domain.metrics.MetricValue;
import io.lockbench.domain.metrics.Writes;
import io.lockbench.domain.operation.Status;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Classifies the changes of a variant. A change is significant only if its whole interval is beyond {@code tolerance},
 * because the variation between runs exceeds the variation between the trials of one run.
 *
 * @param variantIntervalCount the number of intervals of whole variants
 * @param operationIntervalCount the number of intervals of single operations
 */
record ChangeDetector(double tolerance, int variantIntervalCount, int operationIntervalCount) {
    private static final double SEVERE_LATENCY_RATIO = 2;

    /** Below 2, so that a halved rate does not pass even if it is overestimated. */
    private static final double SEVERE_RATE_RATIO = 1.5;

    /** Below this, a latency is mostly the time to wake threads, which differed by up to 70% between identical runs. */
    private static final double SCHEDULER_NOISE_MILLIS = 1;

    /** A metric on a log scale, so that a difference is a ratio. */
    record Sample(MetricValue value, Estimate logEstimate) {}

    /** Returns the metrics of {@code row} that are compared as ratios, and were measured. */
    static Map<Change.Metric, Sample> collectSamples(VariantSummary row) {
        Map<Change.Metric, Sample> samples = new EnumMap<>(Change.Metric.class);
        samples.put(
                Change.Metric.GOODPUT,
                new Sample(
                        MetricValue.of(row.getGoodput().value()),
                        row.getGoodput().toLogScale()));
        samples.put(
                Change.Metric.WRITE_P95,
                new Sample(row.getWriteLatency().getPercentileMillis(95), row.getLogWriteP95()));
        samples.put(
                Change.Metric.READ_P95,
                new Sample(row.getReads().getP95(), row.getReads().getLogP95()));
        samples.values().removeIf(sample -> sample.value().equals(MetricValue.Text.EMPTY));
        return samples;
    }

    List<Change> compareRows(VariantSummary baseline, VariantSummary candidate) {
        if (Failures.hasOnlyErrors(baseline) || Failures.hasOnlyErrors(candidate)) {
            return List.of();
        }
        Map<Change.Metric, Sample> baselineSamples = collectSamples(baseline);
        List<Change> changes = new ArrayList<>();
        collectSamples(candidate).forEach((metric, after) -> {
            Sample before = baselineSamples.get(metric);
            if (before != null) {
                changes.add(compareSamples(metric, before, after));
            }
        });
        if (!changes.isEmpty() && baseline.countFailedOrders() + candidate.countFailedOrders() > 0) {
            changes.add(compareVariantShares(Change.Metric.FAILED_SHARE, Writes::getFailedShare, baseline, candidate));
        }
        if (!changes.isEmpty() && placesFewerOfSameOrders(baseline, candidate)) {
            changes.add(
                    compareVariantShares(Change.Metric.REFUSED_SHARE, Writes::getRefusedShare, baseline, candidate));
        }
        return List.copyOf(changes);
    }

    /** A baseline with a violation may have placed orders that it should have refused. */
    private static boolean placesFewerOfSameOrders(VariantSummary baseline, VariantSummary candidate) {
        StormSettings storm = baseline.getVariant().settings().storm();
        return storm.getExpectedCount() > 0
                && storm.equals(candidate.getVariant().settings().storm())
                && !baseline.getAudits().hasViolations()
                && candidate.getPlacedPerTrial() < baseline.getPlacedPerTrial()
                && candidate.countOrders(Status.SOLD_OUT) + candidate.countOrders(Status.REJECTED) > 0;
    }

    Change compareSamples(Change.Metric metric, Sample baseline, Sample candidate) {
        Estimate before = baseline.logEstimate();
        Estimate after = candidate.logEstimate();
        // Zero goodput and failed reads are infinite on a log scale, and need no interval.
        double difference = after.value() == before.value() ? 0 : after.value() - before.value();
        IntToDoubleFunction marginByCount = Double.isInfinite(after.value()) || Double.isInfinite(before.value())
                ? _ -> 0
                : count -> after.getMarginAgainst(before, count);
        double margin = marginByCount.applyAsDouble(getIntervalCount());
        Change.Direction direction = isSchedulerNoise(metric, baseline, candidate)
                ? Change.Direction.NO_DETECTABLE_CHANGE
                : classifyDifference(metric, difference, marginByCount);
        Integer requiredRepeats = direction != Change.Direction.TOO_FEW_TRIALS || Double.isNaN(margin)
                ? null
                : IntStream.rangeClosed(Math.min(before.trials(), after.trials()) + 1, Change.MAX_REQUIRED_REPEATS)
                        .filter(trialCount -> classifyDifference(
                                        metric,
                                        difference,
                                        count -> after.predictMarginAgainst(before, count, trialCount))
                                != Change.Direction.TOO_FEW_TRIALS)
                        .findFirst()
                        .orElse(Change.MAX_REQUIRED_REPEATS);
        return new Change(
                null,
                metric,
                baseline.value(),
                candidate.value(),
                Math.exp(difference - margin),
                Math.exp(difference + margin),
                direction,
                requiredRepeats);
    }

    private static boolean isSchedulerNoise(Change.Metric metric, Sample baseline, Sample candidate) {
        double lower =
                Math.min(baseline.value().toComparableValue(), candidate.value().toComparableValue());
        double higher =
                Math.max(baseline.value().toComparableValue(), candidate.value().toComparableValue());
        return metric != Change.Metric.GOODPUT
                && higher < SCHEDULER_NOISE_MILLIS
                && higher < SEVERE_LATENCY_RATIO * lower
                && baseline.logEstimate().trials() > 1
                && candidate.logEstimate().trials() > 1;
    }

    /** Returns the number of intervals that must have 95% joint confidence. */
    int getIntervalCount() {
        return variantIntervalCount + operationIntervalCount;
    }

    /**
     * Classifies a difference of logarithms. Ruling out a severe change raises no alarm, so it needs no correction for
     * the operations' intervals, which would make a variant harder to decide with each operation.
     */
    private Change.Direction classifyDifference(
            Change.Metric metric, double difference, IntToDoubleFunction marginByCount) {
        IntFunction<Change.Direction> directionByCount = count -> {
            double margin = marginByCount.applyAsDouble(count);
            return classifyInterval(metric, Math.exp(difference - margin), Math.exp(difference + margin));
        };
        Change.Direction direction = directionByCount.apply(getIntervalCount());
        if (direction != Change.Direction.TOO_FEW_TRIALS) {
            return direction;
        }
        return switch (directionByCount.apply(variantIntervalCount)) {
            case BETTER, NO_DETECTABLE_CHANGE -> Change.Direction.NO_DETECTABLE_CHANGE;
            default -> direction;
        };
    }

    private Change.Direction classifyInterval(Change.Metric metric, double lowerBound, double upperBound) {
        boolean higherIsBetter = metric == Change.Metric.GOODPUT || metric == Change.Metric.SAFE_RATE;
        boolean increased = lowerBound > 1 + tolerance;
        if (increased || upperBound < 1 - tolerance) {
            return increased == higherIsBetter ? Change.Direction.BETTER : Change.Direction.WORSE;
        }
        boolean excludesSevereChange = higherIsBetter
                ? lowerBound > Math.min(1 / SEVERE_RATE_RATIO, 1 - tolerance)
                : upperBound < SEVERE_LATENCY_RATIO;
        return excludesSevereChange ? Change.Direction.NO_DETECTABLE_CHANGE : Change.Direction.TOO_FEW_TRIALS;
    }

    private Change compareVariantShares(
            Change.Metric metric, ToDoubleFunction<Writes> share, VariantSummary baseline, VariantSummary candidate) {
        Estimate before = baseline.estimateMean(trial -> share.applyAsDouble(trial.writes()));
        Estimate after = candidate.estimateMean(trial -> share.applyAsDouble(trial.writes()));
        boolean crossesBound =
                metric == Change.Metric.FAILED_SHARE && Math.min(before.value(), after.value()) <= Failures.MAX_SHARE;
        return compareShares(
                metric, before.value(), after.value(), crossesBound ? 0 : after.getMarginAgainst(before, 1));
    }

    /**
     * Compares the shares by their difference, which is tolerated up to one percentage point.
     *
     * @param margin the half-width of the difference's interval, or NaN if there is none
     */
    Change compareShares(Change.Metric metric, double before, double after, double margin) {
        double difference = after - before;
        double allowed = Math.max(Failures.MAX_SHARE, tolerance * before);
        Change.Direction direction = Change.Direction.NO_DETECTABLE_CHANGE;
        if (Math.abs(difference) - margin > allowed) {
            direction = difference > 0 ? Change.Direction.WORSE : Change.Direction.BETTER;
        } else if (difference > allowed) {
            direction = Change.Direction.TOO_FEW_TRIALS;
        }
        return new Change(
                null, metric, MetricValue.of(before), MetricValue.of(after), Double.NaN, Double.NaN, direction, null);
    }

    /** Compares two searches. Each capacity lies between its confirmed rate and the lowest rate that was rejected. */
    Change compareCapacities(Capacity baseline, Capacity candidate) {
        double before = getSafeRate(baseline);
        double after = getSafeRate(candidate);
        boolean bothHaveRate = before > 0 && after > 0;
        double lowerBound = bothHaveRate ? after / getRejectedRate(baseline) : Double.NaN;
        double upperBound = bothHaveRate ? getRejectedRate(candidate) / before : Double.NaN;
        Change.Direction direction;
        if (bothHaveRate) {
            direction = classifyInterval(Change.Metric.SAFE_RATE, lowerBound, upperBound);
        } else if (after == before) {
            direction = Change.Direction.NO_DETECTABLE_CHANGE;
        } else {
            direction = after < before ? Change.Direction.WORSE : Change.Direction.BETTER;
        }
        // A rate that the generator could not send is no upper bound of the target's capacity.
        if (direction == Change.Direction.WORSE
                && candidate.findCeilingViolation().orElse(null) instanceof LimitViolation.NotMeasured) {
            direction = Change.Direction.TOO_FEW_TRIALS;
        }
        return new Change(
                null,
                Change.Metric.SAFE_RATE,
                MetricValue.of(before),
                MetricValue.of(after),
                lowerBound,
                upperBound,
                direction,
                null);
    }

    private static double getSafeRate(Capacity capacity) {
        return capacity.findConfirmedRow().map(Capacity::getRate).orElse(0.0);
    }

    private static double getRejectedRate(Capacity capacity) {
        return capacity.ceiling() == null ? getSafeRate(capacity) : Capacity.getRate(capacity.ceiling());
    }
}
