package io.lockbench.adapters.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Formats;
import io.lockbench.domain.Names;
import io.lockbench.domain.analysis.Change;
import io.lockbench.domain.analysis.Comparison;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;

/** A comparison formatted as text, for a terminal, a pull request or the web UI. */
public record ComparisonReport(
        @JsonProperty("headline") String headline,
        @JsonProperty("headings") List<String> headings,
        @JsonProperty("rows") List<List<String>> rows,
        @JsonProperty("legend") String legend,
        @JsonProperty("notes") List<String> notes) {

    public static ComparisonReport of(Comparison comparison) {
        List<List<String>> rows = new ArrayList<>();
        List<String> notes = new ArrayList<>(comparison.findings().stream()
                .map(ComparisonFormatter::formatFinding)
                .toList());
        for (Comparison.Row row : comparison.rows()) {
            rows.add(List.of(
                    row.candidate().name(),
                    "audit",
                    Names.toExternalName(row.baseline().getAuditVerdict()),
                    Names.toExternalName(row.candidate().getAuditVerdict()),
                    "",
                    row.hasNewViolation() ? "WORSE" : ""));
            row.changes().forEach(change -> rows.add(formatCells(change, row.getDirection())));
            notes.add(row.candidate().name() + ": " + ComparisonFormatter.formatRowResult(comparison, row) + ".");
        }
        notes.addAll(SettingDifferences.describeDifferences(comparison));
        return new ComparisonReport(
                ComparisonFormatter.formatHeadline(comparison),
                List.of("variant", "metric", "base", "new", "change (interval)", ""),
                rows,
                "Better or worse: the whole interval lies beyond the tolerance of %s. The intervals have 95%% joint confidence; more repeats narrow them."
                        .formatted(Formats.formatExact(Math.round(comparison.tolerance() * 1000) / 10.0) + "%"),
                notes);
    }

    /** In a row that is worse, no metric is marked as better: failing orders early, for example, lowers the latency. */
    private static List<String> formatCells(Change change, Change.Direction rowDirection) {
        DoubleFunction<String> format = switch (change.metric()) {
            case GOODPUT, SAFE_RATE -> rate -> Formats.formatRounded(rate) + "/s";
            case WRITE_P50, WRITE_P95, READ_P95 -> Formats::formatMillis;
            case FAILED_SHARE, REFUSED_SHARE -> Formats::formatPercent;
        };
        double ratio =
                change.candidate().toComparableValue() / change.baseline().toComparableValue();
        boolean hasInterval = Double.isFinite(change.upperBound())
                && change.direction() != Change.Direction.TOO_FEW_TRIALS
                && change.direction() != Change.Direction.TOO_FEW_SAMPLES;
        String interval = hasInterval
                ? " (" + formatRelativeChange(change.lowerBound()) + " to " + formatRelativeChange(change.upperBound())
                        + ")"
                : "";
        return List.of(
                "",
                ComparisonFormatter.formatMetric(change),
                change.baseline().formatWith(format),
                change.candidate().formatWith(format),
                Double.isFinite(ratio) && change.dependsOnTiming() ? formatRelativeChange(ratio) + interval : "",
                switch (change.direction()) {
                    case WORSE -> "WORSE";
                    case TOO_FEW_TRIALS -> "too few trials";
                    case TOO_FEW_SAMPLES -> "too few samples";
                    case BETTER -> rowDirection == Change.Direction.WORSE ? "" : "better";
                    case NO_DETECTABLE_CHANGE -> "";
                });
    }

    private static String formatRelativeChange(double ratio) {
        return ratio >= 1_000
                ? ">1,000×"
                : ratio >= 10
                        ? Formats.formatRounded(ratio) + "×"
                        : String.format(Locale.ROOT, "%+d%%", Math.round(100 * (ratio - 1)));
    }

    public String formatText() {
        List<String> lines = new ArrayList<>(List.of(TextReport.wrapText(headline + ".", "", ""), ""));
        TextReport.formatTable(new Section("", headings, rows, "")).forEach(line -> lines.add(line.stripTrailing()));
        lines.addAll(List.of("", TextReport.wrapText(legend, "", ""), ""));
        notes.forEach(note -> lines.add(TextReport.wrapText(note, "- ", "  ")));
        return String.join("\n", lines) + "\n";
    }

    public String formatMarkdown() {
        Markdown document = new Markdown("LockBench: " + headline);
        document.appendList("Verdict", notes);
        if (!rows.isEmpty()) {
            document.appendSection(new Section("Metrics", headings, rows, legend));
        }
        return document.toString();
    }
}
