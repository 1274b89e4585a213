package io.lockbench.domain.load;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Durations;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Validatable;
import java.time.Duration;

/**
 * The settings of the probe, which reads at a constant rate during the storm.
 *
 * @param rate reads per second; 0 disables the probe
 * @param delay the time from the storm's start to the first measured read
 */
public record ProbeSettings(
        @JsonProperty("rate") double rate,
        @JsonProperty("delay") Duration delay,
        @JsonProperty("timeout") Duration timeout)
        implements Validatable {
    /** The number of idle reads that a variant needs: its p95 then has five samples above it. */
    public static final int IDLE_READ_COUNT = 100;

    @Override
    public void validateSettings() {
        if (rate != 0) {
            InvalidSettingException.checkRange("rate", rate, 0.1, 10_000);
        }
        InvalidSettingException.checkRange("delay", delay, Duration.ZERO, Durations.HOUR);
        InvalidSettingException.checkRange("timeout", timeout, Durations.MILLISECOND, Durations.HOUR);
    }

    /** Returns the duration of the idle phase: enough for {@link #IDLE_READ_COUNT} reads, clamped to 0.3-5 s. */
    public Duration getIdleDuration() {
        return rate == 0
                ? Duration.ZERO
                : Duration.ofMillis(Math.clamp((long) Math.ceil(IDLE_READ_COUNT * 1000 / rate), 300, 5000));
    }
}
