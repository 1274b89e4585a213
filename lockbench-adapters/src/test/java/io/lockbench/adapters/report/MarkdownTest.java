package io.lockbench.adapters.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class MarkdownTest {
    private final Markdown document = new Markdown("title");

    @Test
    void comparisonOperatorsStayUnescapedAndTagsDoNot() {
        document.appendParagraph("a <= 1, b >= 2, c != 3, <b>");

        assertThat(document.toString()).contains("a <= 1, b >= 2, c != 3, \\<b\\>");
    }

    @Test
    void commandCanBePasted() {
        String command = "lockbench run --limit 'write_p99_ms<=200' --set service.url=http://host/a_";

        document.appendSection(new Section(
                "Environment", List.of("name", "value"), List.of(List.of("command", command)), "", List.of(1)));

        assertThat(document.toString()).contains("| command | `" + command + "` |");
    }
}
