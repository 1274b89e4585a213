package io.lockbench.domain.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.experiment.TrialBuilder;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.metrics.Evidence;
import io.lockbench.domain.metrics.Fairness;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.Timings;
import io.lockbench.domain.workload.Deployment;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each cause is simulated with a strategy that would not produce it, because a diagnosis must not depend on the
 * strategy name.
 */
class DiagnosisTest {
    private final ScenarioBuilder scenario = new ScenarioBuilder();

    private List<Diagnosis> diagnoseRun(Consumer<TrialBuilder> customizer) {
        return TrialBuilder.assessRun(scenario, "GATED_PESSIMISTIC", customizer).diagnoses();
    }

    private List<Cause> findCauses(Consumer<TrialBuilder> customizer) {
        return diagnoseRun(customizer).stream().map(Diagnosis::cause).toList();
    }

    private static Consumer<TrialBuilder> simulateStalledReads(double inShopShare, double connectionWaitShare) {
        return trials -> {
            trials.readMillis = 2_000;
            trials.readServerShare = inShopShare;
            trials.readConnectionWaitShare = connectionWaitShare;
        };
    }

    @Test
    void reportsNoDiagnosisForHealthyRun() {
        scenario.addStrategies("GATED_PESSIMISTIC");

        assertThat(findCauses(_ -> {})).isEmpty();
    }

    @Test
    void classifiesStalledReadsByLatencyBreakdown() {
        scenario.threads = Deployment.Threads.PLATFORM;
        scenario.addStrategies("GATED_PESSIMISTIC");

        assertThat(findCauses(simulateStalledReads(0.99, 0.98))).containsExactly(Cause.EXHAUSTED_POOL);
        assertThat(findCauses(simulateStalledReads(0.01, 0))).containsExactly(Cause.EXHAUSTED_THREADS);
        assertThat(findCauses(simulateStalledReads(0.01, 0).andThen(trials -> trials.otherProcessCpuSeconds = 0.75)))
                .containsExactly(Cause.SATURATED_MACHINE);
    }

    @Test
    void reportsStallWithoutTimings() {
        scenario.addStrategies("GATED_PESSIMISTIC");

        assertThat(diagnoseRun(simulateStalledReads(0, 0)).getFirst().symptom())
                .isEqualTo(new Symptom.StallWithoutTimings(/* sampled= */ false, /* fullyVisible= */ true));
    }

    @Test
    void distinguishesRetryStormFromDeadlocks() {
        scenario.addStrategies("GATED_PESSIMISTIC");

        assertThat(findCauses(trials -> trials.attempts = 5)).containsExactly(Cause.RETRY_STORM);
        assertThat(findCauses(trials -> {
                    trials.attempts = 5;
                    trials.deadlocks = 4;
                }))
                .containsExactly(Cause.DEADLOCKS);
    }

    @Test
    void diagnosesLowFairnessAsStarvation() {
        scenario.storm = StormSettings.createClosedLoop(10, Duration.ofSeconds(1), Duration.ofSeconds(1));
        scenario.addStrategies("GATED_PESSIMISTIC");

        assertThat(findCauses(trials -> trials.fairness = new Fairness(0.1, 0, 100)))
                .containsExactly(Cause.STARVED_WRITERS);
    }

    @Test
    void suggestsCommandOrElseUnaffectedVariantAsRemedy() {
        scenario.addStrategies("GATED_PESSIMISTIC");
        assertThat(diagnoseRun(simulateStalledReads(1, 1)).getFirst().remedy())
                .isEqualTo(new Remedy.RunCommand(
                        List.of("lockbench", "run", "test", "--set", "variants.GATED_PESSIMISTIC.pool.reads=2")));

        scenario.addStrategies("PESSIMISTIC");
        assertThat(diagnoseRun(simulateStalledReads(1, 1)).getFirst().remedy())
                .isEqualTo(new Remedy.UnaffectedVariant("PESSIMISTIC"));
    }

