package io.lockbench.domain.load;

import static io.lockbench.domain.load.SimulatedTarget.MS;
import static io.lockbench.domain.load.SimulatedTarget.NEVER;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.lockbench.domain.metrics.Distribution;
import io.lockbench.domain.metrics.Fairness;
import io.lockbench.domain.metrics.Invalidation;
import io.lockbench.domain.metrics.Latencies;
import io.lockbench.domain.metrics.Measurement;
import io.lockbench.domain.metrics.MetricValue;
import io.lockbench.domain.metrics.Timeline;
import io.lockbench.domain.metrics.Writes;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.StockSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoadTest {
    private static final Duration DEADLINE = Duration.ofSeconds(30);
    private static final ProbeSettings PROBE = new ProbeSettings(100, Duration.ZERO, Duration.ofSeconds(5));

    private final SimulatedTarget target = new SimulatedTarget();

    private static StormSettings createOpenLoop(double rate, int durationSeconds, @Nullable Integer writerCount) {
        return new StormSettings(null, writerCount, Duration.ofSeconds(durationSeconds), rate, null, null, DEADLINE);
    }

    private static StormSettings createFixedCountStorm(long orderCount, int writerCount) {
        return new StormSettings(orderCount, writerCount, null, null, null, null, DEADLINE);
    }

    private static long applyPauseInFifthSecond(long nanos) {
        return nanos >= 4_000 * MS && nanos < 5_000 * MS ? 5_000 * MS : nanos;
    }

    private static double getPercentileMillis(Latencies latencies, int percent) {
        return Distribution.of(latencies).getPercentileMillis(percent).toComparableValue();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 10_000})
    void includesTargetPauseInP95RegardlessOfWriterCount(int writerCount) {
        target.orderResponseTime = arrivalNanos -> applyPauseInFifthSecond(arrivalNanos) + 1_000;
        target.readResponseTime = target.orderResponseTime;

        Measurement measurement = target.runTrial(createOpenLoop(1_000, 10, writerCount), PROBE);

        assertThat(measurement.writes().offered()).isEqualTo(10_000);
        assertThat(getPercentileMillis(measurement.writes().latency(), 95)).isCloseTo(500, within(10.0));
        assertThat(getPercentileMillis(measurement.reads().latency(), 95)).isCloseTo(500, within(20.0));
        assertThat(measurement.reads().stalledSeconds()).isCloseTo(0.9, within(0.02));
        assertThat(measurement.findExcessiveLag()).isEmpty();
        assertThat(target.maxInFlight).isLessThanOrEqualTo(writerCount);
    }

    @Test
    void invalidatesTrialWhenGeneratorPauses() {
        target.timerFiringTime = LoadTest::applyPauseInFifthSecond;

        assertThat(target.runTrial(createOpenLoop(100, 10, null), PROBE).findExcessiveLag())
                .get()
                .isInstanceOf(Invalidation.GeneratorLag.class);
    }

    @Test
    void measuresBurstLatencyFromStormStart() {
        target.orderResponseTime = _ -> target.orders.size() * 10L * MS;

        Writes writes = target.runTrial(createFixedCountStorm(200, 200), PROBE).writes();

        assertThat(target.maxInFlight).isEqualTo(200);
        assertThat(getPercentileMillis(writes.latency(), 50)).isCloseTo(1_000, within(2.0));
        assertThat(writes.getGoodputPerSecond()).isCloseTo(100, within(0.01));
        assertThat(writes.fairness()).isNull();
    }

    @Test
    void measuresClosedLoopLatencyFromSubmission() {
        target.orderResponseTime = arrivalNanos -> arrivalNanos + 10 * MS;

        Writes writes = target.runTrial(createFixedCountStorm(1_000, 10), PROBE).writes();

        assertThat(target.maxInFlight).isEqualTo(10);
        assertThat(getPercentileMillis(writes.latency(), 99)).isCloseTo(10, within(0.1));
        assertThat(writes.getGoodputPerSecond()).isCloseTo(1_000, within(0.1));
        assertThat(writes.fairness()).isEqualTo(new Fairness(1, 100, 100));
    }

    @Test
    void reportsWriterStarvationInMaxAndFairnessButNotInP95() {
        target.orderResponseTime = arrivalNanos -> target.orders.size() <= 19 ? 2_000 * MS : arrivalNanos + MS;

        Writes writes = target.runTrial(StormSettings.createClosedLoop(20, Duration.ofSeconds(2), DEADLINE), PROBE)
                .writes();

        assertThat(getPercentileMillis(writes.latency(), 95)).isLessThan(2);
        assertThat(Distribution.of(writes.latency()).getMaxMillis().toComparableValue())
                .isCloseTo(2_000, within(5.0));
        assertThat(writes.fairness().index()).isCloseTo(1.0 / 20, within(0.005));
    }

    @Test
    void keepsTimedOutOrderUnknownDespiteLateResponse() {
        target.orderResponseTime = arrivalNanos -> switch (target.orders.size()) {
            case 1 -> 40_000 * MS;
            case 2 -> NEVER;
            default -> arrivalNanos + MS;
        };

        Writes writes = target.runTrial(createFixedCountStorm(3, 1), PROBE).writes();

        assertThat(writes.reasons()).containsOnly(entry(Reason.NO_ANSWER, 2L), entry(Reason.PLACED, 1L));
    }

    @Test
    void failsQueuedOrderWithoutSendingWhenDeadlineExpires() {
        target.orderResponseTime = arrivalNanos -> arrivalNanos + 31_000 * MS;

        Writes writes = target.runTrial(createOpenLoop(10, 1, 1), PROBE).writes();

        assertThat(target.orders).hasSize(1);
        assertThat(writes.reasons()).containsOnly(entry(Reason.PLACED, 1L), entry(Reason.DEADLINE, 9L));
    }

    @Test
    void countsReadsScheduledDuringStormRegardlessOfCompletionTime() {
        target.orderResponseTime = _ -> 995 * MS;
        target.readResponseTime = _ -> 3_000 * MS;

        Measurement measurement = target.runTrial(createFixedCountStorm(1, 1), PROBE);

        assertThat(Distribution.of(measurement.reads().latency()).getCount()).isEqualTo(100);
        assertThat(getPercentileMillis(measurement.reads().latency(), 50)).isCloseTo(2_500, within(15.0));
        assertThat(getPercentileMillis(measurement.idleReads().latency(), 95)).isCloseTo(1, within(0.01));
    }

    @Test
    void ranksTimedOutReadsAboveSuccessfulReads() {
        target.readResponseTime = arrivalNanos -> arrivalNanos < 100 * MS ? NEVER : arrivalNanos + MS;

        Distribution reads = Distribution.of(
                target.runTrial(createOpenLoop(100, 1, null), PROBE).reads().latency());

        assertThat(reads.getFailureCount()).isEqualTo(10);
        assertThat(reads.getPercentileMillis(50).toComparableValue()).isCloseTo(1, within(0.01));
        assertThat(reads.getPercentileMillis(95)).isEqualTo(MetricValue.Text.FAILED);
    }

    @Test
    void boundsTimelineStepCountWithoutLosingOrders() {
        Timeline timeline =
                target.runTrial(createOpenLoop(50, 100, null), PROBE).timeline();

        assertThat(timeline.stepMillis()).isEqualTo(400);
        assertThat(timeline.points()).hasSize(250).allMatch(point -> point.placed() == 20 && point.pool() != null);
    }

    @Test
    void skewsZipfKeysToFirstProductsAndExcludesProbedProduct() {
        StockSettings stock = new StockSettings(3, 1, 1, StockSettings.Keys.ZIPF, 1);

        target.runTrial(new TrialLoad(createFixedCountStorm(11_000, 10), PROBE, Duration.ZERO, 7), stock);

        Map<Integer, Long> counts = target.orders.stream().collect(groupingBy(Order::product, Collectors.counting()));
        assertThat(counts).containsOnlyKeys(1, 2, 3);
        assertThat(counts.get(1)).isCloseTo(6_000, withinPercentage(5));
        assertThat(counts.get(3)).isCloseTo(2_000, withinPercentage(5));
    }

    @Property(seed = "1", tries = 50)
    void submitsEachOrderOnceAndCountsItByReason(
            @ForAll @Size(min = 1, max = 300) List<Reason> reasons,
            @ForAll @IntRange(min = 1, max = 50) int writerCount) {
        SimulatedTarget isolatedTarget = new SimulatedTarget();
        isolatedTarget.reason = order -> reasons.get((int) order.id() - 1);
        isolatedTarget.orderResponseTime = arrivalNanos -> arrivalNanos + (1 + isolatedTarget.orders.size() % 7) * MS;

        Writes writes = isolatedTarget
                .runTrial(createFixedCountStorm(reasons.size(), writerCount), PROBE)
                .writes();

        assertThat(isolatedTarget.orders)
                .extracting(Order::id)
                .doesNotHaveDuplicates()
                .hasSameSizeAs(reasons);
        assertThat(writes.reasons())
                .isEqualTo(reasons.stream().collect(groupingBy(reason -> reason, Collectors.counting())));
    }
}
