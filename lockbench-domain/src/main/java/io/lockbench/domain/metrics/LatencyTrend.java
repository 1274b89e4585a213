package io.lockbench.domain.metrics;

/** The least-squares line of latency against scheduled time, updated as in Welford's algorithm. Not thread-safe. */
final class LatencyTrend {
    private long count;
    private double meanOffsetNanos;
    private double meanLatencyNanos;
    private double offsetMoment;
    private double coMoment;

    void recordLatency(long offsetNanos, long latencyNanos) {
        count++;
        double offsetDeviation = offsetNanos - meanOffsetNanos;
        meanOffsetNanos += offsetDeviation / count;
        meanLatencyNanos += (latencyNanos - meanLatencyNanos) / count;
        offsetMoment += offsetDeviation * (offsetNanos - meanOffsetNanos);
        coMoment += offsetDeviation * (latencyNanos - meanLatencyNanos);
    }

    /** Returns the increase of latency per unit of time, or 0 if all orders were scheduled at once. */
    double getSlope() {
        return offsetMoment > 0 ? coMoment / offsetMoment : 0;
    }
}
