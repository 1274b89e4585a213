package io.lockbench.adapters.report;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.adapters.TrialFormatter;
import io.lockbench.domain.Formats;
import io.lockbench.domain.Names;
import io.lockbench.domain.ShellCommands;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.Column;
import io.lockbench.domain.analysis.FailedAudit;
import io.lockbench.domain.analysis.RunAssessment;
import io.lockbench.domain.analysis.VariantSummary;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.metrics.Estimate;
import io.lockbench.domain.metrics.MetricValue;
import io.lockbench.domain.metrics.Writes;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A report table with formatted cells and a legend. {@code codeColumns} have statements, commands or expressions. */
public record Section(
        @JsonProperty("title") String title,
        @JsonProperty("headings") List<String> headings,
        @JsonProperty("rows") List<List<String>> rows,
        @JsonProperty("legend") String legend,
        @JsonProperty("code") List<Integer> codeColumns) {
    private static final int MAX_STEP_LABEL_LENGTH = 80;

    Section(String title, List<String> headings, List<List<String>> rows, String legend) {
        this(title, headings, rows, legend, List.of());
    }

    /** Returns the non-empty sections, in display order. */
    static List<Section> createSections(Assessment assessment) {
        return Stream.of(
                        createFaultsSection(assessment),
                        MetricsTable.createSection(assessment),
                        OperationTables.createOperationsSection(assessment.rows()),
                        OperationTables.createStepsSection(assessment.rows(), MAX_STEP_LABEL_LENGTH),
                        ActivityTable.createSection(assessment.rows()),
                        createDetailSection(assessment),
                        createErrorsSection(assessment),
                        createAuditSection(assessment),
                        createExpectationsSection(assessment),
                        createEnvironmentSection(assessment.result()))
                .filter(section -> !section.rows().isEmpty())
                .toList();
    }

    /** Returns the matrix of variants by fault. It has no rows unless {@code faults} was varied. */
    static Section createFaultsSection(Assessment assessment) {
        Map<String, Map<String, VariantSummary>> matrix = new LinkedHashMap<>();
        for (VariantSummary row : assessment.rows()) {
            String fault = row.getVariant().varied().get("faults");
            if (fault != null) {
                matrix.computeIfAbsent(row.getVariant().getNameWithout("faults"), _ -> new LinkedHashMap<>())
                        .put(fault, row);
            }
        }
        List<String> faults = matrix.values().stream()
                .sorted(comparingInt(summariesByFault -> -summariesByFault.size()))
                .flatMap(summariesByFault -> summariesByFault.keySet().stream())
                .distinct()
                .toList();
        return new Section(
                "Faults",
                Stream.concat(Stream.of("variant"), faults.stream()).toList(),
                matrix.entrySet().stream()
                        .map(matrixRow -> Stream.concat(
                                        Stream.of(matrixRow.getKey()),
                                        faults.stream()
                                                .map(fault -> formatFaultOutcome(
                                                        matrixRow.getValue().get(fault))))
                                .toList())
                        .toList(),
                "ok: no violation in %s. FAIL: violated. ?: inconclusive. The number is the recovery time in seconds: the longest time without a completed order, or ∞ if they were still failing at the end. -: does not apply."
                        .formatted(Formats.formatCount(
                                assessment.result().scenario().repeats(), "trial")));
    }

    private static String formatFaultOutcome(@Nullable VariantSummary row) {
        if (row == null || (row.getTrialCount() == 0 && !row.getAudits().hasViolations())) {
            return row == null ? "-" : "no trial";
        }
        MetricValue recovery = row.getFaults().getRecoverySeconds();
        return switch (row.getAudits().getVerdict()) {
                    case FAIL -> "FAIL ";
                    case PASS -> "ok ";
                    case INCONCLUSIVE, NONE -> "? ";
                }
                + (recovery.equals(MetricValue.Text.FAILED)
                        ? "∞"
                        : recovery.formatWith(seconds -> String.format(Locale.ROOT, "%.1f", seconds)));
    }

    private static Section createDetailSection(Assessment assessment) {
        return new Section(
                "Detail",
                List.of(
                        "variant",
                        "trials",
                        "attempts",
                        "deadlocks",
                        "write mean",
                        "write max",
                        "write p95 interval",
                        "read p95 interval",
                        "stalled",
                        "fairness",
                        "lag p99"),
                assessment.rows().stream()
                        .map(row -> List.of(
                                row.getName(),
                                String.valueOf(row.getTrialCount()),
                                MetricValue.of(row.sumIfReported(Writes::attempts))
                                        .formatWith(Formats::formatExact),
                                MetricValue.of(row.sumDeadlocks()).formatWith(Formats::formatExact),
                                row.getWriteLatency().getMeanMillis().formatWith(Formats::formatMillis),
                                row.getWriteLatency().getMaxMillis().formatWith(Formats::formatMillis),
                                formatInterval(row.getLogWriteP95()),
                                formatInterval(row.getReads().getLogP95()),
                                Column.getByName("stalled_s")
                                        .computeValue(row)
                                        .formatWith(seconds -> Formats.formatRounded(seconds) + " s"),
                                MetricValue.of(row.getFairness()).formatWith(Formats::formatRounded),
                                row.getLag().getPercentileMillis(99).formatWith(Formats::formatMillis)))
                        .toList(),
                "");
    }

    private static String formatInterval(Estimate logEstimate) {
        if (logEstimate.getMargin() >= Math.log(2)) {
            return "too few trials";
        }
        return Double.isFinite(logEstimate.getUpperBound())
                ? Formats.formatMillis(Math.exp(logEstimate.getLowerBound())) + " to "
                        + Formats.formatMillis(Math.exp(logEstimate.getUpperBound()))
                : "-";
    }

    private static Section createErrorsSection(Assessment assessment) {
        return new Section(
                "Errors",
                List.of("variant", "orders", "ended as", "sample"),
                assessment.rows().stream()
                        .flatMap(row -> row.getErrors().listOrderErrors().stream()
                                .map(error -> List.of(
                                        row.getName(),
                                        Formats.formatCount(error.count()),
                                        Names.toExternalName(error.reason()),
                                        error.sample().toMessage())))
                        .toList(),
                "");
    }

    private static Section createAuditSection(Assessment assessment) {
        List<List<String>> rows = new ArrayList<>();
        for (VariantSummary row : assessment.rows()) {
            for (FailedAudit audit : row.getAudits().getFailedAudits()) {
                audit.violations()
                        .forEach(violation -> rows.add(List.of(
                                row.getName(),
                                AuditFormatter.formatSource(audit),
                                AuditFormatter.formatViolationCount(violation),
                                violation.counterexamples().stream()
                                        .map(TrialFormatter::formatCounterexample)
                                        .collect(joining("; ")))));
            }
        }
        return new Section("Audit", List.of("variant", "in", "violation", "counterexamples"), rows, "");
    }

    static Section createExpectationsSection(RunAssessment assessment) {
        return new Section(
                "Expectations",
                List.of("expectation", "passed", "values"),
                assessment.checks().stream()
                        .map(check -> List.of(
                                check.expression(),
                                check.passed() ? "yes" : "NO",
                                FindingFormatter.formatCheckValues(check)))
                        .toList(),
                "",
                List.of(0));
    }

    static Section createEnvironmentSection(Result result) {
        Map<String, String> properties = new LinkedHashMap<>();
        properties.put(
                "started", result.started().truncatedTo(ChronoUnit.SECONDS).toString());
        properties.put("seed", String.valueOf(result.scenario().seed()));
        if (!result.scenario().command().isEmpty()) {
            properties.put(
                    "command", ShellCommands.formatCommand(result.scenario().command()));
        }
        properties.putAll(result.environment());
        return new Section(
                "Environment",
                List.of("name", "value"),
                properties.entrySet().stream()
                        .map(entry -> List.of(entry.getKey(), entry.getValue()))
                        .toList(),
                "Each variant's full settings are in result.json.",
                List.of(1));
    }
}
