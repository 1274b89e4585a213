package io.lockbench.adapters.report;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The text of a finding: a sentence that is true by itself, and further sentences that add detail.
 *
 * @param subject the variant that the details refer to; empty if they need no introduction
 */
record Paragraph(String subject, String summary, List<String> details) {
    Paragraph {
        details = details.stream().filter(sentence -> !sentence.isEmpty()).toList();
    }

    static Paragraph of(String summary, String... details) {
        return new Paragraph("", summary, List.of(details));
    }

    Paragraph withSubject(String variantName) {
        return new Paragraph(variantName, summary, details);
    }

    String getText() {
        return Stream.concat(Stream.of(summary), details.stream()).collect(joining(" "));
    }

    /** Returns the details, for a report that states the summary elsewhere. */
    Optional<String> findDetailText() {
        return details.isEmpty()
                ? Optional.empty()
                : Optional.of((subject.isEmpty() ? "" : subject + ": ") + String.join(" ", details));
    }
}
