package io.lockbench.adapters.report;

import static java.util.Objects.requireNonNull;

import io.lockbench.adapters.TrialFormatter;
import io.lockbench.domain.Names;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.Column;
import io.lockbench.domain.analysis.ExplorationAssessment;
import io.lockbench.domain.analysis.ExplorationColumn;
import io.lockbench.domain.analysis.OperationSummary;
import io.lockbench.domain.analysis.VariantSummary;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.metrics.Distribution;
import io.lockbench.domain.metrics.MetricValue;
import io.lockbench.domain.operation.Status;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvSchema;
import tools.jackson.dataformat.csv.CsvWriteFeature;

/** Renders the metrics as RFC 4180 CSV, with {@code .} as the decimal separator in every locale. */
final class CsvReport {
    private static final String FEW_SAMPLES = "few_samples";
    private static final MathContext PRECISION = new MathContext(6);
    private static final ObjectWriter WRITER = CsvMapper.builder()
            .enable(CsvWriteFeature.STRICT_CHECK_FOR_QUOTING)
            .build()
            .writer(CsvSchema.emptySchema().withLineSeparator("\r\n"));

    private CsvReport() {}

    /** Renders one row per variant. */
    static String renderSummary(Assessment assessment) {
        boolean isSearch = assessment.result().scenario().isSearch();
        List<VariantSummary> confirmedRows = assessment.getCapacities().stream()
                .flatMap(capacity -> capacity.findConfirmedRow().stream())
                .toList();
        return formatCsv(
                Stream.concat(
                        listHeadings(),
                        isSearch ? Stream.of("recommended", "highest_safe_rate") : Stream.of("recommended")),
                assessment.rows().stream().map(row -> {
                    String recommended = String.valueOf(assessment.isRecommended(row));
                    String safeRate = confirmedRows.contains(row)
                            ? row.getVariant().varied().getOrDefault(Variant.RATE, "")
                            : "";
                    return Stream.concat(
                            formatCells(row), isSearch ? Stream.of(recommended, safeRate) : Stream.of(recommended));
                }));
    }

    static String renderExplorationSummary(ExplorationAssessment assessment) {
        return formatCsv(
                ExplorationColumn.NAMES.stream(),
                assessment.rows().stream()
                        .map(row -> ExplorationColumn.NAMES.stream()
                                .map(row::getValue)
                                .map(CsvReport::formatCell)));
    }

    /** Renders one row per trial, including invalid trials, in execution order. */
    static String renderTrials(Assessment assessment) {
        Result result = assessment.result();
        Map<String, VariantSummary> rows =
                assessment.rows().stream().collect(Collectors.toMap(VariantSummary::getName, row -> row));
        return formatCsv(
                Stream.concat(listHeadings(), Stream.of("trial", "invalid")),
                result.trials().stream()
                        .map(trial -> Stream.concat(
                                formatCells(requireNonNull(rows.get(trial.variant()))
                                        .summarizeTrial(trial)),
                                Stream.of(
                                        String.valueOf(trial.number()),
                                        trial.invalidation() == null
                                                ? ""
                                                : TrialFormatter.formatInvalidation(trial.invalidation())))));
    }

    /** Renders one row per variant and user-defined operation. */
    static String renderOperations(Assessment assessment) {
        return formatCsv(
                Stream.concat(Stream.of("variant", "operation"), listOperationHeadings()),
                assessment.rows().stream()
                        .flatMap(row -> row.getOperations().stream()
                                .map(operation -> Stream.concat(
                                        Stream.of(row.getName(), operation.name())
                                                .map(CsvReport::formatText),
                                        formatCells(computeValues(operation))))));
    }

    /** Renders one row per step of each operation that has several. */
    static String renderSteps(Assessment assessment) {
        return formatCsv(
                Stream.concat(Stream.of("variant", "operation", "step", "label"), listOperationHeadings()),
                assessment.rows().stream()
                        .flatMap(row -> row.getOperations().stream()
                                .flatMap(operation -> formatStepRows(row.getName(), operation))));
    }

    private static Stream<Stream<String>> formatStepRows(String variantName, OperationSummary operation) {
        return IntStream.range(0, operation.steps().size()).mapToObj(index -> {
            OperationSummary step = operation.steps().get(index);
            return Stream.concat(
                    Stream.of(variantName, operation.name(), String.valueOf(index + 1), step.name())
                            .map(CsvReport::formatText),
                    formatCells(computeValues(step)));
        });
    }

    private static Stream<String> listOperationHeadings() {
        OperationSummary emptyOperation = new OperationSummary("", Map.of(), List.of(), List.of());
        return Stream.concat(computeValues(emptyOperation).keySet().stream(), Stream.of(FEW_SAMPLES));
    }

    /** Returns the metrics by column name. The names are those of {@link Column#ALL}. */
    private static Map<String, MetricValue> computeValues(OperationSummary operation) {
        Distribution latency = operation.mergeLatencies();
        Map<String, MetricValue> values = new LinkedHashMap<>();
        values.put("offered", MetricValue.of((double) latency.getCount()));
        for (Status status : Status.values()) {
            values.put(Names.toExternalName(status).replace('-', '_'), MetricValue.of((double)
                    operation.countByStatus(status)));
        }
        values.put(
                "failed_share",
                MetricValue.of(
                        (double) (operation.countByStatus(Status.FAILED) + operation.countByStatus(Status.UNKNOWN))
                                / latency.getCount()));
        values.put("write_mean_ms", latency.getMeanMillis());
        values.put("write_p50_ms", latency.getPercentileMillis(50));
        values.put("write_p95_ms", latency.getPercentileMillis(95));
        values.put("write_p99_ms", latency.getPercentileMillis(99));
        values.put("write_max_ms", latency.getMaxMillis());
        return values;
    }

    private static String formatCsv(Stream<String> headings, Stream<Stream<String>> rows) {
        return WRITER.writeValueAsString(
                Stream.concat(Stream.of(headings), rows).map(Stream::toList).toList());
    }

    private static Stream<String> listHeadings() {
        return Stream.concat(Column.ALL.stream().map(Column::name), Stream.of(FEW_SAMPLES));
    }

    private static Stream<String> formatCells(VariantSummary row) {
        Map<String, MetricValue> values = new LinkedHashMap<>();
        Column.ALL.forEach(column -> values.put(column.name(), column.computeValue(row)));
        return formatCells(values);
    }

    /** Returns a cell per value, and then the names of the undersampled columns. */
    private static Stream<String> formatCells(Map<String, MetricValue> valuesByColumn) {
        String undersampledColumns = valuesByColumn.entrySet().stream()
                .filter(entry -> entry.getValue().isUndersampled())
                .map(Map.Entry::getKey)
                .collect(Collectors.joining(" "));
        return Stream.concat(
                valuesByColumn.values().stream().map(CsvReport::formatCell), Stream.of(undersampledColumns));
    }

    private static String formatCell(MetricValue metricValue) {
        return switch (metricValue) {
            case MetricValue.Numeric numeric -> formatNumber(numeric.value());
            case MetricValue.Text(String text) -> formatText(text);
        };
    }

    /** The apostrophe prevents a spreadsheet from evaluating {@code text} as a formula. */
    private static String formatText(String text) {
        return text.matches("(?s)\\s*[=+\\-@].*") ? "'" + text : text;
    }

    private static String formatNumber(double value) {
        return value == (long) value
                ? String.valueOf((long) value)
                : new BigDecimal(value, PRECISION).stripTrailingZeros().toPlainString();
    }
}
