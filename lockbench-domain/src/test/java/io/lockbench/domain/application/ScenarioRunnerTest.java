package io.lockbench.domain.application;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Origin;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.RunFinding;
import io.lockbench.domain.analysis.RunStatus;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.experiment.Trial;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.AuditIncompleteException;
import io.lockbench.domain.invariant.AuditVerdict;
import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.invariant.EvidenceGap;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.invariant.Violation;
import io.lockbench.domain.load.SimulatedTarget;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.metrics.CpuUse;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.StockSettings;
import io.lockbench.domain.workload.service.StockSource;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Gatherers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScenarioRunnerTest {
    private static final Audit FAILED_AUDIT = Audit.of(
            List.of(Rule.NO_LOST_UPDATE),
            List.of(new Violation(Rule.NO_LOST_UPDATE, 2, List.of(new Counterexample.MissingOrder(1)))));

    private final SimulatedWorkload workload = new SimulatedWorkload();
    private final ScenarioBuilder scenario =
            new ScenarioBuilder().applyChanges(builder -> builder.warmup = Duration.ofMillis(1));

    private static IntConsumer failAt(int failingNumber) {
        return number -> {
            if (number == failingNumber) {
                throw new EnvironmentException("the disk is full");
            }
        };
    }

    private List<String> getTrialOrder(int seed) {
        scenario.seed = seed;
        return workload.runScenario(scenario).result().trials().stream()
                .map(Trial::variant)
                .toList();
    }

    private void simulateGeneratorLag() {
        scenario.repeats = 1;
        scenario.storm = ScenarioBuilder.createOpenLoop(100, Duration.ofSeconds(1));
        workload.targetCustomizer =
                (_, target) -> target.timerFiringTime = dueNanos -> dueNanos + 60 * SimulatedTarget.MS;
    }

    private Assessment assessFailedRun(String expectedError) {
        assertThatThrownBy(() -> workload.runScenario(scenario)).hasMessage(expectedError);
        return Assessment.of(workload.result.withState(Result.State.FAILED, expectedError));
    }

    @Test
    void runsEveryVariantOncePerRoundInSeededOrder() {
        scenario.addStrategies("NO_LOCK", "OPTIMISTIC", "PESSIMISTIC", "REDIS_DISTRIBUTED");

        List<String> firstOrder = getTrialOrder(1);

        assertThat(workload.preparedCount)
                .as("4 warm-ups and 12 trials")
                .isEqualTo(16)
                .isEqualTo(workload.closedCount);
        assertThat(firstOrder.stream().gather(Gatherers.windowFixed(4)))
                .hasSize(3)
                .allMatch(round -> Set.copyOf(round).size() == 4);
        assertThat(firstOrder).isEqualTo(getTrialOrder(1)).isNotEqualTo(getTrialOrder(2));
    }

    @Test
    void repeatsInvalidTrialUpToLimit() {
        simulateGeneratorLag();

        assertThat(workload.runScenario(scenario.addStrategies("OPTIMISTIC"))
                        .result()
                        .trials())
                .hasSize(3)
                .noneMatch(Trial::isValid);
    }

    @Test
    void doesNotRepeatInvalidTrialOnServiceWithoutReset() {
        simulateGeneratorLag();

        assertThat(workload.runScenario(scenario.addService("shop", false))
                        .result()
                        .trials())
                .singleElement()
                .matches(trial -> !trial.isValid());
        assertThat(workload.preparedCount).isEqualTo(1);
    }

    @Test
    void warmsUpEachServiceUrl() {
        Assessment run = workload.runScenario(scenario.addService("first", true).addService("second", true));

        assertThat(workload.preparedCount - run.result().trials().size()).isEqualTo(2);
    }

    @Test
    void environmentFailureKeepsFinishedTrials() {
        scenario.addStrategies("PESSIMISTIC");
        workload.onPrepare = failAt(3);

        assertThat(assessFailedRun("the disk is full").result().trials()).hasSize(1);
    }

    @Test
    void cleanupFailureKeepsItsTrial() {
        scenario.addStrategies("PESSIMISTIC");
        workload.onClose = failAt(2);

        assertThat(assessFailedRun("the disk is full").result().trials()).hasSize(1);
    }

    @Test
    void auditFailureKeepsMeasurementsAndDoesNotPass() {
        scenario.addStrategies("PESSIMISTIC");
        workload.onAudit = number -> {
            failAt(2).accept(number);
            return Audit.of(Rule.STOCK_RULES, List.of());
        };

        Assessment run = assessFailedRun("the disk is full");

        assertThat(run.getGrade()).isEqualTo(RunStatus.Grade.NOT_MEASURED);
        assertThat(run.result().trials()).singleElement().satisfies(trial -> {
            assertThat(trial.measurement().writes().offered()).isEqualTo(100);
            assertThat(trial.audit().checked()).isEmpty();
        });
    }

    @Test
    void incompleteAuditKeepsItsViolations() {
        scenario.addService("shop", false);
        workload.onAudit = _ -> {
            throw new AuditIncompleteException(FAILED_AUDIT, new EnvironmentException("HTTP 503"));
        };

        Assessment run = assessFailedRun("HTTP 503");

        assertThat(run.getGrade()).isEqualTo(RunStatus.Grade.UNEXPECTED);
        assertThat(run.rows().getFirst().getAudits().getMergedAudit().countViolations(Rule.NO_LOST_UPDATE))
                .isEqualTo(2);
    }

    @Test
    void warmUpViolationSurvivesFailureBeforeFirstTrial() {
        scenario.addService("shop", true);
        workload.onAudit = _ -> FAILED_AUDIT;
        workload.onPrepare = failAt(2);

        Assessment run = assessFailedRun("the disk is full");

        assertThat(run.result().trials()).isEmpty();
        assertThat(run.result().isEmpty()).isFalse();
        assertThat(run.getGrade()).isEqualTo(RunStatus.Grade.UNEXPECTED);
    }

    @Test
    void runsTrialsAfterWarmUpAuditGetsNoResponse() {
        scenario.addService("shop", true);
        workload.onAudit = _ -> {
            if (workload.preparedCount == 1) {
                throw new EnvironmentException("no response");
            }
            return FAILED_AUDIT;
        };

        assertThat(workload.runScenario(scenario).result().trials()).isNotEmpty();
    }

    private void simulateOtherProcesses(IntToDoubleFunction shareByTrialNumber) {
        scenario.warmup = Duration.ZERO;
        workload.cpuMeter =
                () -> () -> new CpuUse(2, 0.2, 0.5, 2 * shareByTrialNumber.applyAsDouble(workload.preparedCount), null);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void repeatsTrialThatOtherProcessesDisturbed(int disturbedNumber) {
        simulateOtherProcesses(number -> number == disturbedNumber ? 0.4 : 0.05);

        List<Trial> trials = workload.runScenario(scenario.addStrategies("PESSIMISTIC"))
                .result()
                .trials();

        assertThat(trials)
                .hasSize(4)
                .filteredOn(trial -> !trial.isValid())
                .map(Trial::number)
                .containsExactly(disturbedNumber);
    }

    @Test
    void reportsFiguresAndWarnsFirstIfMachineStaysBusy() {
        simulateOtherProcesses(number -> number == 1 ? 0.05 : 0.5);

        Assessment run = workload.runScenario(scenario.addStrategies("PESSIMISTIC"));

        assertThat(run.rows().getFirst().getTrialCount()).isEqualTo(3);
        assertThat(run.findings().getFirst()).isInstanceOf(RunFinding.MachineBusy.class);
    }

    @Test
    void doesNotCountCpuOfExternalTargetAsDisturbance() {
        workload.cpuMeter = () -> () -> new CpuUse(2, 0.2, 0, workload.preparedCount == 2 ? 1.5 : 0.2, true);

        assertThat(workload.runScenario(scenario.addService("shop", true))
                        .result()
                        .trials())
                .hasSize(3)
                .allMatch(Trial::isValid);
    }

    @ParameterizedTest
    @CsvSource({"1, 1, INCONCLUSIVE, INCONCLUSIVE", "2, 1, PASS, PASS", "2, 1000000, INCONCLUSIVE, PASS"})
    void auditPassesOnlyIfOrdersOverlapped(
            int writerCount, int productCount, AuditVerdict expectedForStock, AuditVerdict expectedForService) {
        scenario.storm = StormSettings.createClosedLoop(writerCount, Duration.ofMillis(50), Duration.ofSeconds(1));
        scenario.stock = new StockSettings(productCount, 1, 1, StockSettings.Keys.UNIFORM, 1);

        assertThat(workload.runScenario(scenario.addStrategies("PESSIMISTIC").addService("shop", true))
                        .rows())
                .map(row -> row.getAudits().getVerdict())
                .containsExactly(expectedForStock, expectedForService);
    }

    @ParameterizedTest
    @CsvSource({"1, PASS", "1000000, INCONCLUSIVE"})
    void auditOfServiceStockPassesOnlyIfOrdersOverlappedOnOneProduct(int productCount, AuditVerdict expectedVerdict) {
        scenario.storm = StormSettings.createClosedLoop(2, Duration.ofMillis(50), Duration.ofSeconds(1));
        scenario.stock = new StockSettings(productCount, 1, 1, StockSettings.Keys.UNIFORM, 1);
        scenario.stockSource = new StockSource("/products/${product}", "/stock", null, Origin.UNKNOWN);

        assertThat(workload.runScenario(scenario.addService("shop", true)).rows())
                .map(row -> row.getAudits().getVerdict())
                .containsExactly(expectedVerdict);
    }

    @Test
    void ordersThatWaitForOneWriterDoNotOverlap() {
        scenario.storm = new StormSettings(null, 1, Duration.ofMillis(20), 2_000.0, null, null, Duration.ofSeconds(1));

        assertThat(workload.runScenario(scenario.addStrategies("PESSIMISTIC"))
                        .rows()
                        .getFirst()
                        .getAudits()
                        .getMergedAudit()
                        .gaps())
                .containsExactly(EvidenceGap.NO_OVERLAP);
    }

    @Test
    void auditOfStrategyThatPlacedNothingIsInconclusive() {
        workload.targetCustomizer = (_, target) -> target.reason = _ -> Reason.SOLD_OUT;

        assertThat(workload.runScenario(scenario.addStrategies("PESSIMISTIC"))
                        .rows()
                        .getFirst()
                        .getAudits()
                        .getMergedAudit()
                        .gaps())
                .containsExactly(EvidenceGap.NOTHING_PLACED);
    }
}
