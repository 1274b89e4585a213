package io.lockbench.adapters.report;

import io.lockbench.domain.Formats;
import io.lockbench.domain.Names;
import io.lockbench.domain.analysis.OperationSummary;
import io.lockbench.domain.analysis.VariantSummary;
import io.lockbench.domain.metrics.Distribution;
import io.lockbench.domain.operation.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The tables per operation and per step of the text, Markdown and HTML reports. */
final class OperationTables {
    static final List<String> OPERATION_LABELS = List.of("variant", "operation");
    static final List<String> STEP_LABELS = List.of("variant", "operation", "step");

    private record Row(List<String> labels, OperationSummary summary) {}

    private OperationTables() {}

    /** The section has no rows unless a variant has several operations. */
    static Section createOperationsSection(List<VariantSummary> variants) {
        boolean hasSeveral =
                variants.stream().anyMatch(variant -> variant.getOperations().size() > 1);
        List<Row> rows = variants.stream()
                .filter(_ -> hasSeveral)
                .flatMap(variant -> variant.getOperations().stream()
                        .map(operation -> new Row(List.of(variant.getName(), operation.name()), operation)))
                .toList();
        List<Status> statuses = Stream.of(Status.values())
                .filter(status -> status == Status.PLACED || status == Status.FAILED || hasStatus(rows, status))
                .toList();
        return createSection("Operations", OPERATION_LABELS, rows, statuses, "Totals of all valid trials.");
    }

    /** The section has no rows unless an operation has several steps. */
    static Section createStepsSection(List<VariantSummary> variants, int maxLabelLength) {
        List<Row> rows = new ArrayList<>();
        for (VariantSummary variant : variants) {
            for (OperationSummary operation : variant.getOperations()) {
                for (int index = 0; index < operation.steps().size(); index++) {
                    OperationSummary step = operation.steps().get(index);
                    String label = (index + 1) + " " + formatLabel(step.name(), maxLabelLength);
                    rows.add(new Row(List.of(variant.getName(), operation.name(), label), step));
                }
            }
        }
        List<Status> statuses = Stream.of(Status.values())
                .filter(status -> status != Status.PLACED && hasStatus(rows, status))
                .toList();
        return createSection(
                "Steps",
                STEP_LABELS,
                rows,
                statuses,
                "requests: those that ran the step. An outcome is counted at the step that decided it. A step's time includes its retries and polls.");
    }

    /** A label is the user's text, which may have line breaks and terminal control characters. */
    private static String formatLabel(String label, int maxLength) {
        return StringUtils.abbreviate(
                label.replaceAll("[\\v\\h\\p{Cc}\\p{Cf}]+", " ").strip(), "…", maxLength);
    }

    private static boolean hasStatus(List<Row> rows, Status status) {
        return rows.stream().anyMatch(row -> row.summary().countByStatus(status) > 0);
    }

    private static Section createSection(
            String title, List<String> labelHeadings, List<Row> rows, List<Status> statuses, String legend) {
        List<String> headings = new ArrayList<>(labelHeadings);
        headings.add("requests");
        statuses.forEach(status -> headings.add(Names.toExternalName(status)));
        headings.addAll(List.of("mean", "p95"));
        List<List<String>> cells =
                rows.stream().map(row -> formatCells(row, statuses)).toList();
        boolean undersampled = cells.stream().anyMatch(row -> row.getLast().contains("~"));
        return new Section(title, headings, cells, legend + (undersampled ? " ~: from too few samples." : ""));
    }

    private static List<String> formatCells(Row row, List<Status> statuses) {
        Distribution latency = row.summary().mergeLatencies();
        List<String> cells = new ArrayList<>(row.labels());
        cells.add(Formats.formatCount(latency.getCount()));
        statuses.forEach(status -> cells.add(Formats.formatCount(row.summary().countByStatus(status))));
        cells.add(latency.getMeanMillis().formatWith(Formats::formatMillis));
        cells.add(latency.getPercentileMillis(95).formatWith(Formats::formatMillis));
        return cells;
    }
}
