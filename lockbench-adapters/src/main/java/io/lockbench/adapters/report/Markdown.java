package io.lockbench.adapters.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Builds a Markdown document, escaping any markup in the text. */
final class Markdown {
    // An underscore inside a word, as in strategy names, is not markup. Nor is a comparison operator.
    private static final Pattern MARKUP = Pattern.compile(
            "[\\\\`*\\[\\]|&~#$@]|<(?![= ])|(?<! |-)>|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|:(?=//)|(?<=www)\\.");

    private static final Pattern BACKTICKS = Pattern.compile("`+");

    private final StringBuilder content = new StringBuilder();

    Markdown(String title) {
        content.append("# ").append(escapeMarkup(title)).append("\n");
    }

    void appendParagraph(String text) {
        content.append("\n").append(escapeMarkup(text)).append("\n");
    }

    void appendList(String title, List<String> lines) {
        if (!lines.isEmpty()) {
            appendHeading(title);
            lines.forEach(
                    line -> content.append("- ").append(escapeMarkup(line)).append("\n"));
        }
    }

    void appendDiagnosis(DiagnosisView diagnosis) {
        content.append("\n### ").append(escapeMarkup(diagnosis.title())).append("\n");
        appendParagraph(diagnosis.evidence());
        if (diagnosis.statements() != null) {
            content.append("\n");
            appendCells(diagnosis.statements());
        }
        if (!diagnosis.remedy().isEmpty()) {
            appendParagraph(diagnosis.remedy());
        }
        appendCommand("To test a fix", diagnosis.command());
    }

    private void appendCells(Section section) {
        appendRow(section.headings());
        content.repeat("|---", section.headings().size()).append("|\n");
        for (List<String> row : section.rows()) {
            content.append(IntStream.range(0, row.size())
                    .mapToObj(column -> section.codeColumns().contains(column)
                            ? formatCodeCell(row.get(column))
                            : escapeMarkup(row.get(column)))
                    .collect(joining(" | ", "| ", " |\n")));
        }
    }

    private static String formatCodeCell(String text) {
        return formatCode(text).replace("|", "\\|");
    }

    private void appendCommand(String label, String command) {
        if (!command.isEmpty()) {
            content.append("\n%s: %s\n".formatted(label, formatCode(command)));
        }
    }

    void appendSection(Section section) {
        appendHeading(section.title());
        appendCells(section);
        if (!section.legend().isEmpty()) {
            appendParagraph(section.legend());
        }
    }

    void appendLanes(Lanes lanes) {
        appendHeading(lanes.title());
        appendRow(lanes.actors());
        content.repeat("|---", lanes.actors().size()).append("|\n");
        for (Lanes.Row row : lanes.rows()) {
            List<String> cells =
                    new ArrayList<>(Collections.nCopies(lanes.actors().size(), ""));
            cells.set(row.lane(), (formatCodeCell(row.code()) + " " + escapeMarkup(row.result())).strip());
            content.append(cells.stream().collect(joining(" | ", "| ", " |\n")));
        }
        lanes.conclusions().forEach(this::appendParagraph);
        appendCommand("Replay", lanes.command());
    }

    /** A code span ends at a run of backticks as long as its opening one. */
    private static String formatCode(String text) {
        String delimiter = "`"
                .repeat(1
                        + BACKTICKS
                                .matcher(text)
                                .results()
                                .mapToInt(run -> run.group().length())
                                .max()
                                .orElse(0));
        String padding = delimiter.length() > 1 ? " " : "";
        return text.isEmpty() ? "" : delimiter + padding + text.replaceAll("\\R", " ") + padding + delimiter;
    }

    void appendHeading(String title) {
        content.append("\n## ").append(escapeMarkup(title)).append("\n\n");
    }

    private void appendRow(List<String> cells) {
        content.append(cells.stream().map(Markdown::escapeMarkup).collect(joining(" | ", "| ", " |\n")));
    }

    private static String escapeMarkup(String text) {
        return MARKUP.matcher(text.replaceAll("\\R", " ")).replaceAll("\\\\$0");
    }

    @Override
    public String toString() {
        return content.toString();
    }
}
