package io.lockbench.domain.operation;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRootName;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The timestamps of an order, in epoch microseconds, so that they are comparable across processes on one machine.
 *
 * @param readMicros the time at which the last attempt read the stock, or 0
 * @param locks the intervals in which the order assumed that it held its product's lock; null if it acquired none
 */
@JsonRootName("Moments")
public record OrderTimestamps(
        @JsonProperty("readMicros") long readMicros,
        @JsonProperty("endMicros") long endMicros,
        @JsonProperty("locks") @Nullable List<Span> locks) {
    private static final long OFFSET_MICROS = measureOffsetMicros();

    /** The interval from acquiring a lock until just before releasing it. */
    public record Span(
            @JsonProperty("fromMicros") long fromMicros,
            @JsonProperty("toMicros") long toMicros) {}

    /** Samples the offset repeatedly. The maximum has the least delay between the two clock reads. */
    private static long measureOffsetMicros() {
        return LongStream.generate(
                        () -> ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()) - System.nanoTime() / 1_000)
                .limit(20)
                .max()
                .orElseThrow();
    }

    public static long toEpochMicros(long nanoTime) {
        return OFFSET_MICROS + nanoTime / 1_000;
    }
}
