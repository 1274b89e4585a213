package io.lockbench.domain.workload.sql;

import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.sql.SqlToken.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Splits text into tokens, in linear time. All parsing of users' SQL uses it. A subclass has the lexical rules that are
 * specific to one engine.
 */
abstract sealed class SqlScanner permits MySqlScanner, PostgreSqlScanner {
    static final String DEFAULT_DELIMITER = ";";
    private static final String CURLY_QUOTES = "‘’‚“”„";

    final String sql;
    int position;
    private @Nullable SqlToken previousToken;

    SqlScanner(String sql) {
        this.sql = sql;
    }

    /** Throws {@link SqlSyntaxException} for an unclosed quote or comment, and for a curly quote outside a string. */
    static List<SqlToken> scanTokens(String sql, DatabaseEngine engine) {
        List<SqlToken> tokens = new ArrayList<>();
        scanTokens(sql, engine, tokens::add);
        return tokens;
    }

    /** Passes each token to {@code consumer}, which also gets those before a {@link SqlSyntaxException}. */
    static void scanTokens(String sql, DatabaseEngine engine, Consumer<SqlToken> consumer) {
        SqlScanner scanner = SqlGrammar.of(engine).createScanner(sql);
        while (scanner.position < sql.length()) {
            int start = scanner.position;
            scanner.skipWhile(SqlScanner::isSpace);
            Kind kind = scanner.position > start ? Kind.WHITESPACE : scanner.scanToken(sql.charAt(start));
            SqlToken token = new SqlToken(kind, sql.substring(start, scanner.position));
            consumer.accept(token);
            if (token.isSignificant()) {
                scanner.updateState(token);
                scanner.previousToken = token.endsStatement() ? null : token;
            }
        }
    }

    /** Advances past the token that starts with {@code first}, which is not whitespace. */
    abstract Kind scanToken(char first);

    /** Is called after each significant token, while {@link #followsToken} still refers to the one before it. */
    void updateState(SqlToken token) {}

    final boolean isAtStatementStart() {
        return previousToken == null;
    }

    /** Returns whether the statement's previous significant token is {@code text}. */
    final boolean followsToken(String text) {
        return previousToken != null && previousToken.matchesText(text);
    }

    /** Scans a parameter, a word or a one-character symbol. */
    final Kind scanCode(char first) {
        if (CURLY_QUOTES.indexOf(first) >= 0) {
            throw new SqlSyntaxException(
                    "the SQL has the curly quote %s at \"%s\". Replace it with a straight quote: ' or \""
                            .formatted(first, formatExcerpt(position)),
                    getLineNumber(sql, position));
        }
        boolean isParameter = first == ':' && (Character.isLetter(peekChar(1)) || peekChar(1) == '_');
        position++;
        if (!isParameter && !isWordChar(first)) {
            return Kind.SYMBOL;
        }
        skipWord();
        if (isParameter && peekChar(0) == '.' && isWordChar(peekChar(1))) {
            position++;
            skipWord();
        }
        return isParameter ? Kind.PARAMETER : Kind.WORD;
    }

    void skipWord() {
        skipWhile(SqlScanner::isWordChar);
    }

    final void skipLine() {
        skipWhile(next -> next != '\n' && next != '\r');
    }

    final void skipQuotedText(char quote, boolean hasBackslashEscapes) {
        int start = position++;
        while (position < sql.length()) {
            char next = sql.charAt(position++);
            boolean isEscape = next == quote ? peekChar(0) == quote : next == '\\' && hasBackslashEscapes;
            if (isEscape) {
                position++;
            } else if (next == quote) {
                return;
            }
        }
        throw createUnclosedQuoteError(String.valueOf(quote), start);
    }

    final SqlSyntaxException createUnclosedQuoteError(String quote, int start) {
        return new SqlSyntaxException(
                "the SQL has no closing %s for the quote at \"%s\"".formatted(quote, formatExcerpt(start)),
                getLineNumber(sql, start));
    }

    final SqlSyntaxException createUnclosedCommentError(int start) {
        return new SqlSyntaxException(
                "the SQL comment at \"%s\" has no closing */".formatted(formatExcerpt(start)),
                getLineNumber(sql, start));
    }

    final boolean skipText(String expected) {
        boolean found = sql.startsWith(expected, position);
        position += found ? expected.length() : 0;
        return found;
    }

    /** Advances past a match of {@code pattern} at the current position, if there is one. */
    final Optional<MatchResult> skipPattern(Pattern pattern) {
        Matcher matcher = pattern.matcher(sql).region(position, sql.length());
        if (!matcher.lookingAt()) {
            return Optional.empty();
        }
        position = matcher.end();
        return Optional.of(matcher);
    }

    final void skipWhile(IntPredicate condition) {
        while (position < sql.length() && condition.test(sql.charAt(position))) {
            position++;
        }
    }

    /** Returns the character at {@code position + offset}, or a space outside the text. */
    final char peekChar(int offset) {
        int index = position + offset;
        return index >= 0 && index < sql.length() ? sql.charAt(index) : ' ';
    }

    /** Returns the 1-based line of the character at {@code index}. */
    static int getLineNumber(String text, int index) {
        return 1 + StringUtils.countMatches(text.substring(0, index), '\n');
    }

    private String formatExcerpt(int start) {
        return SqlStatement.abbreviateText(sql.substring(start));
    }

    /** Includes the no-break and zero-width spaces of text that was copied from a web page. */
    static boolean isSpace(int character) {
        return character <= ' ' || Character.isSpaceChar(character) || character == '\u200B' || character == '\uFEFF';
    }

    static boolean isWordChar(int character) {
        return character < 0x80
                ? Character.isLetterOrDigit(character) || character == '_' || character == '$'
                : !isSpace(character) && CURLY_QUOTES.indexOf(character) < 0;
    }
}
