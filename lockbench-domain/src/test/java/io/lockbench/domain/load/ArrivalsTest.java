package io.lockbench.domain.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.commons.rng.simple.RandomSource;
import org.apache.commons.statistics.descriptive.Mean;
import org.apache.commons.statistics.descriptive.StandardDeviation;
import org.junit.jupiter.api.Test;

class ArrivalsTest {
    private static double[] generateStartSeconds(StormSettings.Spacing spacing, long seed, Stage... stages) {

        Arrivals arrivals =
                new Arrivals(new LoadSpec.OpenLoop(List.of(stages), spacing), RandomSource.SPLIT_MIX_64.create(seed));
        return LongStream.generate(arrivals::nextOffsetNanos)
                .takeWhile(nanos -> nanos != Arrivals.END)
                .mapToDouble(nanos -> nanos / 1e9)
                .toArray();
    }

    @Test
    void schedulesQuarterOfOrdersInFirstHalfOfRampFromZero() {
        double[] starts =
                generateStartSeconds(StormSettings.Spacing.EVEN, 1, new Stage(Duration.ofSeconds(10), 0, 200.0));

        assertThat(starts).hasSize(1_000);
        assertThat(starts[250]).isCloseTo(5, within(1e-6));
    }

    @Test
    void schedulesNoOrdersInStageWithZeroRate() {
        Stage activeStage = new Stage(Duration.ofSeconds(1), 2, null);

        assertThat(generateStartSeconds(
                        StormSettings.Spacing.EVEN,
                        1,
                        activeStage,
                        new Stage(Duration.ofSeconds(3), 0, null),
                        activeStage))
                .containsExactly(0, 0.5, 4, 4.5);
    }

    @Test
    void generatesPoissonIntervalsWithStandardDeviationEqualToMean() {
        double[] starts =
                generateStartSeconds(StormSettings.Spacing.POISSON, 1, new Stage(Duration.ofSeconds(100), 1_000, null));
        double[] intervals = IntStream.range(1, starts.length)
                .mapToDouble(i -> starts[i] - starts[i - 1])
                .toArray();

        assertThat(Mean.of(intervals).getAsDouble()).isCloseTo(0.001, withinPercentage(2));
        assertThat(StandardDeviation.of(intervals).getAsDouble()).isCloseTo(0.001, withinPercentage(2));
    }

    @Property(seed = "1")
    void generatesSortedDeterministicStartsWithinStormDuration(
            @ForAll @Size(min = 1, max = 4) List<@IntRange(min = 2, max = 300) Integer> rates,
            @ForAll StormSettings.Spacing spacing,
            @ForAll long seed) {
        Stage[] stages = rates.stream()
                .map(rate -> new Stage(Duration.ofSeconds(1), rate, (double) (rate * 7 % 300)))
                .toArray(Stage[]::new);

        double[] starts = generateStartSeconds(spacing, seed, stages);

        assertThat(starts).isSorted().isEqualTo(generateStartSeconds(spacing, seed, stages));
        assertThat(Arrays.stream(starts)
                        .filter(start -> start < 0 || start > stages.length)
                        .count())
                .isZero();
    }
}
