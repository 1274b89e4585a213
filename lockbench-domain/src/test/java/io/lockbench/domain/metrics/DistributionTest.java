package io.lockbench.domain.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.lockbench.domain.operation.ReadResult;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class DistributionTest {
    private static Distribution createDistribution(List<Integer> micros) {
        Distribution distribution = new Distribution();
        micros.forEach(latencyMicros -> distribution.recordLatency(latencyMicros * 1_000L));
        return distribution;
    }

    @Property(seed = "1")
    void computesPercentileOverAllSamplesOfMergedTrials(
            @ForAll @Size(min = 1, max = 4)
                    List<@Size(min = 1, max = 100) List<@IntRange(min = 1, max = 60_000_000) Integer>> trials,
            @ForAll @IntRange(min = 1, max = 100) int percent) {
        List<Integer> sorted = trials.stream().flatMap(List::stream).sorted().toList();
        double exactMillis = sorted.get(Math.ceilDiv(sorted.size() * percent, 100) - 1) / 1e3;

        Distribution merged = Distribution.mergeLatencies(trials.stream()
                .map(trial -> createDistribution(trial).toLatencies())
                .toList());

        assertThat(merged.getPercentileMillis(percent).toComparableValue())
                .isCloseTo(exactMillis, withinPercentage(0.1));
    }

    @Test
    void returnsEmptyPercentileWithoutSamplesAndUndersampledWithTooFew() {
        assertThat(new Distribution().getPercentileMillis(95)).isEqualTo(MetricValue.Text.EMPTY);
        assertThat(createDistribution(Collections.nCopies(99, 1_000)).getPercentileMillis(95))
                .isEqualTo(new MetricValue.Numeric(1, true));
        assertThat(createDistribution(Collections.nCopies(100, 1_000)).getPercentileMillis(95))
                .isEqualTo(new MetricValue.Numeric(1, false));
    }

    @Property(seed = "1")
    void computesStalledTimeAsUnionOfReadWaitsBeyond100Millis(
            @ForAll @Size(max = 30) List<@IntRange(max = 999_999) Integer> reads) {
        ReadRecorder recorder = new ReadRecorder(new TimelineRecorder(0));
        BitSet stalledMillis = new BitSet();
        for (int read : reads) {
            int scheduled = read / 300;
            int completed = scheduled + read % 300;
            recorder.recordRead(scheduled * 1_000_000L, completed * 1_000_000L, ReadResult.of(1));
            stalledMillis.set(Math.min(scheduled + 100, completed), completed);
        }

        assertThat(recorder.toReads().stalledSeconds()).isCloseTo(stalledMillis.cardinality() / 1e3, within(1e-9));
    }
}
