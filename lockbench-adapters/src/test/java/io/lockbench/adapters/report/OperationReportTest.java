package io.lockbench.adapters.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.Scenarios;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.Column;
import io.lockbench.domain.analysis.Comparison;
import io.lockbench.domain.analysis.RankingFinding;
import io.lockbench.domain.analysis.RunFinding;
import io.lockbench.domain.analysis.RunStatus;
import io.lockbench.domain.analysis.VariantSummary;
import io.lockbench.domain.experiment.TrialBuilder;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.invariant.Violation;
import io.lockbench.domain.metrics.Invalidation;
import io.lockbench.domain.operation.OperationInfo;
import io.lockbench.domain.operation.RaceRole;
import io.lockbench.domain.operation.Reason;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperationReportTest {
    private static final String SCENARIO = """
            sql.checks: {one winner: SELECT 1}
            parameters: {seat: {range: [1, 5]}}
            operations:
              refund: {weight: 1, steps: [DO 1]}
              buy: {weight: 99, steps: [DO 2]}
            storm: {orders: 1000}
            """;

    private static final Audit PASSED_AUDIT = Audit.of(List.of(Rule.CHECKS_HOLD), List.of());

    /** In each trial, the first 10 of 1,000 requests are refunds, and so take the reasons that are not placed. */
    private static void useOperations(TrialBuilder trials) {
        trials.audit = PASSED_AUDIT;
        trials.orderCount = 1000;
        trials.operations = List.of(
                new OperationInfo("refund", List.of("=SUM(A1)", "SELECT a |\n\u001b<b>"), null, RaceRole.WRITER, null),
                new OperationInfo("buy", List.of("DO 2"), null, RaceRole.WRITER, null));
        trials.operationSelector = number -> number <= 10 ? 0 : 1;
    }

    private static Assessment assessRun(String extraYaml, Consumer<TrialBuilder> customizer) {
        Consumer<TrialBuilder> defaults = OperationReportTest::useOperations;
        return Assessment.of(Scenarios.buildResult(
                SCENARIO + extraYaml, Map.of("sql", defaults.andThen(customizer), "other", defaults)));
    }

    @Test
    void csvFilesMergeValidTrialsAndDisableFormulas() {
        Assessment assessment = assessRun("", trials -> {
            trials.reasonCounts.put(Reason.REJECTED, 4);
            trials.invalidation = new Invalidation.ProbeEndedEarly();
        });
        List<String> lines =
                ReportFile.OPERATIONS.renderContent(assessment).lines().toList();

        assertThat(lines).hasSize(3);
        assertThat(lines.getFirst()).startsWith("variant,operation,offered,placed,sold_out,rejected,failed,unknown,");
        assertThat(lines.getFirst().split(","))
                .filteredOn(name -> Column.ALL.stream().map(Column::name).noneMatch(name::equals))
                .containsExactly("operation", "few_samples");
        assertThat(lines.get(1)).startsWith("sql,refund,20,12,0,8,0,0,0,");
        assertThat(ReportFile.STEPS.renderContent(assessment))
                .contains("sql,refund,1,'=SUM(A1),20,0,0,0,0,0,0,1,", "<b>\",20,12,0,8,0,0,0,2,")
                .doesNotContain("buy");
    }

    @Test
    void tablesShowOperationsAndSanitizedStepLabels() {
        Assessment assessment = assessRun("", _ -> {});

        assertThat(TextReport.renderReport(assessment))
                .containsPattern("sql +buy +2,970 +2,970 +0 ")
                .containsPattern("sql +refund +2 SELECT a \\| <b> +30 +2.0 ms");
        assertThat(MarkdownReport.renderReport(assessment))
                .contains("## Operations", "| sql | refund | 2 SELECT a \\| \\<b\\> | 30 |");
    }

    @Test
    void terminalOmitsLongStepTableAndSingleOperation() {
        Assessment assessment = assessRun("", trials -> {
            trials.operations =
                    List.of(new OperationInfo("order", Collections.nCopies(13, "DO 1"), null, RaceRole.WRITER, null));
            trials.operationSelector = _ -> 0;
        });

        assertThat(TextReport.renderReport(assessment)).contains("steps.csv").doesNotContain("DO 1");
        assertThat(Section.createSections(assessment))
                .map(Section::title)
                .contains("Steps")
                .doesNotContain("Operations");
    }

    @Test
    void rareFailingOperationFailsRunAndIsNamedFirst() {
        Assessment assessment = assessRun("variants: {sql: {}, other: {}}", trials -> trials.failOrders(1));

        assertThat(assessment.getGrade()).isEqualTo(RunStatus.Grade.UNEXPECTED);
        assertThat(TextReport.renderReport(assessment))
                .startsWith("FAILED: sql did not complete 3 of 30 requests of the operation 'refund'");
        assertThat(assessment.rows())
                .filteredOn(assessment::isRecommended)
                .map(VariantSummary::getName)
                .containsExactly("other");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            NO_ANSWER    | ''                               | UNEXPECTED
            NO_ANSWER    | expect: [sql.failed_share <= 5%] | AS_EXPECTED
            REJECTED     | ''                               | AS_EXPECTED
            WRONG_RESULT | ''                               | AS_EXPECTED
            """)
    void operationBoundHasSameExceptionsAsVariantBound(Reason reason, String yaml, RunStatus.Grade expectedGrade) {
        assertThat(assessRun(yaml, trials -> trials.reasonCounts.put(reason, 1)).getGrade())
                .isEqualTo(expectedGrade);
    }

    @Test
    void comparisonNamesSlowerAndUndersampledOperation() {
        Assessment baseline = assessRun("", trials -> trials.latencySelector = _ -> 10);
        Assessment slower = assessRun("", trials -> trials.latencySelector = number -> number <= 10 ? 100 : 10);
        Assessment undersampled = assessRun("", trials -> {
            trials.latencySelector = _ -> 10;
            trials.operationSelector = number -> number == 1 ? 0 : 1;
        });

        assertThat(ComparisonReport.of(Comparison.of(baseline, slower, 0.1)).formatText())
                .startsWith("Regression in sql (write p50 of 'refund').")
                .containsPattern("write p50 of 'refund' .* WORSE");
        assertThat(ComparisonReport.of(Comparison.of(baseline, undersampled, 0.1))
                        .notes())
                .contains("sql: no detectable change; too few samples to tell for 'refund'.");
    }

    @Test
    void operationErrorsOfInvalidTrialFailRun() {
        assertThat(assessRun("", trials -> {
                            trials.goodputs = new double[] {100};
                            trials.invalidation = new Invalidation.ProbeEndedEarly();
                            trials.reasonCounts.put(Reason.ERROR, 1);
                        })
                        .getGrade())
                .isEqualTo(RunStatus.Grade.UNEXPECTED);
    }

    @Test
    void inconclusiveAuditNamesOperationsThatNothingRaced() {
        Assessment assessment = assessRun(
                "", trials -> trials.audit = PASSED_AUDIT.withOperationRaces(Map.of("refund", false, "buy", true)));

        assertThat(assessment.getGrade()).isEqualTo(RunStatus.Grade.NOT_MEASURED);
        assertThat(JUnitReport.renderReport(assessment)).contains("nothing raced the operation 'refund'.");
    }

    @Test
    void operationWithoutRequestOrPlacedOutcomeIsListedAsNotTested() {
        Assessment unplaced = assessRun("", trials -> trials.reasonCounts.put(Reason.REJECTED, 10));

        assertThat(unplaced.getGrade()).isEqualTo(RunStatus.Grade.AS_EXPECTED);
        assertThat(unplaced.findings())
                .contains(new RunFinding.UntestedOperations(List.of("sql"), List.of(), List.of("refund")));
        assertThat(JUnitReport.renderReport(unplaced)).contains("skipped=\"1\"", "'refund' was never placed");
        assertThat(assessRun("", trials -> trials.operationSelector = _ -> 1).findings())
                .contains(new RunFinding.UntestedOperations(List.of("sql"), List.of("refund"), List.of()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            operations.buy.steps: [DO 3]                                | true
            operations.buy.weight: 198, operations.refund.weight: 2     | true
            operations.buy.weight: 1                                    | false
            parameters.seat.range: [1, 500]                             | false
            """)
    void variantsAreRankedOnlyWithSameWeightsAndParameters(String settings, boolean expectedRanked) {
        Assessment assessment = assessRun("variants: {sql: {}, other: {%s}}".formatted(settings), _ -> {});

        assertThat(assessment.findings().getFirst())
                .isInstanceOf(expectedRanked ? RankingFinding.Recommended.class : RankingFinding.NotComparable.class);
    }

    @Test
    void unauditedVariantsWithDifferentLoadsAreNotReportedAsFailing() {
        assertThat(RankingFormatter.formatFinding(new RankingFinding.NotComparable(0, 0, 2, false, List.of()))
                        .toString())
                .contains("None of the 2 variants was audited")
                .doesNotContain("passed");
    }

    @Test
    void correctVariantThatRejectsMostOrdersIsRecommendedOverRacyOne() {
        Consumer<TrialBuilder> correctTrials = trials -> {
            trials.orderCount = 64;
            trials.audit = PASSED_AUDIT;
            trials.reasonCounts.put(Reason.REJECTED, 63);
        };
        Consumer<TrialBuilder> racyTrials = trials -> {
            trials.orderCount = 64;
            trials.audit = Audit.of(
                    List.of(Rule.CHECKS_HOLD),
                    List.of(new Violation(
                            Rule.CHECKS_HOLD,
                            1,
                            List.of(new Counterexample.CheckRow("one winner", "{seat=1}", Map.of())))));
        };
        String report = TextReport.renderReport(
                Assessment.of(Scenarios.buildResult("""
                sql.checks: {one winner: SELECT 1}
                transaction.steps: [DO 1]
                variants: {racy: {}, locked: {}}
                expect: [racy.audit == fail]
                """, Map.of("racy", racyTrials, "locked", correctTrials))));

        assertThat(report.replace('\n', ' '))
                .startsWith("Choose locked: ")
                .contains("with 3 of 192 orders placed and 189 rejected")
                .doesNotContain("product", "stock", "sold-out", "lockbench show");
    }
}
