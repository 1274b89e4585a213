package io.lockbench.adapters.report;

import static java.util.stream.Collectors.joining;

import io.lockbench.domain.analysis.ExplorationFinding;
import io.lockbench.domain.analysis.FaultFinding;
import io.lockbench.domain.analysis.Finding;
import io.lockbench.domain.analysis.RunFinding;
import io.lockbench.domain.analysis.RunStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The opening lines of a report: the summaries of its most important findings. */
final class Answer {
    private static final int MAX_LINE_COUNT = 3;

    private final List<String> summaries = new ArrayList<>();
    private final List<String> remainingParagraphs = new ArrayList<>();
    private final String prefix;

    /** Opens with as many of {@code findings} as fit. */
    Answer(RunStatus.Grade grade, List<Finding> findings) {
        this.prefix = switch (grade) {
            case UNEXPECTED -> "FAILED: ";
            case NOT_MEASURED -> "INCONCLUSIVE: ";
            case AS_EXPECTED, INTERRUPTED -> "";
        };
        boolean accepting = true;
        for (Finding finding : findings) {
            Paragraph paragraph = FindingFormatter.formatFinding(finding);
            boolean fits = wrapSummaries(Stream.concat(summaries.stream(), Stream.of(paragraph.summary())))
                            .size()
                    <= MAX_LINE_COUNT;
            accepting = summaries.isEmpty() || (accepting && fits && !isBackground(finding));
            if (accepting) {
                summaries.add(paragraph.summary());
            }
            if (accepting && fits) {
                paragraph.findDetailText().ifPresent(remainingParagraphs::add);
            } else {
                remainingParagraphs.add(paragraph.getText());
            }
        }
    }

    private static boolean isBackground(Finding finding) {
        return finding instanceof ExplorationFinding.VariantVerdict
                || finding instanceof RunFinding.CpuUsage
                || finding instanceof RunFinding.InvalidTrials
                || finding instanceof FaultFinding.Recovery;
    }

    private List<String> wrapSummaries(Stream<String> sentences) {
        return TextReport.wrapText(sentences.collect(joining(" ", prefix, "")), "", "")
                .lines()
                .toList();
    }

    /** Returns the summaries, not truncated. */
    List<String> getSentences() {
        return IntStream.range(0, summaries.size())
                .mapToObj(index -> (index == 0 ? prefix : "") + summaries.get(index))
                .toList();
    }

    /** Returns at most three lines. A first summary that is longer is truncated. */
    List<String> getLines() {
        List<String> lines = wrapSummaries(summaries.stream());
        if (lines.size() <= MAX_LINE_COUNT) {
            return lines;
        }
        String lastLine = lines.get(MAX_LINE_COUNT - 1);
        return Stream.concat(
                        lines.stream().limit(MAX_LINE_COUNT - 1),
                        Stream.of(lastLine.substring(0, Math.min(lastLine.length(), TextReport.WIDTH - 1)) + "…"))
                .toList();
    }

    /** Returns the text of the findings that {@link #getLines} does not contain. */
    List<String> getRemainingParagraphs() {
        return remainingParagraphs;
    }
}
