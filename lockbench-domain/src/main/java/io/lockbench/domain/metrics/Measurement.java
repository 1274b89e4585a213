package io.lockbench.domain.metrics;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Optional;

/** The measurements of one trial. */
public record Measurement(
        @JsonProperty("writes") Writes writes,
        @JsonProperty("reads") Reads reads,
        @JsonProperty("idleReads") Reads idleReads,
        @JsonProperty("timeline") Timeline timeline) {
    /** Lag below this value is normal scheduling jitter on a loaded machine. */
    private static final double MAX_TOLERATED_LAG_MILLIS = 10;

    /** Returns the first latency percentile of which the generator's lag accounts for over half. */
    public Optional<Invalidation> findExcessiveLag() {
        return compareLag(Invalidation.RequestKind.READ, 95, reads.latency(), reads.lag())
                .or(() -> compareLag(Invalidation.RequestKind.IDLE_READ, 95, idleReads.latency(), idleReads.lag()))
                .or(() -> compareLag(Invalidation.RequestKind.WRITE, 50, writes.latency(), writes.lag()))
                .or(() -> compareLag(Invalidation.RequestKind.WRITE, 95, writes.latency(), writes.lag()))
                .or(() -> compareLag(Invalidation.RequestKind.WRITE, 99, writes.latency(), writes.lag()));
    }

    private static Optional<Invalidation> compareLag(
            Invalidation.RequestKind requestKind, int percentile, Latencies latency, Latencies lag) {
        double lagMillis = Distribution.of(lag).getPercentileMillis(percentile).toComparableValue();
        double latencyMillis =
                Distribution.of(latency).getPercentileMillis(percentile).toComparableValue();
        return lagMillis > MAX_TOLERATED_LAG_MILLIS && lagMillis > latencyMillis / 2
                ? Optional.of(new Invalidation.GeneratorLag(requestKind, percentile, lagMillis, latencyMillis))
                : Optional.empty();
    }
}
