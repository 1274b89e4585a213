package io.lockbench.domain.metrics;

import io.lockbench.domain.InvalidInputException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;

/** Latencies to three significant digits. Failures rank above every latency. Not thread-safe. */
public final class Distribution {
    private static final int SIGNIFICANT_DIGITS = 3;

    /** A percentile with fewer samples than this above it is marked as undersampled. */
    private static final int MIN_TAIL_SAMPLE_COUNT = 5;

    private final Histogram micros = new Histogram(SIGNIFICANT_DIGITS);
    private long failureCount;

    public static Distribution mergeLatencies(List<Latencies> parts) {
        Distribution merged = new Distribution();
        for (Latencies part : parts) {
            merged.micros.add(decodeHistogram(part));
            merged.failureCount += part.failed();
        }
        return merged;
    }

    public static Distribution of(Latencies stored) {
        return mergeLatencies(List.of(stored));
    }

    Distribution subtractLatencies(Latencies part) {
        Distribution remainder = new Distribution();
        remainder.micros.add(micros);
        remainder.micros.subtract(decodeHistogram(part));
        remainder.failureCount = failureCount - part.failed();
        return remainder;
    }

    public void recordLatency(long nanos) {
        micros.recordValue(Math.max(0, (nanos + 500) / 1000));
    }

    public void recordFailure() {
        failureCount++;
    }

    public long getCount() {
        return micros.getTotalCount() + failureCount;
    }

    public long getFailureCount() {
        return failureCount;
    }

    /** Returns the percentile {@code percent}, by the nearest-rank method. */
    public MetricValue getPercentileMillis(double percent) {
        long rank = Math.ceilDiv(getCount() * Math.round(percent * 1_000), 100_000);
        if (rank == 0) {
            return MetricValue.Text.EMPTY;
        }
        if (rank > micros.getTotalCount()) {
            return MetricValue.Text.FAILED;
        }
        long value = micros.getValueAtPercentile(100 * (rank - 0.5) / micros.getTotalCount());
        return new MetricValue.Numeric(value / 1e3, getCount() - rank < MIN_TAIL_SAMPLE_COUNT);
    }

    public MetricValue getMeanMillis() {
        return micros.getTotalCount() == 0 ? MetricValue.Text.EMPTY : MetricValue.of(micros.getMean() / 1e3);
    }

    public double getStandardDeviationSeconds() {
        return micros.getStdDeviation() / 1e6;
    }

    public MetricValue getMaxMillis() {
        return failureCount > 0
                ? MetricValue.Text.FAILED
                : getCount() == 0 ? MetricValue.Text.EMPTY : MetricValue.of(micros.getMaxValue() / 1e3);
    }

    public Latencies toLatencies() {
        ByteBuffer buffer = ByteBuffer.allocate(micros.getNeededByteBufferCapacity());
        int length = micros.encodeIntoCompressedByteBuffer(buffer);
        return new Latencies(Base64.getEncoder().encodeToString(Arrays.copyOf(buffer.array(), length)), failureCount);
    }

    private static Histogram decodeHistogram(Latencies stored) {
        try {
            return Histogram.decodeFromCompressedByteBuffer(
                    ByteBuffer.wrap(Base64.getDecoder().decode(stored.histogram())), 0);
        } catch (DataFormatException | IllegalArgumentException e) {
            throw new InvalidInputException("a stored histogram is damaged: " + e.getMessage());
        }
    }
}
