package io.lockbench.domain.workload.order;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.apache.commons.statistics.distribution.ChiSquaredDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackoffTest {
    @Test
    void fullJitterIsUniformFromZeroToTheCap() {
        SplittableRandom random = new SplittableRandom(1);
        long[] counts = new long[201];
        for (int i = 0; i < 201_000; i++) {
            counts[(int) Backoff.FULL_JITTER.getSleepMillis(10, 200, 20, 0, random)]++;
        }

        double chiSquare = Arrays.stream(counts)
                .mapToDouble(count -> Math.pow(count - 1_000.0, 2) / 1_000)
                .sum();

        assertThat(ChiSquaredDistribution.of(200).survivalProbability(chiSquare))
                .isGreaterThan(0.01);
    }

    @Property(seed = "1")
    void fullJitterStaysWithinExponentialBoundForAnyRetryCount(
            @ForAll @LongRange(min = 1, max = 60_000) long base,
            @ForAll @IntRange(max = 100_000) int retryCount,
            @ForAll long seed) {
        long sleepMillis = Backoff.FULL_JITTER.getSleepMillis(base, 60_000, retryCount, 0, new SplittableRandom(seed));

        assertThat((double) sleepMillis).isBetween(0.0, Math.min(60_000, base * Math.pow(2, retryCount)));
    }

    /** With base = 10, cap = 100 and retries = 2, d is 40. The previous delay is 50. */
    @ParameterizedTest
    @CsvSource({
        "NONE, 0, 0",
        "FIXED, 10, 10",
        "EXPONENTIAL, 40, 40",
        "EQUAL_JITTER, 20, 40",
        "FULL_JITTER, 0, 40",
        "DECORRELATED, 10, 100",
        "ADDITIVE_JITTER, 40, 80"
    })
    void delaysSpanExpectedRange(Backoff backoff, long expectedMinMillis, long expectedMaxMillis) {
        SplittableRandom random = new SplittableRandom(1);

        assertThat(LongStream.generate(() -> backoff.getSleepMillis(10, 100, 2, 50, random))
                        .limit(5_000)
                        .summaryStatistics())
                .extracting(LongSummaryStatistics::getMin, LongSummaryStatistics::getMax)
                .containsExactly(expectedMinMillis, expectedMaxMillis);
    }
}
