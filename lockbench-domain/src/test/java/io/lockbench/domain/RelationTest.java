package io.lockbench.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.analysis.Expectation;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class RelationTest {
    /** The reference grammar of stored expectations. Matching it directly takes quadratic time. */
    private static final Pattern GRAMMAR = Pattern.compile("(.+?)\\s*(==|!=|<=|>=|<|>)\\s*(.+)");

    @Property(seed = "1", tries = 2_000)
    void splitsTextAsGrammarDoes(@ForAll @StringLength(max = 8) @Chars({'a', ' ', '<', '>', '=', '!'}) String text) {
        Matcher expected = GRAMMAR.matcher(text.strip());
        if (expected.matches()) {
            assertThat(Relation.parse(text, ""))
                    .extracting(Relation.Operands::left, Relation.Operands::right)
                    .containsExactly(expected.group(1), expected.group(3));
        } else {
            assertThatThrownBy(() -> Relation.parse(text, "")).isInstanceOf(InvalidInputException.class);
        }
    }

    @Test
    void parsesTextWithLongRunsOfSpaces() {
        String spaces = " ".repeat(200_000);
        List<String> variants = List.of("a", "b");

        assertThat(new Expectation("a.placed" + spaces + "< 2 *" + spaces + "b.placed", variants).getVariantNames())
                .isEqualTo(variants);
        assertThatThrownBy(() -> Relation.parse("a" + spaces + "b", "")).isInstanceOf(InvalidInputException.class);
        assertThatThrownBy(() -> new Expectation("a.placed < 2 *" + spaces + "b", variants))
                .isInstanceOf(InvalidInputException.class);
    }
}
