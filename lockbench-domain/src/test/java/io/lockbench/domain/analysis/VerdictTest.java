package io.lockbench.domain.analysis;

import static io.lockbench.domain.experiment.ScenarioBuilder.withStrategies;
import static io.lockbench.domain.experiment.TrialBuilder.assessRun;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.experiment.TrialBuilder;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.metrics.Invalidation;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictTest {
    private final ScenarioBuilder scenario = withStrategies("NO_LOCK", "OPTIMISTIC", "PESSIMISTIC");

    private Assessment assessPessimistic(Consumer<TrialBuilder> customizer) {
        return assessRun(scenario, "PESSIMISTIC", customizer);
    }

    @Test
    void listsMachineBusyFindingFirstUnlessAuditFailed() {
        Consumer<TrialBuilder> busy = trials -> trials.otherProcessCpuSeconds = 0.8;

        assertThat(assessPessimistic(busy).findings().getFirst()).isInstanceOf(RunFinding.MachineBusy.class);
        assertThat(assessPessimistic(busy.andThen(TrialBuilder::loseUpdates))
                        .findings()
                        .getFirst())
                .isInstanceOf(RunFinding.AuditFailed.class);
    }

    @Test
    void listsSaturatedMachineBeforeRecommendationUnlessHoldExplainsStall() {
        ScenarioBuilder openLoop = new ScenarioBuilder();
        openLoop.storm = ScenarioBuilder.createOpenLoop(200, Duration.ofMillis(500));
        openLoop.addStrategies("PESSIMISTIC", "ATOMIC_UPDATE", "RESERVE_THEN_CONFIRM");
        Consumer<TrialBuilder> stalledReads = trials -> trials.readMillis = 500;
        Consumer<TrialBuilder> saturatedCpu = stalledReads.andThen(trials -> trials.targetCpuSeconds = 1.75);

        assertThat(assessRun(openLoop, "RESERVE_THEN_CONFIRM", saturatedCpu)
                        .findings()
                        .getFirst())
                .isEqualTo(new RunFinding.MachineSaturated(List.of("RESERVE_THEN_CONFIRM")));
        assertThat(assessRun(openLoop, "RESERVE_THEN_CONFIRM", stalledReads).findings())
                .noneMatch(RunFinding.MachineSaturated.class::isInstance);
        assertThat(assessRun(openLoop, "PESSIMISTIC", saturatedCpu).findings())
                .noneMatch(RunFinding.MachineSaturated.class::isInstance);
    }

    @Test
    void gradesFailedAuditAsUnexpectedOnlyForSafeStrategy() {
        Consumer<TrialBuilder> lostUpdates = TrialBuilder::loseUpdates;

        assertThat(assessRun(scenario, "NO_LOCK", lostUpdates).getGrade()).isEqualTo(RunStatus.Grade.AS_EXPECTED);
        assertThat(assessPessimistic(lostUpdates).getGrade()).isEqualTo(RunStatus.Grade.UNEXPECTED);
    }

    @Test
    void excludesInvalidTrialFromMetricsButNotFromAudit() {
        VariantSummary row = assessPessimistic(trials -> {
                    trials.goodputs = new double[] {1, 100, 100};
                    trials.invalidation = new Invalidation.ProbeEndedEarly();
                    trials.loseUpdates();
                })
                .rows()
                .getLast();

        assertThat(row.getGoodput().value()).isCloseTo(100, within(0.01));
        assertThat(row.getAudits().getMergedAudit().countViolations(Rule.NO_LOST_UPDATE))
                .isEqualTo(15);
    }

    @Test
    void variantWithoutValidTrialIsNotMeasuredAndFailsExpectations() {
        scenario.expectations = List.of("PESSIMISTIC.read_p95_ms < 5");

        Assessment assessment = assessPessimistic(trials -> {
            trials.goodputs = new double[] {100};
            trials.invalidation = new Invalidation.ProbeEndedEarly();
        });

        assertThat(assessment.getGrade()).isEqualTo(RunStatus.Grade.NOT_MEASURED);
        assertThat(assessment.checks().getFirst().passed()).isFalse();
        assertThat(assessment.findings())
                .contains(new RunFinding.InvalidTrials("PESSIMISTIC", 1, new Invalidation.ProbeEndedEarly(), 0));
    }

    @ParameterizedTest
    @CsvSource({
        "pessimistic.goodput_per_s >= 1.9 * OPTIMISTIC.goodput_per_s, AS_EXPECTED",
        "PESSIMISTIC.goodput_per_s>=2.1*OPTIMISTIC.goodput_per_s, UNEXPECTED",
        "PESSIMISTIC.read_p95_ms == failed, AS_EXPECTED",
        "PESSIMISTIC.read_p95_ms > 1_000_000, AS_EXPECTED",
        "each.audit != fail, AS_EXPECTED",
        "each.reads_failed == 0, UNEXPECTED",
        "OPTIMISTIC.fairness != 1, UNEXPECTED"
    })
    void evaluatesExpectationsAgainstMetrics(String expectation, RunStatus.Grade expectedGrade) {
        scenario.expectations = List.of(expectation);

        Assessment assessment = assessPessimistic(trials -> {
            trials.goodputs = new double[] {199, 200, 201};
            trials.failedReadCount = 10;
        });

        assertThat(assessment.getGrade()).isEqualTo(expectedGrade);
    }
}
