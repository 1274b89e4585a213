package io.lockbench.domain.metrics;

import java.util.List;
import org.apache.commons.statistics.descriptive.Mean;
import org.apache.commons.statistics.descriptive.Variance;
import org.apache.commons.statistics.distribution.TDistribution;

/** A metric estimated from several trials. With one trial, it has no standard error and no confidence interval. */
public record Estimate(double value, double standardError, int trials) {
    private static final double UPPER_TAIL = 0.025;

    public static Estimate meanOf(double... trials) {
        return new Estimate(
                Mean.of(trials).getAsDouble(),
                trials.length < 2 ? Double.NaN : Math.sqrt(Variance.of(trials).getAsDouble() / trials.length),
                trials.length);
    }

    /**
     * Estimates the logarithm of a percentile of the merged trials. Percentiles cannot be averaged, so the standard
     * error comes from leave-one-out resampling (the jackknife). The log scale keeps the interval above zero.
     */
    public static Estimate logPercentileOf(List<Latencies> trials, int percent) {
        Distribution merged = Distribution.mergeLatencies(trials);
        Estimate jackknife = meanOf(trials.stream()
                .mapToDouble(trial -> Math.log(merged.subtractLatencies(trial)
                        .getPercentileMillis(percent)
                        .toComparableValue()))
                .toArray());
        return new Estimate(
                Math.log(merged.getPercentileMillis(percent).toComparableValue()),
                jackknife.standardError * (trials.size() - 1),
                trials.size());
    }

    /** Returns the half-width of the 95% confidence interval, from Student's t-distribution. */
    public double getMargin() {
        return trials < 2 ? Double.NaN : computeCriticalValue(trials - 1, 1) * standardError;
    }

    public double getLowerBound() {
        return value - getMargin();
    }

    public double getUpperBound() {
        return value + getMargin();
    }

    /**
     * Returns the half-width of Welch's interval for the difference from {@code other}, Bonferroni-corrected to 95%
     * joint confidence over {@code comparisonCount} intervals. Returns NaN if either estimate has one trial.
     */
    public double getMarginAgainst(Estimate other, int comparisonCount) {
        double variance = standardError * standardError;
        double otherVariance = other.standardError * other.standardError;
        if (!(variance + otherVariance > 0)) {
            return variance + otherVariance;
        }
        double degreesOfFreedom = Math.pow(variance + otherVariance, 2)
                / (variance * variance / (trials - 1) + otherVariance * otherVariance / (other.trials - 1));
        return computeCriticalValue(degreesOfFreedom, comparisonCount) * Math.sqrt(variance + otherVariance);
    }

    /** Returns the logarithm. Its standard error is the relative standard error of this estimate. */
    public Estimate toLogScale() {
        return new Estimate(Math.log(value), standardError / value, trials);
    }

    public Estimate negate() {
        return new Estimate(-value, standardError, trials);
    }

    /** Predicts {@link #getMarginAgainst} if both estimates had {@code trialCount} trials with the same variance. */
    public double predictMarginAgainst(Estimate other, int comparisonCount, int trialCount) {
        return withTrialCount(trialCount).getMarginAgainst(other.withTrialCount(trialCount), comparisonCount);
    }

    private Estimate withTrialCount(int trialCount) {
        return new Estimate(value, standardError * Math.sqrt((double) trials / trialCount), trialCount);
    }

    private static double computeCriticalValue(double degreesOfFreedom, int comparisonCount) {
        return TDistribution.of(degreesOfFreedom).inverseSurvivalProbability(UPPER_TAIL / comparisonCount);
    }
}
