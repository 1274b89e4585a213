package io.lockbench.domain.application;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.CapacityFinding;
import io.lockbench.domain.analysis.Change;
import io.lockbench.domain.analysis.Comparison;
import io.lockbench.domain.analysis.Gate;
import io.lockbench.domain.analysis.LimitViolation;
import io.lockbench.domain.analysis.RunStatus;
import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.AuditVerdict;
import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.invariant.EvidenceGap;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.invariant.Violation;
import io.lockbench.domain.load.SimulatedTarget;
import io.lockbench.domain.metrics.CpuUse;
import io.lockbench.domain.operation.Reason;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the rate search on a simulated server with a fixed capacity in orders per second. */
class RateSearchTest {
    private static final Audit FAILED_AUDIT = Audit.of(
            Rule.STOCK_RULES,
            List.of(new Violation(Rule.NO_LOST_UPDATE, 1, List.of(new Counterexample.MissingOrder(1)))));

    private final SimulatedWorkload workload = new SimulatedWorkload();

    private Assessment runSearch(String strategy) {
        return workload.runScenario(createSearchBuilder().addStrategies(strategy));
    }

    private static ScenarioBuilder createSearchBuilder() {
        return new ScenarioBuilder().applyChanges(scenario -> scenario.limits = List.of("write_p99_ms <= 200"));
    }

    private Assessment runSearch(double capacity, String limit) {
        workload.targetCustomizer = (_, target) -> target.limitThroughput(capacity);
        return workload.runScenario(new ScenarioBuilder()
                .applyChanges(scenario -> scenario.limits = List.of(limit))
                .addStrategies("PESSIMISTIC"));
    }

    @ParameterizedTest
    @CsvSource({
        "17, write_p99_ms <= 200",
        "430, write_p99_ms <= 200",
        "2900, write_p99_ms <= 200",
        "17, write_p99_ms <= 20_000",
        "100, write_p99_ms <= 20_000",
        "430, write_p99_ms <= 20_000",
        "430, failed_share <= 0.1%"
    })
    void findsCapacityRegardlessOfLimit(double capacity, String limit) {
        Assessment assessment = runSearch(capacity, limit);

        assertThat(assessment.findings())
                .first()
                .isInstanceOfSatisfying(CapacityFinding.SustainedRate.class, sustained -> {
                    assertThat(sustained.ratePerSecond()).isBetween(0.9 * capacity, 1.03 * capacity);
                    assertThat(sustained.trialCount()).isEqualTo(3);
                    assertThat(sustained.ceiling().ratePerSecond() / sustained.ratePerSecond())
                            .isBetween(1.0, 1.06);
                });
        assertThat(assessment.getGrade()).isEqualTo(RunStatus.Grade.AS_EXPECTED);
    }

