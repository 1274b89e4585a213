package io.lockbench.domain.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.experiment.TrialBuilder;
import io.lockbench.domain.operation.OperationInfo;
import io.lockbench.domain.operation.RaceRole;
import io.lockbench.domain.operation.Reason;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperationComparisonTest {
    private static final String RARE_OPERATION = "operation 1";

    private static List<OperationInfo> createOperations(int count) {
        return IntStream.range(0, count)
                .mapToObj(
                        index -> new OperationInfo("operation " + index, List.of("DO 1"), null, RaceRole.WRITER, null))
                .toList();
    }

    private static boolean isRare(int orderNumber) {
        return orderNumber % 20 == 1;
    }

    /** By default, each order takes 10 ms, and one in 20 belongs to the rare operation. */
    private static Assessment assessRun(int orderCount, Consumer<TrialBuilder> customizer) {
        return TrialBuilder.assessRun(ScenarioBuilder.withStrategies("PESSIMISTIC"), "PESSIMISTIC", trials -> {
            trials.orderCount = orderCount;
            trials.operations = createOperations(2);
            trials.operationSelector = number -> isRare(number) ? 1 : 0;
            trials.latencySelector = _ -> 10;
            customizer.accept(trials);
        });
    }

    private static Comparison compareWithBaseline(int orderCount, Consumer<TrialBuilder> customizer) {
        return Comparison.of(assessRun(orderCount, _ -> {}), assessRun(orderCount, customizer), 0.1);
    }

    private static List<Change> listChanges(Comparison comparison, Change.Direction direction) {
        return comparison.rows().getFirst().changes().stream()
                .filter(change -> change.direction() == direction)
                .toList();
    }

    private static void slowDownRareOperation(TrialBuilder trials) {
        trials.latencySelector = number -> isRare(number) ? 100 : 10;
    }

    @ParameterizedTest
    @CsvSource({"100, WRITE_P50", "1000, WRITE_P95"})
    void slowerRareOperationIsRegression(int orderCount, Change.Metric expectedMetric) {
        Comparison comparison = compareWithBaseline(orderCount, OperationComparisonTest::slowDownRareOperation);

        assertThat(comparison.getGrade()).isEqualTo(RunStatus.Grade.UNEXPECTED);
        assertThat(listChanges(comparison, Change.Direction.WORSE))
                .extracting(Change::operationName, Change::metric)
                .containsExactly(tuple(RARE_OPERATION, expectedMetric));
    }

    @ParameterizedTest
    @CsvSource({"200, WORSE", "20, TOO_FEW_SAMPLES"})
    void failuresOfRareOperationAreWorseOnlyBeyondChance(int lastFailedNumber, Change.Direction expectedDirection) {
        Comparison comparison = compareWithBaseline(
                1000,
                trials -> trials.reasonSelector =
                        number -> isRare(number) && number <= lastFailedNumber ? Reason.ERROR : Reason.PLACED);

        assertThat(listChanges(comparison, expectedDirection))
                .extracting(Change::operationName, Change::metric)
                .containsExactly(tuple(RARE_OPERATION, Change.Metric.FAILED_SHARE));
    }

    @ParameterizedTest
    @CsvSource({"20", "100"})
    void undecidedOperationLeavesComparisonClear(int orderCount) {
        double[] rareLatenciesByTrial = {10, 30, 90};
        AtomicInteger orderIndex = new AtomicInteger();
        Comparison comparison = compareWithBaseline(
                orderCount,
                trials -> trials.latencySelector = number -> {
                    int trialIndex = orderIndex.getAndIncrement() / orderCount;
                    return isRare(number) ? rareLatenciesByTrial[trialIndex] : 10;
                });

        assertThat(listChanges(comparison, Change.Direction.TOO_FEW_SAMPLES))
                .map(Change::operationName)
                .containsExactly(RARE_OPERATION);
        assertThat(comparison.getGrade()).isEqualTo(RunStatus.Grade.AS_EXPECTED);
        assertThat(comparison.estimateRequiredRepeats()).isEmpty();
    }

    @Test
    void addedIntervalsDoNotMakeVariantUndecided() {
        Comparison comparison = compareWithBaseline(100, trials -> trials.goodputs = new double[] {91, 100, 109});

        assertThat(comparison.rows().getFirst().changes().getFirst().lowerBound())
                .isLessThan(2.0 / 3);
        assertThat(comparison.getGrade()).isEqualTo(RunStatus.Grade.AS_EXPECTED);
    }

    @Test
    void baselineWithoutOperationsComparesOnlyWholeVariant() {
        Assessment baseline = assessRun(100, OperationComparisonTest::removeOperations);

        assertThat(Comparison.of(baseline, assessRun(100, _ -> {}), 0.1)
                        .rows()
                        .getFirst()
                        .changes())
                .isEqualTo(
                        Comparison.of(baseline, baseline, 0.1).rows().getFirst().changes());
    }

    private static void removeOperations(TrialBuilder trials) {
        trials.operations = List.of();
        trials.operationSelector = _ -> 0;
    }

    /** Creates a run with ten operations, of which the later ones are rare. Each fails 10% of its requests. */
    private static Assessment createNoisyRun(SplittableRandom random, int repeats) {
        return assessRun(300, trials -> {
            trials.operations = createOperations(10);
            trials.operationSelector = _ -> random.nextInt(1 + random.nextInt(10));
            trials.latencySelector = _ -> 10 * Math.exp(random.nextGaussian(0, 0.5));
            trials.reasonSelector = _ -> random.nextInt(10) == 0 ? Reason.ERROR : Reason.PLACED;
            trials.goodputs = DoubleStream.generate(() -> random.nextGaussian(100, 5))
                    .limit(repeats)
                    .toArray();
        });
    }

    /** The tolerance is 0, so that only the intervals prevent a false alarm. */
    @Property(seed = "1", tries = 3, shrinking = ShrinkingMode.OFF)
    void falseAlarmRateStaysWithinJointConfidence(@ForAll @IntRange(min = 3, max = 6) int repeats, @ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Assessment> runs = IntStream.rangeClosed(0, 60)
                .mapToObj(_ -> createNoisyRun(random, repeats))
                .toList();

        assertThat(IntStream.range(0, 60)
                        .filter(index -> Comparison.of(runs.get(index), runs.get(index + 1), 0)
                                        .getGrade()
                                == RunStatus.Grade.UNEXPECTED)
                        .count())
                .isLessThanOrEqualTo(3);
    }
}
