package io.lockbench.domain.workload.sql;

import static java.util.stream.Collectors.joining;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.sql.SqlToken.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** One statement of a user's SQL, without its delimiter. */
public final class SqlStatement {
    private static final int MAX_EXCERPT_LENGTH = 80;

    private final List<SqlToken> tokens;
    private final List<SqlToken> significantTokens;

    /** The 1-based line of the first token in its script. */
    private final int startLineNumber;

    SqlStatement(List<SqlToken> tokens) {
        this(tokens, 1);
    }

    private SqlStatement(List<SqlToken> tokens, int startLineNumber) {
        this.startLineNumber = startLineNumber;
        this.tokens = List.copyOf(tokens);
        this.significantTokens = tokens.stream().filter(SqlToken::isSignificant).toList();
    }

    /** Throws {@link InvalidInputException} unless {@code sql} is exactly one statement. */
    static SqlStatement parseSingle(String sql, DatabaseEngine engine) {
        List<SqlStatement> statements = splitScript(sql, engine);
        if (statements.size() != 1) {
            throw new InvalidInputException(
                    "expected one SQL statement, but found %s in \"%s\". Write one statement per item"
                            .formatted(statements.size(), abbreviateText(sql)));
        }
        return statements.getFirst();
    }

    /** Splits {@code script} at delimiters, as the engine's command-line client does. */
    public static List<SqlStatement> splitScript(String script, DatabaseEngine engine) {
        List<SqlStatement> statements = new ArrayList<>();
        List<SqlToken> pending = new ArrayList<>();
        SqlGrammar grammar = SqlGrammar.of(engine);
        boolean inStoredProgram = false;
        int lineNumber = 1;
        for (SqlToken token : SqlScanner.scanTokens(script, engine)) {
            if (token.kind() == Kind.DELIMITER && token.matchesText(SqlScanner.DEFAULT_DELIMITER) && !inStoredProgram) {
                inStoredProgram = grammar.includesRestOfScript(new SqlStatement(pending));
            }
            boolean isSeparator =
                    token.kind() == Kind.DELIMITER_COMMAND || (token.kind() == Kind.DELIMITER && !inStoredProgram);
            if (!isSeparator) {
                pending.add(token);
            }
            if (isSeparator || (token.endsStatement() && !inStoredProgram)) {
                statements.add(new SqlStatement(pending, lineNumber));
                lineNumber += countLineBreaks(pending.stream());
                pending.clear();
                inStoredProgram = false;
            }
        }
        statements.add(new SqlStatement(pending, lineNumber));
        statements.removeIf(statement -> statement.significantTokens.isEmpty());
        return statements;
    }

    private static int countLineBreaks(Stream<SqlToken> tokens) {
        return tokens.mapToInt(token -> StringUtils.countMatches(token.text(), '\n'))
                .sum();
    }

    /** Returns the 1-based line of the first keyword in its script. */
    int getLineNumber() {
        return startLineNumber + countLineBreaks(tokens.stream().takeWhile(token -> !token.isSignificant()));
    }

    /** Returns the text without comments, for a statement that has no parameters. */
    public String formatSql() {
        return tokens.stream().map(SqlStatement::formatToken).collect(joining()).strip();
    }

    /** Returns the text before, between and after the parameters, without comments, as JDBC requires it. */
    List<String> formatFragments() {
        List<String> fragments = new ArrayList<>();
        StringBuilder fragment = new StringBuilder();
        for (SqlToken token : tokens) {
            if (token.kind() == Kind.PARAMETER) {
                fragments.add(fragment.toString());
                fragment.setLength(0);
            } else if (token.matchesText("?")) {
                // JDBC's escape for the operator. The space separates it from a preceding placeholder.
                fragment.append(fragment.isEmpty() ? " ??" : "??");
            } else {
                fragment.append(formatToken(token));
            }
        }
        fragments.add(fragment.toString().stripTrailing());
        fragments.set(0, fragments.getFirst().stripLeading());
        return List.copyOf(fragments);
    }

    /** Returns the rows of {@code COPY … FROM stdin}, each with its line break. */
    public Optional<String> findCopyData() {
        SqlToken last = significantTokens.getLast();
        if (last.kind() != Kind.COPY_DATA || !last.text().contains("\n")) {
            return Optional.empty();
        }
        String lines = last.text().endsWith("\n\\.")
                ? last.text().substring(0, last.text().length() - 2)
                : last.text();
        return Optional.of(lines.substring(lines.indexOf('\n') + 1));
    }

    /** Returns one name for each placeholder, in order. */
    List<String> getParameterNames() {
        return tokens.stream()
                .filter(token -> token.kind() == Kind.PARAMETER)
                .map(token -> token.text().substring(1))
                .toList();
    }

    /** Returns the start of the statement, for a message. */
    public String formatExcerpt() {
        return abbreviateText(formatSql());
    }

    List<SqlToken> getTokens() {
        return tokens;
    }

    List<SqlToken> getSignificantTokens() {
        return significantTokens;
    }

    boolean startsWith(String... keywords) {
        return keywords.length <= significantTokens.size()
                && IntStream.range(0, keywords.length)
                        .allMatch(index -> significantTokens.get(index).matchesText(keywords[index]));
    }

    /** Returns the significant token at {@code index} in lower case, or an empty string if there is none. */
    String getWord(int index) {
        return index < 0 || index >= significantTokens.size()
                ? ""
                : significantTokens.get(index).toLowerCase();
    }

    boolean containsToken(String text) {
        return countTokens(text) > 0;
    }

    long countTokens(String text) {
        return significantTokens.stream()
                .filter(token -> token.matchesText(text))
                .count();
    }

    private static String formatToken(SqlToken token) {
        return switch (token.kind()) {
            case LINE_COMMENT, BLOCK_COMMENT, COPY_DATA -> " ";
            case WHITESPACE -> token.text().contains("\n") ? "\n" : " ";
            default -> token.text();
        };
    }

    public static String abbreviateText(String text) {
        String line = text.strip().replaceAll("\\s+", " ");
        return line.length() <= MAX_EXCERPT_LENGTH ? line : line.substring(0, MAX_EXCERPT_LENGTH) + "…";
    }
}