    @Test
    void measuresPoolExhaustion() {
        scenario.addStrategies("GATED_PESSIMISTIC");

        Symptom symptom = diagnoseRun(simulateStalledReads(1, 0.75).andThen(trials -> {
                    trials.goodputs = new double[] {50, 50};
                    trials.poolCounts = new PoolCounts(10, 90);
                    trials.timings = new Timings(0, 0, 0, 0, 160_000_000, 0, 0, 0);
                }))
                .getFirst()
                .symptom();

        // 100 orders of 160 ms in 2 s occupy 8 connections.
        assertThat(symptom)
                .isEqualTo(new Symptom.PoolExhaustion(
                        0.75, new Symptom.PoolUsage(10, true), 8, Symptom.StatementKind.SINGLE_ROW_LOCK));
    }

    @ParameterizedTest
    @CsvSource({
        "1, 0.5, EXHAUSTED_POOL",
        "1, 0.49, UNEXPLAINED_STALL",
        "0.4, 0.21, EXHAUSTED_POOL",
        "0.3, 0.19, UNEXPLAINED_STALL",
        "0.44, 0.21, UNEXPLAINED_STALL"
    })
    void attributesStallToPoolByShareOfConnectionWait(
            double serverShare, double connectionWaitShare, Cause expectedCause) {
        scenario.addStrategies("GATED_PESSIMISTIC");

        assertThat(findCauses(simulateStalledReads(serverShare, connectionWaitShare)))
                .containsExactly(expectedCause);
    }

    @Test
    void measuresUnexplainedStall() {
        scenario.addStrategies("GATED_PESSIMISTIC");

        assertThat(diagnoseRun(simulateStalledReads(0.75, 0.125)).getFirst().symptom())
                .isEqualTo(new Symptom.UnexplainedStall(0.25, 0.625));
    }

    @Test
    void suggestsAdmissionLimitForRetryStormFromThreeAttempts() {
        scenario.addStrategies("GATED_PESSIMISTIC");

        assertThat(diagnoseRun(trials -> trials.attempts = 2)).isEmpty();
        assertThat(diagnoseRun(trials -> trials.attempts = 3).getFirst().remedy())
                .isInstanceOfSatisfying(
                        Remedy.RunCommand.class,
                        command -> assertThat(command.arguments())
                                .contains("variants.GATED_PESSIMISTIC.admission.limit=1"));
    }

    @Test
    void givesNoAdviceForDeadlocksWhoseLocksAreUnknown() {
        scenario.addStrategies("GATED_PESSIMISTIC");

        assertThat(diagnoseRun(trials -> {
                    trials.deadlocks = 1;
                    trials.evidence = new Evidence("report", null, null, null);
                }))
                .containsExactly(new Diagnosis(
                        Cause.DEADLOCKS,
                        List.of("GATED_PESSIMISTIC"),
                        new Symptom.Deadlocks(300, 300, null, "report"),
                        null,
                        null));
    }

    @Test
    void ignoresLowFairnessWithFewerThanThreeOrdersPerWriter() {
        scenario.storm = StormSettings.createClosedLoop(34, Duration.ofSeconds(1), Duration.ofSeconds(1));
        scenario.addStrategies("GATED_PESSIMISTIC");

        assertThat(findCauses(trials -> trials.fairness = new Fairness(0.1, 0, 100)))
                .isEmpty();
    }

    @Test
    void listsAffectedVariantsByDescendingSeverity() {
        Result result = TrialBuilder.buildResult(
                scenario.addStrategies("PESSIMISTIC", "OPTIMISTIC").buildScenario(),
                Map.of("PESSIMISTIC", trials -> trials.attempts = 4, "OPTIMISTIC", trials -> trials.attempts = 9));

        assertThat(Assessment.of(result).diagnoses().getFirst().variantNames())
                .containsExactly("OPTIMISTIC", "PESSIMISTIC");
    }

    @Test
    void diagnosesDeadlocksOfEachVariantSeparately() {
        Consumer<TrialBuilder> deadlock = trials -> trials.deadlocks = 1;
        Result result = TrialBuilder.buildResult(
                scenario.addStrategies("PESSIMISTIC", "OPTIMISTIC").buildScenario(),
                Map.of("PESSIMISTIC", deadlock, "OPTIMISTIC", deadlock));

        assertThat(Assessment.of(result).diagnoses())
                .map(Diagnosis::variantNames)
                .containsExactly(List.of("PESSIMISTIC"), List.of("OPTIMISTIC"));
    }
}
