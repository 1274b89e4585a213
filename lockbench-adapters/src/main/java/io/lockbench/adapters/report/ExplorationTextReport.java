package io.lockbench.adapters.report;

import static java.util.stream.Collectors.joining;

import io.lockbench.domain.analysis.ExplorationAssessment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;

/** Renders an exploration for a terminal. */
final class ExplorationTextReport {
    private static final int MAX_SCHEDULE_COUNT = 3;
    private static final int MAX_SERIAL_TRACE_COUNT = 6;
    private static final int MAX_ROW_COUNT = 36;
    private static final String INDENT = "  ";

    private ExplorationTextReport() {}

    static String renderReport(ExplorationAssessment assessment) {
        Answer answer = new Answer(assessment.getGrade(), ExplorationFormatter.selectFindings(assessment));
        List<String> lines = new ArrayList<>(answer.getLines());
        Section levels = ExplorationTables.createIsolationSection(assessment.rows());
        Section table = levels.rows().isEmpty() ? ExplorationTables.createSchedulesSection(assessment.rows()) : levels;
        lines.add("");
        lines.addAll(TextReport.formatTable(table));
        lines.addAll(List.of("", TextReport.wrapText(table.legend(), "", ""), ""));
        Stream.concat(answer.getRemainingParagraphs().stream(), assessment.result().scenario().notes().stream())
                .forEach(paragraph -> lines.add(TextReport.wrapText(paragraph, "- ", INDENT)));
        lines.addAll(formatFirstLanes(Lanes.createAll(assessment), MAX_SCHEDULE_COUNT, "schedules"));
        lines.addAll(formatFirstLanes(Lanes.createSerialTraces(assessment), MAX_SERIAL_TRACE_COUNT, "serial traces"));
        lines.addAll(TextReport.formatExpectations(assessment.checks()));
        return String.join("\n", lines).replaceAll("\n{3,}", "\n\n").stripTrailing() + "\n";
    }

    /** Formats only the first of {@code allLanes} if there are more than {@code maxCount}. */
    private static List<String> formatFirstLanes(List<Lanes> allLanes, int maxCount, String pluralName) {
        if (allLanes.size() <= maxCount) {
            return allLanes.stream()
                    .flatMap(lanes -> formatLanes(lanes).stream())
                    .toList();
        }
        List<String> lines = formatLanes(allLanes.getFirst());
        lines.addAll(
                List.of("", "report.html and report.md have %s more %s.".formatted(allLanes.size() - 1, pluralName)));
        return lines;
    }

    private static List<String> formatLanes(Lanes lanes) {
        int laneWidth = (TextReport.WIDTH - INDENT.length()) / lanes.actors().size();
        List<String> lines = new ArrayList<>(List.of("", TextReport.wrapText(lanes.title(), "", INDENT), ""));
        List<List<String>> headings =
                lanes.actors().stream().map(actor -> wrapCell(actor, laneWidth)).toList();
        for (int index = 0; index < headings.stream().mapToInt(List::size).max().orElseThrow(); index++) {
            int lineIndex = index;
            lines.add(headings.stream()
                    .map(heading ->
                            StringUtils.rightPad(lineIndex < heading.size() ? heading.get(lineIndex) : "", laneWidth))
                    .collect(joining("", INDENT, ""))
                    .stripTrailing());
        }
        lines.add((INDENT
                        + ("-".repeat(laneWidth - INDENT.length()) + INDENT)
                                .repeat(lanes.actors().size()))
                .stripTrailing());
        List<Lanes.Row> rows = lanes.rows();
        int omittedCount = rows.size() - MAX_ROW_COUNT;
        for (int index = 0; index < rows.size(); index++) {
            if (omittedCount > 1 && index == MAX_ROW_COUNT / 2) {
                lines.add(INDENT + "(%s more events, in report.html and report.md)".formatted(omittedCount));
                index += omittedCount;
            }
            Lanes.Row row = rows.get(index);
            String margin = INDENT + " ".repeat(row.lane() * laneWidth);
            wrapCell(row.code(), laneWidth).forEach(line -> lines.add(margin + line));
            wrapCell(row.result(), laneWidth - INDENT.length()).forEach(line -> lines.add(margin + INDENT + line));
        }
        lines.add("");
        lanes.conclusions().forEach(conclusion -> lines.add(TextReport.wrapText(conclusion, "", INDENT)));
        if (!lanes.command().isEmpty()) {
            // A command is not word-wrapped, so that it can be pasted into a shell.
            lines.add("Replay: " + lanes.command());
        }
        return lines;
    }

    private static List<String> wrapCell(String text, int laneWidth) {
        return WordUtils.wrap(
                        TextReport.replaceControlCharacters(text).replace('\n', ' '),
                        laneWidth - INDENT.length(),
                        "\n",
                        true)
                .lines()
                .toList();
    }
}
