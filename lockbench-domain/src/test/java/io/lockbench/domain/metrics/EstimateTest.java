package io.lockbench.domain.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EstimateTest {
    private final SplittableRandom random = new SplittableRandom(1);

    private Estimate sampleEstimate(int count, double mean) {
        return Estimate.meanOf(DoubleStream.generate(() -> random.nextGaussian(mean, 5))
                .limit(count)
                .toArray());
    }

    private static boolean differSignificantly(Estimate first, Estimate second) {
        return Math.abs(first.value() - second.value()) > first.getMarginAgainst(second, 1);
    }

    private static double measureFrequency(int runCount, BooleanSupplier condition) {
        return IntStream.range(0, runCount)
                        .filter(_ -> condition.getAsBoolean())
                        .count()
                / (double) runCount;
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 10})
    void intervalsCoverTheTrueMeanIn95PercentOfRuns(int trials) {
        double coverage = measureFrequency(4_000, () -> {
            Estimate estimate = sampleEstimate(trials, 100);
            return estimate.getLowerBound() <= 100 && 100 <= estimate.getUpperBound();
        });

        assertThat(coverage).isBetween(0.94, 0.96);
    }

    @Test
    void intervalsCoverTheTruePercentileInAbout95PercentOfRuns() {
        double logTrueP95 = Math.log(-Math.log(0.05));

        double coverage = measureFrequency(300, () -> {
            Estimate estimate = Estimate.logPercentileOf(
                    Stream.generate(this::sampleExponentialLatencies).limit(3).toList(), 95);
            return estimate.getLowerBound() <= logTrueP95 && logTrueP95 <= estimate.getUpperBound();
        });

        assertThat(coverage).isBetween(0.9, 0.99);
    }

    private Latencies sampleExponentialLatencies() {
        Distribution trial = new Distribution();
        for (int i = 0; i < 500; i++) {
            trial.recordLatency((long) (random.nextExponential() * 1e6));
        }
        return trial.toLatencies();
    }

    @Test
    void rarelyDistinguishesEqualMeansAndDetectsLargeDifference() {
        assertThat(measureFrequency(2_000, () -> differSignificantly(sampleEstimate(3, 100), sampleEstimate(3, 100))))
                .isLessThan(0.06);
        assertThat(measureFrequency(2_000, () -> differSignificantly(sampleEstimate(3, 100), sampleEstimate(3, 130))))
                .isGreaterThan(0.95);
    }

    @Test
    void reportsNoIntervalOrDifferenceForSingleTrial() {
        assertThat(sampleEstimate(1, 100).getMargin()).isNaN();
        assertThat(differSignificantly(sampleEstimate(1, 100), sampleEstimate(3, 1_000)))
                .isFalse();
    }
}
