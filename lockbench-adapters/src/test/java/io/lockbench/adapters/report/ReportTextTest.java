package io.lockbench.adapters.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.Scenarios;
import io.lockbench.domain.ShellCommands;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.Comparison;
import io.lockbench.domain.analysis.Remedy;
import io.lockbench.domain.analysis.RunStatus;
import io.lockbench.domain.application.SimulatedWorkload;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.experiment.TrialBuilder;
import io.lockbench.domain.metrics.Invalidation;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Tests the text of findings, remedies and comparisons. The domain's tests cover which findings a run has. */
class ReportTextTest {
    private static Assessment assessRun(String yaml, String variantName, Consumer<TrialBuilder> customizer) {
        return Assessment.of(Scenarios.buildResult(yaml, Map.of(variantName, customizer)));
    }

    @Test
    void prefixesRecommendationWithItsLoad() {
        Assessment assessment = assessRun(
                "{strategies: [OPTIMISTIC, PESSIMISTIC], vary: {hold: [0s, 5ms]}}",
                "PESSIMISTIC hold=0s",
                trials -> trials.goodputs = new double[] {199, 200, 201});

        assertThat(FindingFormatter.formatVerdict(assessment).get(0)).startsWith("With hold=0s: Choose PESSIMISTIC");
        assertThat(FindingFormatter.formatVerdict(assessment).get(1))
                .startsWith("With hold=5ms: ")
                .contains("ties");
    }

    @Test
    void rendersVariantWithoutValidTrial() {
        Assessment assessment = assessRun("strategy: PESSIMISTIC", "PESSIMISTIC", trials -> {
            trials.goodputs = new double[] {100};
            trials.invalidation = new Invalidation.ProbeEndedEarly();
        });

        assertThat(TextReport.renderReport(assessment))
                .containsIgnoringWhitespaces("No valid trial remains")
                .doesNotContain("NaN");
    }

    @Test
    void rendersFaultMatrixWithoutInapplicableFaults() {
        Assessment assessment = assessRun(
                "{strategies: [PESSIMISTIC, REDISSON], vary: {faults: {cut: {kind: cut}, restart: {kind: restart-redis}}}}",
                "REDISSON faults=restart",
                TrialBuilder::loseUpdates);

        assertThat(Section.createFaultsSection(assessment).rows())
                .containsExactly(List.of("PESSIMISTIC", "ok -", "-"), List.of("REDISSON", "ok -", "FAIL -"));
        assertThat(assessment.getGrade()).isEqualTo(RunStatus.Grade.AS_EXPECTED);
    }

    @Test
    void marksOneRowWithHighestSafeRateInCsv() {
        SimulatedWorkload workload = new SimulatedWorkload();
        workload.targetCustomizer = (_, target) -> target.limitThroughput(150);

        Assessment assessment = workload.runScenario(new ScenarioBuilder()
                .applyChanges(scenario -> scenario.limits = List.of("write_p99_ms <= 200"))
                .addStrategies("PESSIMISTIC"));

        assertThat(CsvReport.renderSummary(assessment).lines().skip(1).filter(line -> !line.endsWith(",")))
                .hasSize(1);
    }

    @Test
    void remedyCommandIsValidInput() {
        String yaml = "strategy: GATED_PESSIMISTIC";
        Assessment assessment = assessRun(yaml, "GATED_PESSIMISTIC", trials -> {
            trials.readMillis = 2_000;
            trials.readConnectionWaitShare = 0.9;
        });

        String remedy = DiagnosisFormatter.formatRemedy(assessment.diagnoses().getFirst());

        assertThat(remedy).startsWith("To test a fix: lockbench run test --set ");
        assertThat(Scenarios.parseScenario(yaml, remedy.substring(remedy.lastIndexOf(' ') + 1))
                        .getWorkload()
                        .findPool()
                        .orElseThrow()
                        .reads())
                .isEqualTo(2);
    }

    @Test
    void replacesControlCharactersInWrappedText() {
        assertThat(TextReport.wrapText("a\033[2Jb\rc\nd", "- ", "")).isEqualTo("- a [2Jb c\nd");
    }

