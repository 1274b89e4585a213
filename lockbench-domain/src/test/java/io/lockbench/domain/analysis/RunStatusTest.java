package io.lockbench.domain.analysis;

import static io.lockbench.domain.experiment.ScenarioBuilder.withStrategies;
import static io.lockbench.domain.experiment.TrialBuilder.assessRun;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.experiment.TrialBuilder;
import io.lockbench.domain.invariant.EvidenceGap;
import io.lockbench.domain.metrics.Invalidation;
import io.lockbench.domain.metrics.MetricValue;
import io.lockbench.domain.operation.Reason;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunStatusTest {
    private final ScenarioBuilder service = new ScenarioBuilder().addService("shop", true);

    private RunStatus.Grade gradeService(Consumer<TrialBuilder> customizer) {
        return assessRun(service, "shop", customizer).getGrade();
    }

    @ParameterizedTest
    @CsvSource({
        "ERROR, 1, AS_EXPECTED",
        "ERROR, 2, UNEXPECTED",
        "NO_ANSWER, 2, UNEXPECTED",
        "NO_ANSWER, 100, UNEXPECTED",
        "SOLD_OUT, 99, AS_EXPECTED",
        "REJECTED, 99, AS_EXPECTED"
    })
    void userVariantFailsAboveOnePercentOfFailedOrders(Reason reason, int count, RunStatus.Grade expectedGrade) {
        assertThat(gradeService(trials -> trials.reasonCounts.put(reason, count)))
                .isEqualTo(expectedGrade);
    }

    @ParameterizedTest
    @CsvSource({
        "shop.failed_share <= 60%, AS_EXPECTED",
        "each.completed_share > 0.4, AS_EXPECTED",
        "shop.failed_share <= 10%, UNEXPECTED",
        "shop.placed > 0, UNEXPECTED"
    })
    void expectationOnFailedShareReplacesDefaultBound(String expectation, RunStatus.Grade expectedGrade) {
        service.expectations = List.of(expectation);

        assertThat(gradeService(trials -> trials.failOrders(50))).isEqualTo(expectedGrade);
    }

    @Test
    void userVariantFailsAboveOnePercentOfFailedReadsUnlessBounded() {
        assertThat(gradeService(trials -> trials.failedReadCount = 2)).isEqualTo(RunStatus.Grade.UNEXPECTED);

        service.expectations = List.of("shop.reads_failed < 10");
        assertThat(gradeService(trials -> trials.failedReadCount = 2)).isEqualTo(RunStatus.Grade.AS_EXPECTED);
    }

    @ParameterizedTest
    @CsvSource({"99, AS_EXPECTED", "100, NOT_MEASURED"})
    void builtInStrategyWithOnlyErrorsIsEnvironmentFailure(int errorCount, RunStatus.Grade expectedGrade) {
        ScenarioBuilder scenario = withStrategies("REDIS_LUA");
        scenario.expectations = List.of("REDIS_LUA.placed > 0");

        assertThat(assessRun(scenario, "REDIS_LUA", trials -> trials.reasonCounts.put(Reason.ERROR, errorCount))
                        .getGrade())
                .isEqualTo(expectedGrade);
    }

    @ParameterizedTest
    @CsvSource({
        "shop.placed > 0, NOT_MEASURED",
        "shop.audit == pass, NOT_MEASURED",
        "shop.placed < 1, UNEXPECTED",
        "shop.audit == inconclusive, AS_EXPECTED"
    })
    void inconclusiveAuditIsNoPass(String expectation, RunStatus.Grade expectedGrade) {
        service.expectations = List.of(expectation);

        assertThat(gradeService(trials -> trials.audit = trials.audit.withGap(EvidenceGap.NO_OVERLAP)))
                .isEqualTo(expectedGrade);
    }

    @ParameterizedTest
    @CsvSource({
        "shop.audit == fail, AS_EXPECTED",
        "shop.audit != pass, AS_EXPECTED",
        "shop.lost_updates > 0, AS_EXPECTED",
        "shop.audit != none, UNEXPECTED"
    })
    void violationFailsRunUnlessExpected(String expectation, RunStatus.Grade expectedGrade) {
        service.expectations = List.of(expectation);

        assertThat(gradeService(TrialBuilder::loseUpdates)).isEqualTo(expectedGrade);
    }

    @Test
    void violationFailsRunWithoutValidTrial() {
        assertThat(gradeService(trials -> {
                    trials.goodputs = new double[] {100};
                    trials.invalidation = new Invalidation.ProbeEndedEarly();
                    trials.loseUpdates();
                }))
                .isEqualTo(RunStatus.Grade.UNEXPECTED);
    }

    @Test
    void warmUpViolationFailsAuditButStaysOutOfCounts() {
        TrialBuilder warmUp = new TrialBuilder();
        warmUp.loseUpdates();
        Scenario scenario = service.buildScenario();

        Assessment assessment = Assessment.of(TrialBuilder.buildResult(scenario, Map.of())
                .withWarmUpAudit(scenario.variants().getFirst(), warmUp.audit));

        assertThat(assessment.getGrade()).isEqualTo(RunStatus.Grade.UNEXPECTED);
        assertThat(Column.getByName("lost_updates")
                        .computeValue(assessment.rows().getFirst()))
                .isEqualTo(MetricValue.of(0));
        assertThat(((RunFinding.AuditFailed) assessment.findings().getFirst())
                        .firstFailure()
                        .trialNumber())
                .isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"attempts", "attempts_per_order", "deadlocks"})
    void columnThatServiceDoesNotReportIsEmpty(String columnName) {
        assertThat(Column.getByName(columnName)
                        .computeValue(assessRun(service, "shop", _ -> {}).rows().getFirst()))
                .isEqualTo(MetricValue.Text.EMPTY);
    }

    @ParameterizedTest
    @CsvSource({
        "shop.failed_share == 0, UNEXPECTED",
        "shop.completed_share >= 99%, UNEXPECTED",
        "shop.failed_share <= 50%, AS_EXPECTED"
    })
    void strictBoundOnOrdersDoesNotAllowFailedReads(String expectation, RunStatus.Grade expectedGrade) {
        service.expectations = List.of(expectation);

        assertThat(gradeService(trials -> trials.failedReadCount = 2)).isEqualTo(expectedGrade);
    }

    @Test
    void errorsOfInvalidTrialFailRun() {
        assertThat(gradeService(trials -> {
                    trials.goodputs = new double[] {100};
                    trials.invalidation = new Invalidation.ProbeEndedEarly();
                    trials.reasonCounts.put(Reason.ERROR, 90);
                }))
                .isEqualTo(RunStatus.Grade.UNEXPECTED);
    }
}
