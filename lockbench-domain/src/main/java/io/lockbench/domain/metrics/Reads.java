package io.lockbench.domain.metrics;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The probe's reads in one phase of a trial.
 *
 * @param stalledSeconds the time during which at least one read had been pending for longer than {@link #STALL_THRESHOLD}
 * @param connectionNanos the total time that reads waited for a connection
 * @param serverNanos the total server-side time; 0 if the target does not report it
 * @param totalNanos the total latency, measured from the scheduled start times
 */
public record Reads(
        @JsonProperty("latency") Latencies latency,
        @JsonProperty("lag") Latencies lag,
        @JsonProperty("stalledSeconds") double stalledSeconds,
        @JsonProperty("connectionNanos") long connectionNanos,
        @JsonProperty("insideNanos") long serverNanos,
        @JsonProperty("totalNanos") long totalNanos,
        @JsonProperty("firstError") @Nullable String firstError) {
    public static final Duration STALL_THRESHOLD = Duration.ofMillis(100);

    public static Reads createEmpty() {
        return new ReadRecorder(new TimelineRecorder(0)).toReads();
    }
}