    @Test
    void doesNotBreakCommandInsideQuotedArgument() {
        Remedy.RunCommand command = new Remedy.RunCommand(List.of("lockbench", "--set", "question=a --set b"));

        assertThat(DiagnosisFormatter.formatMultilineCommand(command))
                .isEqualTo("To test a fix: lockbench \\\n    --set 'question=a --set b'");
    }

    @Test
    void quotesShellMetacharactersAndRedactsHeadersInCommand() {
        String service = "service: {url: 'http://127.0.0.1:1', write: {path: /a}, outcomes: {placed: 200}}";

        assertThat(ShellCommands.formatCommand(Scenarios.parseScenario(
                                service, "question=it's $(x)", "service={headers: {Key: hunter2}}", "service.settle=1s")
                        .command()))
                .isEqualTo(
                        "lockbench run test --set 'question=it'\\''s $(x)' --set 'service={headers: ***}' --set service.settle=1s");
    }

    @Test
    void comparisonListsDifferencesInSettingsAndVariants() {
        ComparisonReport report = ComparisonReport.of(Comparison.of(
                assessRun("strategy: PESSIMISTIC", "", _ -> {}),
                assessRun("strategies: [PESSIMISTIC, OPTIMISTIC]\npool.size: 5", "", _ -> {}),
                0.1));

        assertThat(report.formatText())
                .contains(
                        "pool.size was 10, and is 5",
                        "Only in the new run: OPTIMISTIC",
                        "PESSIMISTIC: no detectable change");
        assertThat(report.formatMarkdown()).contains("| PESSIMISTIC | audit | pass | pass |");
    }

    @Test
    void comparisonReportsServiceExitInEitherRun() {
        Result result = Scenarios.buildResult("strategy: PESSIMISTIC", Map.of());
        Assessment finished = Assessment.of(result);
        Assessment exited =
                Assessment.of(result.withTrials(List.of()).withState(Result.State.SERVICE_EXITED, "exit code 1"));

        assertThat(ComparisonReport.of(Comparison.of(exited, finished, 0.1)).headline())
                .isEqualTo("Could not tell: the base run is inconclusive");
        assertThat(Comparison.of(exited, exited, 0.1).getGrade()).isEqualTo(RunStatus.Grade.NOT_MEASURED);
        assertThat(ComparisonReport.of(Comparison.of(finished, exited, 0.1)).headline())
                .isEqualTo("Regression in the new run (the service exited)");
    }

    @Test
    void opensWithAtMostThreeLinesEvenIfFirstFindingIsLonger() {
        Result result = Scenarios.buildResult("strategy: PESSIMISTIC", Map.of())
                .withState(Result.State.FAILED, "cause ".repeat(100) + "end");

        String report = TextReport.renderReport(Assessment.of(result));

        assertThat(report.lines().takeWhile(line -> !line.isEmpty()))
                .hasSize(3)
                .first()
                .asString()
                .startsWith("INCONCLUSIVE: The run failed");
        assertThat(report).containsIgnoringWhitespaces("cause end");
    }

    @Test
    void recommendationEndsWithShowCommandOfStrategy() {
        Assessment assessment = assessRun(
                "{variants: {slow: {strategy: OPTIMISTIC}, fast: {strategy: GATED_PESSIMISTIC}}}",
                "fast",
                trials -> trials.goodputs = new double[] {199, 200, 201});

        assertThat(FindingFormatter.formatVerdict(assessment).getFirst())
                .startsWith("Choose fast")
                .endsWith("To write it: lockbench show GATED_PESSIMISTIC");
    }

    @Test
    void answerWarnsIfRecommendedStrategyPaysBeforeSecuringStock() {
        Assessment assessment = assessRun("{strategies: [ATOMIC_UPDATE, OPTIMISTIC], stock.declined: 3%}", "", _ -> {});

        assertThat(String.join(" ", new Answer(assessment.getGrade(), assessment.findings()).getLines()))
                .startsWith("Choose ")
                .contains("may charge a card");
    }
}
