package io.lockbench.domain.workload.order;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Durations;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Shorthand;
import io.lockbench.domain.Validatable;
import java.time.Duration;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The duration of an order's hold: log-normal with these percentiles, or constant if {@code p99} is null. */
public record Hold(
        @JsonProperty("p50") @Shorthand Duration p50,
        @JsonProperty("p99") @Nullable Duration p99) implements Validatable {
    public static final Hold NONE = of(Duration.ZERO);

    /** The 99th percentile of the standard normal distribution. */
    private static final double P99_Z_SCORE = 2.326348;

    /** Caps one sample in a million, so that a client's timeout can exceed every hold. */
    private static final double MAX_Z_SCORE = 4.753424;

    /** With a longer tail, a few orders would determine the mean. */
    private static final int MAX_PERCENTILE_RATIO = 100;

    public static Hold of(Duration duration) {
        return new Hold(duration, null);
    }

    /** Returns the hold as a scenario writes it. */
    @Override
    public String toString() {
        return p99 == null
                ? Durations.format(p50)
                : "{p50: %s, p99: %s}".formatted(Durations.format(p50), Durations.format(p99));
    }

    public Duration getMean() {
        // The mean of a log-normal distribution is p50 × exp(sigma² / 2).
        return computeDuration(getSigma() / 2);
    }

    /** Returns the upper bound of {@link #sampleDuration}. */
    public Duration getMax() {
        return computeDuration(MAX_Z_SCORE);
    }

    Duration sampleDuration(RandomGenerator random) {
        return p99 == null ? p50 : computeDuration(Math.min(random.nextGaussian(), MAX_Z_SCORE));
    }

    private Duration computeDuration(double zScore) {
        long nanos = Math.round(p50.toNanos() * Math.exp(getSigma() * zScore));
        return Duration.ofNanos(Math.min(nanos, Durations.MINUTE.toNanos()));
    }

    private double getSigma() {
        return p99 == null ? 0 : Math.log((double) p99.toNanos() / p50.toNanos()) / P99_Z_SCORE;
    }

    @Override
    public void validateSettings() {
        InvalidSettingException.checkRange("p50", p50, Duration.ZERO, Durations.MINUTE);
        if (p99 != null) {
            InvalidSettingException.rejectIf(p50.isZero(), "p50", "must be above 0s in a log-normal distribution");
            InvalidSettingException.checkRange("p99", p99, p50, Durations.MINUTE);
            InvalidSettingException.rejectIf(
                    p99.compareTo(p50.multipliedBy(MAX_PERCENTILE_RATIO)) > 0,
                    "p99",
                    "must be at most %s times p50 (%s), but is %s"
                            .formatted(MAX_PERCENTILE_RATIO, Durations.format(p50), Durations.format(p99)));
        }
    }
}
