package io.lockbench.adapters.scenario;

import java.util.List;

/**
 * The source syntax of a scalar, used to detect text that YAML parsed differently from its author's intent.
 *
 * @param plain whether the scalar is neither quoted nor a block
 * @param separator the separator that precedes the scalar in a {@code [flow, list]}
 * @param comment the trailing comment of a plain scalar, including its {@code #}; empty if there is none
 * @param foldedLines the source lines that YAML folded; empty if it folded none
 */
public record ScalarSyntax(boolean plain, Separator separator, String comment, List<String> foldedLines) {
    /** A value that did not pass through YAML, such as an option's. */
    static final ScalarSyntax PLAIN = new ScalarSyntax(true, Separator.NOT_IN_FLOW_LIST, "", List.of());

    /** What precedes an item of a flow list. */
    public enum Separator {
        NOT_IN_FLOW_LIST,
        OPENING_BRACKET,
        COMMA,
        COMMA_AND_SPACE
    }
}
