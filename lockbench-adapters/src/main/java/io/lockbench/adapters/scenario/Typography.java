package io.lockbench.adapters.scenario;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds and names the characters that word processors and web pages substitute for spaces and quotes. */
final class Typography {
    /** A character class of the no-break, zero-width and other spaces that YAML parses as text. */
    static final String INVISIBLE = "[\\xA0\\x{2000}-\\x{200B}\\x{202F}\\x{2060}\\x{3000}\\x{FEFF}]";

    /** A character class of the single and double curly quotes. */
    static final String CURLY_QUOTE = "[\\x{2018}-\\x{201F}]";

    private static final Pattern INVISIBLE_PATTERN = Pattern.compile(INVISIBLE);
    private static final Pattern CURLY_QUOTE_PATTERN = Pattern.compile(CURLY_QUOTE);

    private Typography() {}

    /** Returns the object of a sentence such as "The line has ...", with advice, if the text has such a character. */
    static Optional<String> describeConfusable(String text) {
        return describeInvisible(text).or(() -> describeCurlyQuote(text));
    }

    /** Adds a sentence to {@code message} if {@code text} has such a character. */
    static String appendConfusableAdvice(String message, String text) {
        String terminator = message.endsWith(".") || message.endsWith("?") ? "" : ".";
        return describeConfusable(text)
                .map(description -> message + terminator + " The text has " + description)
                .orElse(message);
    }

    static Optional<String> describeInvisible(String text) {
        return findFirst(INVISIBLE_PATTERN, text)
                .map(character -> "U+%04X (%s), which is not an ordinary space. Delete it, or replace it with one"
                        .formatted(character, Character.getName(character).toLowerCase(Locale.ROOT)));
    }

    static Optional<String> describeCurlyQuote(String text) {
        return findFirst(CURLY_QUOTE_PATTERN, text)
                .map(character ->
                        "a curly quote, %c (U+%04X). Use straight quotes: ' or \"".formatted(character, character));
    }

    private static Optional<Integer> findFirst(Pattern pattern, String text) {
        return pattern.matcher(text)
                .results()
                .findFirst()
                .map(MatchResult::group)
                .map(found -> found.codePointAt(0));
    }
}