    @Test
    void unsatisfiableLimitFailsRun() {
        Assessment assessment = runSearch(10, "write_p50_ms < 1");

        assertThat(assessment.findings())
                .first()
                .isInstanceOfSatisfying(
                        CapacityFinding.NoSafeRate.class,
                        finding -> assertThat(finding.ceiling().violation())
                                .isInstanceOf(LimitViolation.LimitExceeded.class));
        assertThat(assessment.getGrade()).isEqualTo(RunStatus.Grade.UNEXPECTED);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 50, 700})
    void stopsWhenStockRunsOut(int stock) {
        workload.targetCustomizer =
                (_, target) -> target.reason = order -> order.id() <= stock ? Reason.PLACED : Reason.SOLD_OUT;

        Assessment assessment = workload.runScenario(createSearchBuilder().addService("shop", true));

        assertThat(assessment.findings())
                .filteredOn(CapacityFinding.class::isInstance)
                .singleElement()
                .isInstanceOfSatisfying(
                        CapacityFinding.Aborted.class,
                        aborted -> assertThat(aborted.ceiling().ratePerSecond()).isEqualTo(stock < 500 ? 100 : 200));
        assertThat(assessment.getGrade()).isEqualTo(RunStatus.Grade.NOT_MEASURED);
    }

    @Test
    void rateThatReusedParametersIsNoEvidenceForSafeRate() {
        Audit audit = Audit.of(Rule.STOCK_RULES, List.of());
        workload.onAudit = _ -> audit.withGap(EvidenceGap.REUSED_PARAMETERS);

        Assessment assessment = runSearch(430, "write_p99_ms <= 200");

        assertThat(assessment.getGrade()).isEqualTo(RunStatus.Grade.NOT_MEASURED);
    }

    @Test
    void passesRateWithoutOverlapIfHigherRateHadOverlap() {
        Assessment assessment = runSearch(430, "audit == pass");

        assertThat(assessment.rows().getFirst().getAudits().getVerdict()).isEqualTo(AuditVerdict.INCONCLUSIVE);
        assertThat(assessment.getGrade()).isEqualTo(RunStatus.Grade.AS_EXPECTED);
    }

    @ParameterizedTest
    @CsvSource({"430, NO_DETECTABLE_CHANGE", "215, WORSE", "860, BETTER", "0.5, WORSE"})
    void comparesSafeRatesOfTwoSearches(double candidateCapacity, Change.Direction expectedDirection) {
        Comparison comparison = Comparison.of(
                runSearch(430, "write_p99_ms <= 200"), runSearch(candidateCapacity, "write_p99_ms <= 200"), 0.1);

        assertThat(comparison.rows()).map(Comparison.Row::getDirection).containsExactly(expectedDirection);
    }

    @Test
    void comparisonIsUndecidedIfGeneratorLimitedCandidate() {
        Assessment baseline = runSearch(430, "write_p99_ms <= 200");
        workload.targetCustomizer = (settings, target) -> {
            target.limitThroughput(430);
            if (settings.storm().rate() > 150) {
                target.timerFiringTime = dueNanos -> dueNanos + 60 * SimulatedTarget.MS;
            }
        };
        Assessment candidate = runSearch("PESSIMISTIC");

        Comparison comparison = Comparison.of(baseline, candidate, 0.1);

        assertThat(candidate.findings())
                .first()
                .isInstanceOfSatisfying(
                        CapacityFinding.SustainedRate.class,
                        sustained -> assertThat(sustained.ceiling().violation())
                                .isInstanceOf(LimitViolation.NotMeasured.class));
        assertThat(comparison.rows())
                .map(Comparison.Row::getDirection)
                .containsExactly(Change.Direction.TOO_FEW_TRIALS);
        assertThat(comparison.getGrade()).isEqualTo(RunStatus.Grade.NOT_MEASURED);
    }

    @ParameterizedTest
    @CsvSource({"NO_LOCK, SKIPPED, AS_EXPECTED", "PESSIMISTIC, FAILED, UNEXPECTED"})
    void violationFailsSearchOnlyIfStrategyIsDeclaredSafe(
            String strategy, Gate.Outcome expectedOutcome, RunStatus.Grade expectedGrade) {
        workload.onAudit = _ -> FAILED_AUDIT;

        Assessment assessment = runSearch(strategy);

        assertThat(assessment.status().gates())
                .filteredOn(gate -> gate.kind() == Gate.Kind.SAFE_RATE)
                .map(Gate::outcome)
                .containsExactly(expectedOutcome);
        assertThat(assessment.getGrade()).isEqualTo(expectedGrade);
    }

    @Test
    void doesNotCompareSafeRatesOfUnsafeStrategyIfOneSearchFoundViolation() {
        workload.targetCustomizer = (_, target) -> target.limitThroughput(430);
        Assessment withoutViolation = runSearch("NO_LOCK");
        workload.onAudit = _ -> FAILED_AUDIT;
        Assessment withViolation = runSearch("NO_LOCK");

        assertThat(List.of(
                        Comparison.of(withoutViolation, withViolation, 0.1),
                        Comparison.of(withViolation, withoutViolation, 0.1)))
                .allSatisfy(comparison -> {
                    assertThat(comparison.rows().getFirst().changes()).isEmpty();
                    assertThat(comparison.getGrade()).isEqualTo(RunStatus.Grade.AS_EXPECTED);
                });
    }

    @Test
    void disturbedTrialDoesNotLowerCapacity() {
        int disturbedNumber = 3;
        workload.targetCustomizer =
                (_, target) -> target.limitThroughput(workload.preparedCount == disturbedNumber ? 200 : 700);
        workload.cpuMeter =
                () -> () -> new CpuUse(2, 0.2, 0.5, workload.preparedCount == disturbedNumber ? 1 : 0.1, null);

        assertThat(runSearch("PESSIMISTIC").findings())
                .first()
                .isInstanceOfSatisfying(
                        CapacityFinding.SustainedRate.class,
                        sustained -> assertThat(sustained.ratePerSecond()).isCloseTo(700, withinPercentage(10)));
    }

    @ParameterizedTest
    @CsvSource({"true, 2", "false, 1"})
    void repeatsCeilingOnlyIfServiceHasReset(boolean hasReset, int expectedTrialCount) {
        workload.targetCustomizer = (_, target) -> target.limitThroughput(430);

        Assessment assessment = workload.runScenario(createSearchBuilder().addService("shop", hasReset));

        assertThat(assessment.getCapacities().getFirst().ceiling().getTrialCount())
                .isEqualTo(expectedTrialCount);
    }
}
