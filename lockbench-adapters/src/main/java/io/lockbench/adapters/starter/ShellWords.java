package io.lockbench.adapters.starter;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.InvalidInputException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a command into words as bash does, but executes nothing. {@code $NAME} becomes a variable reference. */
final class ShellWords {
    private static final String CONTINUATION = "\\\\\\h*+\\R";
    private static final String VARIABLE = "\\$(?:[A-Za-z_]\\w*+|\\{[A-Za-z_]\\w*+})";
    private static final Pattern SEPARATOR = Pattern.compile("(?:[\\s\\h;]|" + CONTINUATION + "|#.*+)*+");

    /** A pipe or a redirection handles the response, which the scenario does not need. */
    private static final Pattern COMMAND_END = Pattern.compile("\\||\\d?>|&(?!\\S)|\\z");

    private static final Pattern WORD_PART = Pattern.compile(
            "(?s)'(?<single>[^']*+)'|\\$'(?<ansi>(?:[^'\\\\]|\\\\.)*+)'|\"(?<double>(?:[^\"\\\\]|\\\\.)*+)\"|(?<plain>(?:"
                    + CONTINUATION + "|\\\\.|(?!\\$')[^\\s\\h'\"\\\\|;])++)");
    private static final Pattern PLAIN_EXPANSION = compileExpansion(".");
    private static final Pattern DOUBLE_QUOTED_EXPANSION = compileExpansion("[\"\\\\$`]");
    private static final Pattern ANSI_ESCAPE = Pattern.compile(
            "(?<bytes>(?:\\\\x\\p{XDigit}{2})++)|\\\\(?:u(?<short>\\p{XDigit}{4})|U(?<long>00(?:0\\p{XDigit}|10)\\p{XDigit}{4})|[0-7]{1,3}|[bfnrt'\"\\\\])");

    private ShellWords() {}

    private static Pattern compileExpansion(String escapableCharacter) {
        return Pattern.compile("%s|\\\\(?<escaped>%s)|(?<variable>%s)|(?<unsupported>\\$[({]|`)"
                .formatted(CONTINUATION, escapableCharacter, VARIABLE));
    }

    static List<String> splitCommand(String command) {
        checkText(command);
        List<String> words = new ArrayList<>();
        Matcher part = WORD_PART.matcher(command);
        for (int index = skipSeparator(command, 0);
                !COMMAND_END.matcher(command).region(index, command.length()).lookingAt();
                index = skipSeparator(command, index)) {
            StringBuilder word = new StringBuilder();
            int start = index;
            for (; part.region(index, command.length()).lookingAt(); index = part.end()) {
                word.append(decodePart(part));
            }
            if (index == start) {
                throw new InvalidInputException(
                        "the curl command is incomplete: line %s has a quote that is not closed, or ends with a backslash"
                                .formatted(
                                        command.substring(0, index + 1).lines().count()));
            }
            words.add(word.toString());
        }
        return words;
    }

    private static int skipSeparator(String command, int index) {
        Matcher separator = SEPARATOR.matcher(command).region(index, command.length());
        return separator.lookingAt() ? separator.end() : index;
    }

    private static String decodePart(MatchResult part) {
        if (part.group("single") != null) {
            return part.group("single");
        }
        if (part.group("ansi") != null) {
            return checkText(ANSI_ESCAPE
                    .matcher(part.group("ansi"))
                    .replaceAll(escape -> Matcher.quoteReplacement(decodeEscape(escape))));
        }
        if (part.group("double") != null) {
            return DOUBLE_QUOTED_EXPANSION.matcher(part.group("double")).replaceAll(ShellWords::expandMatch);
        }
        if (part.group().matches("(?s)[\\x{2010}-\\x{201F}].*")) {
            throw new InvalidInputException(
                    "the curl command has a curly quote or a typographic dash. Use straight quotes and -");
        }
        return PLAIN_EXPANSION.matcher(part.group()).replaceAll(ShellWords::expandMatch);
    }

    private static String expandMatch(MatchResult match) {
        if (match.group("unsupported") != null) {
            throw new InvalidInputException(
                    "the curl command has $(…), `…` or ${…}, which only a shell can evaluate. Replace it with its value or with $NAME, or put single quotes around literal text");
        }
        return match.group("variable") == null
                ? Matcher.quoteReplacement(requireNonNullElse(match.group("escaped"), ""))
                : VariableReferences.createReference(match.group().replaceAll("\\W", ""));
    }

    private static String decodeEscape(MatchResult escape) {
        if (escape.group("bytes") != null) {
            byte[] bytes = HexFormat.of().withPrefix("\\x").parseHex(escape.group());
            // Bash sends the bytes, and Firefox writes a Latin-1 character as one such escape.
            String text = new String(bytes, UTF_8);
            return text.indexOf(0xFFFD) < 0 ? text : new String(bytes, ISO_8859_1);
        }
        return escape.group("short") == null && escape.group("long") == null
                ? escape.group().translateEscapes()
                : Character.toString(HexFormat.fromHexDigits(escape.group().substring(2)));
    }

    private static String checkText(String text) {
        if (text.indexOf(0) >= 0 || text.indexOf(0xFFFD) >= 0) {
            throw new InvalidInputException("the curl command has binary data, or is not UTF-8 text");
        }
        return text;
    }
}
