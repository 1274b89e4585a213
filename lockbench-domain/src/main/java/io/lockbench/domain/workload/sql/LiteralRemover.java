package io.lockbench.domain.workload.sql;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.sql.SqlToken.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** Removes the literals and comments of a statement that a server reports, so that its executions have equal text. */
public final class LiteralRemover {
    private static final String TRUNCATION_MARK = "[truncated]";
    private static final String PLACEHOLDER = "?";

    /** The words after which a value follows, so that a sign or a parenthesis belongs to that value. */
    private static final String VALUE_KEYWORDS =
            "select|where|and|or|not|between|case|when|then|else|like|ilike|limit|offset|first|next|interval|zone|from|for|to|returning";

    /** It is slow, so a pattern tests its first characters before it. */
    private static final String VALUE_START = "(?i)(?<=[-(\\[,=<>+*/%|&] ?|\\b(?:" + VALUE_KEYWORDS + ") )";

    /** The prefix of a string: a character set, or a letter as in {@code X'1F'}. */
    private static final Pattern STRING_PREFIX =
            Pattern.compile("(?i)(?:[benx](?<![\\w$].)|u&|_(?<![\\w$].)\\w++ ?)\\?");

    /** The scanner splits a number at its point and at its exponent's sign. */
    private static final Pattern NUMBER =
            Pattern.compile("(?:\\d|[$.](?=\\d))(?<![\\w$\\P{ASCII}].)[\\w.]*+(?:(?<=[eE])[-+]\\d++)?");

    private static final Set<String> KEYWORD_LITERALS = Set.of("true", "false", "null");
    private static final Set<String> KEYWORDS_BEFORE_NON_LITERAL = Set.of("is", "not", "set", "default");
    private static final Pattern SIGNED_VALUE = Pattern.compile("(?=[-+]\\?)" + VALUE_START + "..");

    /** A parameter as pgjdbc writes it into a statement, such as {@code ('5'::int4)}. */
    private static final Pattern DRIVER_PARAMETER =
            Pattern.compile("(?=\\(\\?)" + VALUE_START + "..(?:::[\\w ]++)?\\)");

    /** A parenthesized list with at most two more levels inside. Truncation may have cut off its end. */
    private static final String ROW = formatGroupPattern(formatGroupPattern(formatGroupPattern("(?!)")));

    private static final Pattern LIST = Pattern.compile(
            "(?i)(?=[iva])\\b(?:(in) ?%1$s|(values?) ?%1$s(?: ?, ?%1$s)*+(?:,$)?|array ?\\[[^\\[\\]]*+(?:]|$))"
                    .formatted(ROW));

    private static final Pattern ESCAPED_QUOTE = Pattern.compile("\\\\['\"]");
    private static final Pattern SUBQUERY = Pattern.compile("(?i)\\bselect\\b");

    private LiteralRemover() {}

    private static String formatGroupPattern(String innerGroup) {
        return "\\((?:[^()]++|" + innerGroup + ")*+(?:\\)|$)";
    }

    /** @param truncated whether the server has cut off the end of {@code sql} */
    public static String removeLiterals(String sql, DatabaseEngine engine, boolean truncated) {
        List<SqlToken> tokens = new ArrayList<>();
        boolean complete = !truncated;
        try {
            SqlScanner.scanTokens(sql, engine, tokens::add);
        } catch (SqlSyntaxException unclosed) {
            complete = false;
        }
        int ambiguousIndex = findAmbiguousString(tokens);
        if (ambiguousIndex >= 0
                && (!complete || mayBeInsideString(tokens.subList(ambiguousIndex + 1, tokens.size())))) {
            tokens.subList(ambiguousIndex + 1, tokens.size()).clear();
            complete = false;
        }
        String text = STRING_PREFIX.matcher(joinTokens(tokens)).replaceAll(PLACEHOLDER);
        text = SIGNED_VALUE.matcher(text).replaceAll(PLACEHOLDER);
        text = DRIVER_PARAMETER.matcher(collapseLists(text)).replaceAll(PLACEHOLDER);
        return complete ? text : (text + " " + TRUNCATION_MARK).strip();
    }

    /**
     * Returns the index of the first string with a backslash before a quote, or -1. A session's settings decide whether that
     * is an escape. If they differ from the default, the scanner takes the content of later strings for code.
     */
    private static int findAmbiguousString(List<SqlToken> tokens) {
        return IntStream.range(0, tokens.size())
                .filter(index -> tokens.get(index).kind() == Kind.STRING
                        && ESCAPED_QUOTE.matcher(tokens.get(index).text()).find())
                .findFirst()
                .orElse(-1);
    }

    /** Returns whether a misread string could have ended in {@code tokens} without leaving a quote unclosed. */
    private static boolean mayBeInsideString(List<SqlToken> tokens) {
        return tokens.stream().anyMatch(token -> token.matchesText("\\") || token.kind() == Kind.LINE_COMMENT);
    }

    private static String joinTokens(List<SqlToken> tokens) {
        StringBuilder text = new StringBuilder();
        String previous = "";
        boolean needsSpace = false;
        for (SqlToken token : tokens) {
            if (!token.isSignificant()) {
                needsSpace = !text.isEmpty();
                continue;
            }
            text.append(needsSpace ? " " : "").append(formatToken(token, previous));
            needsSpace = false;
            previous = token.text();
        }
        return StringUtils.stripEnd(NUMBER.matcher(text).replaceAll(PLACEHOLDER), "; ");
    }

    private static String formatToken(SqlToken token, String previous) {
        return switch (token.kind()) {
            case STRING, DOLLAR_STRING, CLIENT_COMMAND, DELIMITER_COMMAND -> PLACEHOLDER;
            case COPY_DATA -> ";";
            case WORD ->
                KEYWORD_LITERALS.contains(token.toLowerCase())
                                && !KEYWORDS_BEFORE_NON_LITERAL.contains(previous.toLowerCase(Locale.ROOT))
                        ? PLACEHOLDER
                        : token.text();
            default -> token.text();
        };
    }

    private static String collapseLists(String text) {
        return LIST.matcher(text).replaceAll(list -> {
            String keyword = requireNonNullElse(list.group(1), requireNonNullElse(list.group(2), "ARRAY"));
            String elements = list.group().substring(keyword.length());
            if (SUBQUERY.matcher(elements).find()) {
                return Matcher.quoteReplacement(keyword + collapseLists(elements));
            }
            if (!elements.contains(PLACEHOLDER)) {
                return Matcher.quoteReplacement(list.group());
            }
            return keyword + (keyword.equals("ARRAY") ? "[...]" : " (...)");
        });
    }
}
