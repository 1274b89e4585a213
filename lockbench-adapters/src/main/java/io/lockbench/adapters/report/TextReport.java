package io.lockbench.adapters.report;

import static java.util.stream.Collectors.joining;

import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.Diagnosis;
import io.lockbench.domain.analysis.Expectation;
import io.lockbench.domain.analysis.ExplorationAssessment;
import io.lockbench.domain.analysis.Remedy;
import io.lockbench.domain.analysis.RunAssessment;
import io.lockbench.domain.experiment.Scenario;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;

/** Renders the plain-text report for a terminal of 100 columns. */
public final class TextReport {
    public static final int WIDTH = 100;

    private static final String PADDING = "  ";
    private static final int MAX_STEP_ROW_COUNT = 12;
    private static final int MAX_STEP_LABEL_LENGTH = 30;

    private TextReport() {}

    public static String renderReport(RunAssessment assessment) {
        return switch (assessment) {
            case Assessment load -> renderLoadReport(load);
            case ExplorationAssessment exploration -> ExplorationTextReport.renderReport(exploration);
        };
    }

    private static String renderLoadReport(Assessment assessment) {
        Scenario scenario = assessment.result().scenario();
        Answer answer = new Answer(assessment.getGrade(), assessment.findings());
        List<String> lines = new ArrayList<>(answer.getLines());
        lines.add("");
        lines.add(wrapText(scenario.name() + ": " + SettingsFormatter.describeCommonSettings(scenario), "", PADDING));
        lines.add("");
        Section faults = Section.createFaultsSection(assessment);
        Section mainSection = faults.rows().isEmpty() ? MetricsTable.createSection(assessment) : faults;
        lines.addAll(formatTable(mainSection));
        lines.add("");
        lines.add(wrapText(mainSection.legend(), "", ""));
        lines.add("");
        lines.addAll(formatBreakdown(
                OperationTables.createOperationsSection(assessment.rows()), OperationTables.OPERATION_LABELS.size()));
        Section steps = OperationTables.createStepsSection(assessment.rows(), MAX_STEP_LABEL_LENGTH);
        lines.addAll(
                steps.rows().size() <= MAX_STEP_ROW_COUNT
                        ? formatBreakdown(steps, OperationTables.STEP_LABELS.size())
                        : List.of("steps.csv and the reports have the latency of each step.", ""));
        Stream.concat(answer.getRemainingParagraphs().stream(), scenario.notes().stream())
                .forEach(line -> lines.add(wrapText(line, "- ", PADDING)));
        if (!assessment.diagnoses().isEmpty()) {
            lines.addAll(List.of("", "Diagnosis"));
        }
        for (Diagnosis diagnosis : assessment.diagnoses()) {
            if (diagnosis.remedy() instanceof Remedy.RunCommand command) {
                String summary =
                        DiagnosisFormatter.formatTitle(diagnosis) + ". " + DiagnosisFormatter.formatEvidence(diagnosis)
                                + " " + DiagnosisFormatter.formatAdvice(diagnosis);
                lines.add(wrapText(summary.strip(), "- ", PADDING));
                // A command is not word-wrapped, so that it can be pasted into a shell.
                lines.add(PADDING + DiagnosisFormatter.formatMultilineCommand(command));
            } else {
                lines.add(wrapText(DiagnosisFormatter.formatParagraph(diagnosis), "- ", PADDING));
            }
        }
        lines.addAll(formatExpectations(assessment.checks()));
        return String.join("\n", lines).stripTrailing() + "\n";
    }

    public static String wrapText(String text, String firstLinePrefix, String indent) {
        return firstLinePrefix
                + WordUtils.wrap(
                        replaceControlCharacters(text),
                        WIDTH - Math.max(firstLinePrefix.length(), indent.length()),
                        "\n" + indent,
                        true);
    }

    /** A value from the database may contain control characters, which a terminal would interpret. Keeps line feeds. */
    public static String replaceControlCharacters(String text) {
        return text.replaceAll("[\\p{Cc}&&[^\\n]]", " ");
    }

    /** Formats a table whose first {@code labelCount} columns are left-aligned, and its legend. */
    private static List<String> formatBreakdown(Section section, int labelCount) {
        if (section.rows().isEmpty()) {
            return List.of();
        }
        List<List<String>> rows = listRowsWithHeadings(section);
        int[] widths = computeWidths(rows);
        List<List<String>> mergedRows = rows.stream()
                .map(row -> {
                    String label = IntStream.range(0, labelCount)
                            .mapToObj(column -> StringUtils.rightPad(row.get(column), widths[column]))
                            .collect(joining(PADDING))
                            .stripTrailing();
                    return Stream.concat(Stream.of(label), row.stream().skip(labelCount))
                            .toList();
                })
                .toList();
        return Stream.concat(formatRows(mergedRows).stream(), Stream.of("", wrapText(section.legend(), "", ""), ""))
                .toList();
    }

    static List<String> formatTable(Section section) {
        return formatRows(listRowsWithHeadings(section));
    }

    private static List<List<String>> listRowsWithHeadings(Section section) {
        return Stream.concat(Stream.of(section.headings()), section.rows().stream())
                .toList();
    }

    private static int[] computeWidths(List<List<String>> rows) {
        return IntStream.range(0, rows.getFirst().size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .toArray();
    }

    private static List<String> formatRows(List<List<String>> rows) {
        int[] widths = computeWidths(rows);
        int metricsWidth = Arrays.stream(widths)
                .skip(1)
                .map(width -> width + PADDING.length())
                .sum();
        int nameWidth = Math.clamp(WIDTH - metricsWidth, 1, widths[0]);
        List<String> lines = new ArrayList<>();
        for (List<String> row : rows) {
            String name = row.getFirst();
            if (name.length() > nameWidth) {
                // A long name is printed on a separate line instead of being truncated.
                lines.add(wrapText(name, "", PADDING));
                name = "";
            }
            StringBuilder line = new StringBuilder(name).repeat(' ', nameWidth - name.length());
            for (int column = 1; column < widths.length; column++) {
                line.append(PADDING)
                        .repeat(' ', widths[column] - row.get(column).length())
                        .append(row.get(column));
            }
            lines.add(line.toString());
        }
        return lines;
    }

    static List<String> formatExpectations(List<Expectation.Check> checks) {
        long passedCount = checks.stream().filter(Expectation.Check::passed).count();
        return checks.isEmpty()
                ? List.of()
                : List.of("", "Expectations: %s of %s passed.".formatted(passedCount, checks.size()));
    }
}
