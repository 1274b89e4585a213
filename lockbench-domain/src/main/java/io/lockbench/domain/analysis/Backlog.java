package io.lockbench.domain.analysis;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.Durations;
import io.lockbench.domain.load.LoadSpec;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.metrics.Distribution;
import io.lockbench.domain.metrics.Timeline;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Detects an open loop in which orders arrived faster than they completed. */
final class Backlog {
    /** A backlog above this share of the storm's duration would violate any limit in a longer storm. */
    private static final double MAX_OVERRUN_SHARE = 0.04;

    /** At a constant rate, the latency's slope is the share by which the rate exceeds the capacity. */
    private static final double MAX_LATENCY_SLOPE = 0.02;

    private static final double MIN_LATENCY_GROWTH = 1.5;

    /** Latencies that are independent of time reach this slope, in standard errors, in under 1% of storms. */
    private static final double MIN_SLOPE_SCORE = 2.5;

    private Backlog() {}

    /**
     * Returns whether the typical latency rose during the storm, and either steadily or enough to delay the last response.
     * A few slow orders do not raise the typical latency.
     */
    static boolean hasGrown(VariantSummary row) {
        StormSettings storm = row.getVariant().settings().storm();
        if (!(storm.toLoadSpec() instanceof LoadSpec.OpenLoop)) {
            return false;
        }
        double durationSeconds = Durations.toSeconds(storm.getLength());
        double overrunSeconds =
                row.estimateMean(trial -> trial.writes().seconds()).value() - durationSeconds;
        double medianSeconds = row.getWriteLatency().getPercentileMillis(50).toComparableValue() / 1e3;
        double earlyMillis = row.estimateMean(trial -> computeTypicalLatency(trial.timeline(), 0, durationSeconds / 4))
                .value();
        double lateMillis = row.estimateMean(
                        trial -> computeTypicalLatency(trial.timeline(), 0.75 * durationSeconds, Double.MAX_VALUE))
                .value();
        // NaN if a stored result has no slope.
        double slope = row.estimateMean(
                        trial -> requireNonNullElse(trial.writes().latencySlope(), Double.NaN))
                .value();
        return (overrunSeconds - medianSeconds > MAX_OVERRUN_SHARE * durationSeconds
                        || (storm.rate() != null && slope > MAX_LATENCY_SLOPE))
                && lateMillis > MIN_LATENCY_GROWTH * earlyMillis
                && (storm.rate() == null
                        || Double.isNaN(slope)
                        || isSignificant(slope, row.getWriteLatency(), durationSeconds));
    }

    /** With few orders, a mix of fast and slow ones can have a slope by chance. The arrival times are uniform. */
    private static boolean isSignificant(double slope, Distribution latency, double durationSeconds) {
        double standardError =
                latency.getStandardDeviationSeconds() / (durationSeconds * Math.sqrt(latency.getCount() / 12.0));
        return slope > MIN_SLOPE_SCORE * standardError;
    }

    /** Returns the median of the steps' mean latencies in a time range, weighted by their orders, or 0 if it has none. */
    private static double computeTypicalLatency(Timeline timeline, double fromSeconds, double toSeconds) {
        NavigableMap<Double, Long> countsByMillis = new TreeMap<>();
        for (int index = 0; index < timeline.points().size(); index++) {
            Timeline.Point point = timeline.points().get(index);
            double seconds = index * timeline.stepMillis() / 1e3;
            if (point.writeMeanMs() != null && seconds >= fromSeconds && seconds < toSeconds) {
                // A step does not count its sold-out and rejected orders.
                countsByMillis.merge(
                        point.writeMeanMs(), Math.max(1, point.placed() + point.notCompleted()), Long::sum);
            }
        }
        long remainingCount =
                countsByMillis.values().stream().mapToLong(Long::longValue).sum() / 2;
        for (Map.Entry<Double, Long> step : countsByMillis.entrySet()) {
            remainingCount -= step.getValue();
            if (remainingCount < 0) {
                return step.getKey();
            }
        }
        return 0;
    }
}
