package io.lockbench.adapters.report;

import io.lockbench.domain.Formats;
import io.lockbench.domain.Names;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.Capacity;
import io.lockbench.domain.analysis.VariantSummary;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.load.LoadSpec;
import io.lockbench.domain.metrics.Estimate;
import io.lockbench.domain.metrics.MetricValue;
import io.lockbench.domain.metrics.Writes;
import io.lockbench.domain.operation.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The main table of the text, Markdown and HTML reports. It has only the columns that say something about the run. */
final class MetricsTable {
    private record TableColumn(String heading, Function<VariantSummary, String> formatter) {}

    private MetricsTable() {}

    static Section createSection(Assessment assessment) {
        List<Capacity> capacities = assessment.getCapacities();
        List<VariantSummary> rows = capacities.isEmpty()
                ? assessment.rows()
                : capacities.stream()
                        .flatMap(capacity -> capacity.rows().stream())
                        .toList();
        List<TableColumn> columns = selectColumns(rows);
        if (!capacities.isEmpty()) {
            columns.add(
                    1,
                    new TableColumn(
                            "limits", row -> assessment.findLimitViolation(row).isEmpty() ? "met" : "NO"));
        }
        return new Section(
                "Metrics",
                columns.stream().map(TableColumn::heading).toList(),
                rows.stream()
                        .map(row -> columns.stream()
                                .map(column -> column.formatter().apply(row))
                                .toList())
                        .toList(),
                formatLegend(rows)
                        + (capacities.isEmpty()
                                ? ""
                                : " Goodput counts the wait for the last response, so it is below the rate in a short trial."));
    }

    private static List<TableColumn> selectColumns(List<VariantSummary> rows) {
        List<TableColumn> columns = new ArrayList<>();
        columns.add(new TableColumn("variant", VariantSummary::getName));
        columns.add(new TableColumn("audit", MetricsTable::formatAudit));
        if (!isAllPlaced(rows)) {
            for (Status status : Status.values()) {
                boolean alwaysShown = status == Status.PLACED
                        || status == Status.FAILED
                        || (status == Status.SOLD_OUT && hasStock(rows));
                if (alwaysShown || rows.stream().anyMatch(row -> row.countOrders(status) > 0)) {
                    columns.add(new TableColumn(
                            Names.toExternalName(status), row -> Formats.formatCount(row.countOrders(status))));
                }
            }
        }
        if (hasRetries(rows)) {
            columns.add(new TableColumn(
                    "attempts", row -> MetricValue.of(row.getAttemptsPerOrder()).formatWith(Formats::formatRounded)));
        }
        columns.add(new TableColumn("goodput/s", row -> formatGoodput(row.getGoodput())));
        // The counts leave no width for the mean and the maximum, which the detail table also has.
        if (isAllPlaced(rows)) {
            columns.add(createLatencyColumn(
                    "write mean", row -> row.getWriteLatency().getMeanMillis()));
            columns.add(createLatencyColumn("p95", row -> row.getWriteLatency().getPercentileMillis(95)));
            columns.add(createLatencyColumn("max", row -> row.getWriteLatency().getMaxMillis()));
        } else {
            columns.add(createLatencyColumn(
                    "write p95", row -> row.getWriteLatency().getPercentileMillis(95)));
        }
        if (hasReads(rows)) {
            columns.add(createLatencyColumn("read p95", row -> row.getReads().getP95()));
            columns.add(new TableColumn(
                    "bleed",
                    row -> row.getReads().getBleedRatio().formatWith(ratio -> Formats.formatRounded(ratio) + "×")));
        }
        return columns;
    }

    private static String formatAudit(VariantSummary row) {
        if (row.getAudits().hasViolations()) {
            return "FAIL";
        }
        return row.getTrialCount() == 0
                ? "no trial"
                : Names.toExternalName(row.getAudits().getVerdict());
    }

    private static TableColumn createLatencyColumn(String heading, Function<VariantSummary, MetricValue> millis) {
        return new TableColumn(heading, row -> millis.apply(row).formatWith(Formats::formatMillis));
    }

    private static boolean isAllPlaced(List<VariantSummary> rows) {
        return rows.stream().allMatch(row -> row.countOrders(Status.PLACED) == row.sumWrites(Writes::offered));
    }

    private static boolean hasStock(List<VariantSummary> rows) {
        return rows.stream()
                .anyMatch(row -> row.getAudits().getMergedAudit().checked().contains(Rule.NO_OVERSELL));
    }

    private static boolean hasRetries(List<VariantSummary> rows) {
        return rows.stream().anyMatch(row -> row.getAttemptsPerOrder() > 1);
    }

    private static boolean hasReads(List<VariantSummary> rows) {
        return rows.stream().anyMatch(row -> row.getReads().getLatency().getCount() > 0);
    }

    private static boolean hasTooFewTrials(Estimate goodput) {
        return goodput.getMargin() > goodput.value() / 2;
    }

    private static String formatGoodput(Estimate goodput) {
        String mean = MetricValue.of(goodput.value()).formatWith(Formats::formatRounded);
        if (goodput.trials() < 2) {
            return mean;
        }
        return mean + " ± " + (hasTooFewTrials(goodput) ? "?" : Formats.formatRounded(goodput.getMargin()));
    }

    private static String formatLegend(List<VariantSummary> rows) {
        List<String> entries = new ArrayList<>();
        entries.add(
                isAllPlaced(rows) && rows.stream().anyMatch(row -> row.getTrialCount() > 0)
                        ? "All orders were placed."
                        : "Order counts are totals of all valid trials.");
        if (rows.stream().anyMatch(row -> row.countOrders(Status.REJECTED) > 0)) {
            entries.add("rejected: refused correctly, which is not a failure.");
        }
        if (hasRetries(rows)) {
            entries.add("attempts: per order.");
        }
        entries.add("goodput: placed orders per second, ± its 95% interval.");
        if (rows.stream().anyMatch(row -> hasTooFewTrials(row.getGoodput()))) {
            entries.add("?: too few trials.");
        }
        if (hasReads(rows)) {
            entries.add("bleed: read p95 ÷ when idle.");
        }
        if (rows.stream()
                .anyMatch(row -> row.getReads().getBleedRatio().isUndersampled()
                        || row.getReads().getP95().isUndersampled()
                        || row.getWriteLatency().getPercentileMillis(95).isUndersampled())) {
            entries.add("~: from too few samples.");
        }
        if (rows.stream()
                .anyMatch(row -> row.getVariant().settings().storm().toLoadSpec() instanceof LoadSpec.ClosedLoop)) {
            entries.add(
                    "A closed loop sends fewer orders when the target slows, so its latency understates an overload.");
        }
        return String.join(" ", entries);
    }
}
