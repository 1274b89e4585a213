package io.lockbench.domain.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.experiment.TrialBuilder;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.invariant.EvidenceGap;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.invariant.Violation;
import io.lockbench.domain.operation.Reason;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComparisonTest {

    private final SplittableRandom random = new SplittableRandom(1);

    private static Assessment assessRun(Consumer<TrialBuilder> customizer) {
        return TrialBuilder.assessRun(ScenarioBuilder.withStrategies("PESSIMISTIC"), "PESSIMISTIC", customizer);
    }

    private static Comparison compareWithBaseline(Consumer<TrialBuilder> customizer) {
        return Comparison.of(assessRun(_ -> {}), assessRun(customizer), 0.1);
    }

    /** Creates a run with a standard deviation of 5% between trials and 3% between runs. */
    private Assessment createNoisyRun(double slowdown) {
        double mean = random.nextGaussian(100, 3) / slowdown;
        return assessRun(trials -> trials.goodputs = DoubleStream.generate(() -> random.nextGaussian(mean, mean / 20))
                .limit(10)
                .toArray());
    }

    private long countRegressionsIn40Comparisons(double slowdown) {
        return IntStream.range(0, 40)
                .filter(_ -> Comparison.of(createNoisyRun(1), createNoisyRun(slowdown), 0.1)
                                .getGrade()
                        == RunStatus.Grade.UNEXPECTED)
                .count();
    }

    @Test
    void detects30PercentSlowdownWithFewFalsePositives() {
        assertThat(countRegressionsIn40Comparisons(1)).isLessThanOrEqualTo(2);
        assertThat(countRegressionsIn40Comparisons(1.3)).isGreaterThanOrEqualTo(36);
    }

    @ParameterizedTest
    @CsvSource({"0.4, 0.7, NO_DETECTABLE_CHANGE", "0.3, 0.9, WORSE", "0.7, 1.1, WORSE"})
    void submillisecondLatencyIsWorseOnlyIfItDoubles(
            double beforeMillis, double afterMillis, Change.Direction expected) {
        Comparison comparison = Comparison.of(
                assessRun(trials -> trials.readMillis = beforeMillis),
                assessRun(trials -> trials.readMillis = afterMillis),
                0.1);

        assertThat(comparison.rows().getFirst().getDirection()).isEqualTo(expected);
    }

    @Test
    void reportsChangeOnlyBeyondTolerance() {
        assertThat(compareWithBaseline(trials -> trials.readMillis = 1.08)
                        .rows()
                        .getFirst()
                        .getDirection())
                .isEqualTo(Change.Direction.NO_DETECTABLE_CHANGE);
        assertThat(compareWithBaseline(trials -> trials.readMillis = 1.2)
                        .rows()
                        .getFirst()
                        .getDirection())
                .isEqualTo(Change.Direction.WORSE);
        assertThat(compareWithBaseline(trials -> trials.readMillis = 0.5)
                        .rows()
                        .getFirst()
                        .getDirection())
                .isEqualTo(Change.Direction.BETTER);
    }

    @Test
    void reportsNewAuditOrReadFailuresAsRegression() {
        assertThat(compareWithBaseline(TrialBuilder::loseUpdates).getGrade()).isEqualTo(RunStatus.Grade.UNEXPECTED);
        assertThat(compareWithBaseline(trials -> trials.failedReadCount = 10).getGrade())
                .isEqualTo(RunStatus.Grade.UNEXPECTED);
    }

    @Test
    void gradesSingleTrialAsNotMeasured() {
        assertThat(compareWithBaseline(trials -> trials.goodputs = new double[] {50})
                        .getGrade())
                .isEqualTo(RunStatus.Grade.NOT_MEASURED);
    }

    @Property(seed = "1", tries = 1_000)
    void neverPassesHalvedGoodput(
            @ForAll @IntRange(min = 1, max = 10) int repeats,
            @ForAll @IntRange(max = 20) int scatterPercent,
            @ForAll long seed) {
        SplittableRandom noise = new SplittableRandom(seed);
        DoubleFunction<Assessment> createRun = mean -> assessRun(trials -> trials.goodputs = DoubleStream.generate(
                        () -> mean * Math.exp(noise.nextGaussian(0, scatterPercent / 100.0)))
                .limit(repeats)
                .toArray());

        assertThat(Comparison.of(createRun.apply(10_000), createRun.apply(5_000), 0.1)
                        .rows()
                        .getFirst()
                        .changes()
                        .getFirst()
                        .direction())
                .isIn(Change.Direction.WORSE, Change.Direction.TOO_FEW_TRIALS);
    }

    @Test
    void estimatesRepeatsThatSettleNoisyComparison() {
        Comparison comparison = compareWithBaseline(trials -> trials.goodputs = new double[] {80, 100, 120});

        assertThat(comparison.getGrade()).isEqualTo(RunStatus.Grade.NOT_MEASURED);
        assertThat(comparison.estimateRequiredRepeats())
                .get(InstanceOfAssertFactories.INTEGER)
                .isBetween(4, 10);
    }

    @ParameterizedTest
    @CsvSource({
        "0, 1, NO_DETECTABLE_CHANGE",
        "0, 80, WORSE",
        "40, 42, NO_DETECTABLE_CHANGE",
        "40, 60, WORSE",
        "40, 0, BETTER"
    })
    void judgesFailedShare(int baselinePercent, int candidatePercent, Change.Direction expectedDirection) {
        Comparison comparison = Comparison.of(
                assessRun(trials -> trials.failOrders(baselinePercent)),
                assessRun(trials -> trials.failOrders(candidatePercent)),
                0.1);

        assertThat(comparison.rows().getFirst().changes().getLast())
                .extracting(Change::metric, Change::direction)
                .containsExactly(Change.Metric.FAILED_SHARE, expectedDirection);
    }

    @Test
    void lostWeakenedOrInconclusiveAuditIsNotMeasured() {
        assertThat(Stream.of(
                        Audit.of(List.of(), List.of()),
                        Audit.of(List.of(Rule.NO_LOST_UPDATE), List.of()),
                        Audit.of(Rule.STOCK_RULES, List.of()).withGap(EvidenceGap.NO_OVERLAP)))
                .map(audit ->
                        compareWithBaseline(trials -> trials.audit = audit).getGrade())
                .containsOnly(RunStatus.Grade.NOT_MEASURED);
    }

    @Test
    void regressionOutranksLostAudit() {
        assertThat(compareWithBaseline(trials -> {
                            trials.audit = Audit.of(List.of(), List.of());
                            trials.failOrders(80);
                        })
                        .getGrade())
                .isEqualTo(RunStatus.Grade.UNEXPECTED);
    }

    @ParameterizedTest
    @CsvSource({"OPTIMISTIC, UNEXPECTED", "NO_LOCK, AS_EXPECTED"})
    void newVariantThatFailsAuditIsRegressionUnlessDeclaredUnsafe(String strategy, RunStatus.Grade expectedGrade) {
        Assessment candidate = TrialBuilder.assessRun(
                ScenarioBuilder.withStrategies("PESSIMISTIC", strategy), strategy, TrialBuilder::loseUpdates);

        assertThat(Comparison.of(assessRun(_ -> {}), candidate, 0.1).getGrade()).isEqualTo(expectedGrade);
    }

    @Test
    void refusingMoreOfSameOrdersIsRegression() {
        assertThat(compareWithBaseline(trials -> {
                            trials.reasonCounts.put(Reason.SOLD_OUT, 80);
                            trials.goodputs = new double[] {495, 500, 505};
                        })
                        .getGrade())
                .isEqualTo(RunStatus.Grade.UNEXPECTED);
    }

    @Test
    void violationOfAnotherRuleIsRegression() {
        Assessment baseline = assessRun(TrialBuilder::loseUpdates);
        Audit oversold = Audit.of(
                Rule.STOCK_RULES,
                List.of(new Violation(Rule.NO_OVERSELL, 1, List.of(new Counterexample.MissingOrder(1)))));

        assertThat(Comparison.of(baseline, baseline, 0.1).getGrade()).isEqualTo(RunStatus.Grade.AS_EXPECTED);
        assertThat(Comparison.of(baseline, assessRun(trials -> trials.audit = oversold), 0.1)
                        .getGrade())
                .isEqualTo(RunStatus.Grade.UNEXPECTED);
    }

    @Test
    void slowdownOnBusyMachineOrBrokenEnvironmentIsNotMeasured() {
        assertThat(compareWithBaseline(trials -> {
                            trials.otherProcessCpuSeconds = 0.8;
                            trials.goodputs = new double[] {49, 50, 51};
                        })
                        .getGrade())
                .isEqualTo(RunStatus.Grade.NOT_MEASURED);
        assertThat(compareWithBaseline(trials -> trials.reasonCounts.put(Reason.ERROR, 100))
                        .getGrade())
                .isEqualTo(RunStatus.Grade.NOT_MEASURED);
    }

    @Test
    void violationOfAnotherCheckIsRegression() {
        Assessment one = assessFailedChecks("a");
        Assessment both = assessFailedChecks("a", "b");

        assertThat(Comparison.of(one, both, 0.1).getGrade()).isEqualTo(RunStatus.Grade.UNEXPECTED);
        assertThat(Comparison.of(both, one, 0.1).getGrade()).isEqualTo(RunStatus.Grade.AS_EXPECTED);
    }

    private Assessment assessFailedChecks(String... checkNames) {
        Violation violation = new Violation(
                Rule.CHECKS_HOLD,
                1,
                List.of(new Counterexample.MissingOrder(1)),
                List.of(checkNames),
                /* sameBeforeLoad= */ false);
        return assessRun(trials -> trials.audit = Audit.of(List.of(Rule.CHECKS_HOLD), List.of(violation)));
    }
}
