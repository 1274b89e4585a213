package io.lockbench.domain.analysis;

import static io.lockbench.domain.experiment.ScenarioBuilder.withStrategies;
import static io.lockbench.domain.experiment.TrialBuilder.assessRun;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.experiment.TrialBuilder;
import io.lockbench.domain.fault.Fault;
import io.lockbench.domain.fault.FaultReport;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.metrics.ErrorCount;
import io.lockbench.domain.metrics.MetricValue;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Reason;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunFindingTest {
    private static <T extends Finding> List<T> listFindings(Class<T> type, Assessment assessment) {
        return assessment.findings().stream()
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    private static <T extends Finding> List<T> listFindings(Class<T> type, Consumer<TrialBuilder> customizer) {
        return listFindings(type, assessRun(withStrategies("PESSIMISTIC"), "PESSIMISTIC", customizer));
    }

    @Test
    void healthyVariantHasOnlyItsPassAndCpuUsage() {
        assertThat(listFindings(Finding.class, _ -> {}))
                .hasExactlyElementsOfTypes(RankingFinding.SingleVariantPassed.class, RunFinding.CpuUsage.class);
    }

    @Test
    void countsFailedOrdersByReasonWithErrorSamples() {
        RunFinding.RequestsFailed failures = listFindings(RunFinding.RequestsFailed.class, trials -> {
                    trials.reasonCounts.putAll(Map.of(Reason.SOLD_OUT, 10, Reason.ERROR, 5, Reason.NO_ANSWER, 20));
                })
                .getFirst();

        assertThat(failures.reads()).isNull();
        assertThat(failures.orders())
                .isEqualTo(new RunFinding.OrderFailures(
                        0.25,
                        Map.of(Reason.ERROR, 15L, Reason.NO_ANSWER, 60L),
                        List.of(
                                new ErrorCount(Reason.NO_ANSWER, 60, ErrorInfo.of("HTTP 500")),
                                new ErrorCount(Reason.ERROR, 15, ErrorInfo.of("HTTP 500")))));
    }

    @Test
    void countsFailedReads() {
        assertThat(listFindings(RunFinding.RequestsFailed.class, trials -> trials.failedReadCount = 2))
                .containsExactly(new RunFinding.RequestsFailed(
                        "PESSIMISTIC", null, new RunFinding.ReadFailures(6, 300, "pool-timeout")));
    }

    @ParameterizedTest
    @CsvSource({"8, 8, 0", "9, 0, 1"})
    void summarizesFailuresOfMoreThanEightVariants(int variantCount, int detailedCount, int summaryCount) {
        ScenarioBuilder scenario = new ScenarioBuilder();
        Map<String, Consumer<TrialBuilder>> customizers = new HashMap<>();
        for (int index = 0; index < variantCount; index++) {
            scenario.addStrategy("v" + index, "PESSIMISTIC");
            customizers.put("v" + index, trials -> trials.failOrders(1));
        }

        Assessment assessment = Assessment.of(TrialBuilder.buildResult(scenario.buildScenario(), customizers));

        assertThat(listFindings(RunFinding.RequestsFailed.class, assessment)).hasSize(detailedCount);
        assertThat(listFindings(RunFinding.ManyVariantsFailed.class, assessment))
                .hasSize(summaryCount);
    }

    @ParameterizedTest
    @CsvSource({"99, 0", "101, 1"})
    void reportsStallAboveThreshold(double readMillis, int expectedCount) {
        assertThat(listFindings(RunFinding.ReadsStalled.class, trials -> trials.readMillis = readMillis))
                .hasSize(expectedCount);
    }

    @Test
    void marksFailedAuditOfSafeBuiltInStrategyOnly() {
        assertThat(Stream.of(
                        new ScenarioBuilder().addStrategy("v", "PESSIMISTIC"),
                        new ScenarioBuilder().addStrategy("v", "NO_LOCK"),
                        new ScenarioBuilder().addService("v", true)))
                .map(scenario -> listFindings(
                                RunFinding.AuditFailed.class, assessRun(scenario, "v", TrialBuilder::loseUpdates))
                        .getFirst()
                        .safeBuiltInStrategy())
                .containsExactly(true, false, false);
    }

    @Test
    void listsRulesThatWereNotChecked() {
        assertThat(listFindings(
                        RunFinding.UncheckedRules.class,
                        trials -> trials.audit = Audit.of(Rule.STOCK_RULES.subList(0, 5), List.of())))
                .containsExactly(new RunFinding.UncheckedRules(List.of(Rule.SOLD_OUT_IS_TRUE)));
    }

    @Test
    void doesNotCountExternalTargetAsBusyMachine() {
        Assessment assessment = assessRun(
                new ScenarioBuilder().addService("shop", true), "shop", trials -> trials.otherProcessCpuSeconds = 0.8);

        assertThat(listFindings(RunFinding.MachineBusy.class, assessment)).isEmpty();
    }

    @Test
    void separatesSafeAndUnsafeVariantsThatPassedUnderFault() {
        ScenarioBuilder scenario = new ScenarioBuilder();
        scenario.faults =
                List.of(new Fault(Fault.Kind.SLOW_HOLD, null, null, Duration.ofSeconds(1), null, null, null, null));
        scenario.addStrategies("PESSIMISTIC", "REDIS_DISTRIBUTED", "NO_LOCK");

        Assessment assessment = Assessment.of(TrialBuilder.buildResult(
                scenario.buildScenario(), Map.of("NO_LOCK", TrialBuilder::loseUpdates, "REDIS_DISTRIBUTED", trials -> {
                    trials.faultReport = new FaultReport(List.of(), 1.5, true, 2L);
                    trials.reasonCounts.put(Reason.COMMIT_LOST, 4);
                    trials.audit = new Audit(Rule.STOCK_RULES, 97, 1, List.of(), null, List.of(), List.of(), Map.of());
                })));

        assertThat(listFindings(FaultFinding.class, assessment))
                .hasSize(5)
                .contains(
                        new FaultFinding.SafeVariantsPassed(List.of("PESSIMISTIC")),
                        new FaultFinding.UnsafeVariantsPassed(List.of("REDIS_DISTRIBUTED")),
                        new FaultFinding.Recovery("REDIS_DISTRIBUTED", MetricValue.of(1.5), 6, 12, 3L));
    }
}
