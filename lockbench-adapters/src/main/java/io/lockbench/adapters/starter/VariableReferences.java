package io.lockbench.adapters.starter;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Marks references to environment variables in text. A reference is a name between NUL characters, which no shell
 * argument contains, so literal text cannot be mistaken for one.
 */
final class VariableReferences {
    private static final Pattern REFERENCE = Pattern.compile("\\x00(\\w++)\\x00");
    private static final Pattern REFERENCE_OR_LITERAL = Pattern.compile(REFERENCE + "|[^\\x00]++");

    private VariableReferences() {}

    static String createReference(String name) {
        return '\0' + name + '\0';
    }

    static boolean isReference(String text) {
        return REFERENCE.matcher(text).matches();
    }

    static List<String> findNames(String text) {
        return REFERENCE.matcher(text).results().map(match -> match.group(1)).toList();
    }

    /** Applies {@code mapper} to the text between the references. */
    static String mapLiterals(String text, UnaryOperator<String> mapper) {
        return REFERENCE_OR_LITERAL
                .matcher(text)
                .replaceAll(match ->
                        Matcher.quoteReplacement(match.group(1) == null ? mapper.apply(match.group()) : match.group()));
    }

    /** Replaces each reference with its placeholder in a scenario. */
    static String toTemplate(String text) {
        return REFERENCE.matcher(text).replaceAll("\\${env:$1}");
    }
}
