package io.lockbench.domain.analysis;

import io.lockbench.domain.metrics.MetricValue;
import org.jspecify.annotations.Nullable;

/**
 * The change of one metric between two runs.
 *
 * @param operationName null if the metric covers the whole variant
 * @param lowerBound the lower bound of the interval of candidate ÷ baseline; NaN, like {@code upperBound}, if there is none
 * @param requiredRepeats for {@code TOO_FEW_TRIALS}, the repeats that would decide it; null if they cannot be estimated
 */
public record Change(
        @Nullable String operationName,
        Metric metric,
        MetricValue baseline,
        MetricValue candidate,
        double lowerBound,
        double upperBound,
        Direction direction,
        @Nullable Integer requiredRepeats) {
    /** The upper bound of {@code requiredRepeats}, which also stands for any larger count. */
    public static final int MAX_REQUIRED_REPEATS = 100;

    /** The classification of a change, in descending order of precedence. */
    public enum Direction {
        WORSE,
        /** The interval allows both an acceptable and a severe change. */
        TOO_FEW_TRIALS,
        BETTER,
        NO_DETECTABLE_CHANGE,
        /** One operation has too few requests or trials to tell, which leaves the variant's direction unchanged. */
        TOO_FEW_SAMPLES
    }

    /** The compared metrics. */
    public enum Metric {
        GOODPUT,
        WRITE_P50,
        WRITE_P95,
        READ_P95,
        FAILED_SHARE,
        /** The share of orders that were sold out or rejected. */
        REFUSED_SHARE,
        SAFE_RATE
    }

    /** Returns whether other processes on the machine can cause this change. */
    public boolean dependsOnTiming() {
        return metric != Metric.FAILED_SHARE && metric != Metric.REFUSED_SHARE;
    }

    Change withoutDirection() {
        return new Change(
                operationName,
                metric,
                baseline,
                candidate,
                lowerBound,
                upperBound,
                Direction.NO_DETECTABLE_CHANGE,
                null);
    }

    /** Returns this as a change of the operation {@code name}, which never makes a comparison inconclusive. */
    Change forOperation(String name) {
        Direction operationDirection = direction == Direction.TOO_FEW_TRIALS ? Direction.TOO_FEW_SAMPLES : direction;
        return new Change(name, metric, baseline, candidate, lowerBound, upperBound, operationDirection, null);
    }
}
