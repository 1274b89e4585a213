package io.lockbench.domain.workload.sql;

import static java.util.stream.Collectors.joining;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.List;
import java.util.Locale;

/**
 * Validates a scenario's SQL without a server. Each method throws {@link InvalidInputException}, to which the caller
 * adds the file and line.
 */
public final class SqlValidator {

    private SqlValidator() {}

    /** Checks one statement of an operation. */
    public static void checkStep(String sql, DatabaseEngine engine) {
        SqlGrammar.of(engine).checkStep(parseQuery(sql, engine));
    }

    /** {@code invalidForms} lists the engine's statements that a step cannot be. */
    static InvalidInputException createControlError(String invalidForms, SqlStatement statement) {
        return new InvalidInputException(
                "a step cannot be %s, or COMMIT or ROLLBACK with other text, but is \"%s\". LockBench begins each transaction, in the run's own schema. Use the steps commit and rollback, transaction.isolation, or autocommit: true"
                        .formatted(invalidForms, statement.formatExcerpt()));
    }

    public static void checkProbe(String sql, DatabaseEngine engine) {
        List<String> names = parseQuery(sql, engine).getParameterNames();
        if (!names.isEmpty()) {
            throw new InvalidInputException("sql.probe has no parameters, but uses :" + names.getFirst());
        }
    }

    /** Checks a user's check, or a query for a service's stock or state. */
    public static void checkQuery(String sql, DatabaseEngine engine) {
        parseQuery(sql, engine);
    }

    /** Checks one setup script, which may contain any number of statements. */
    public static void checkScript(String sql, DatabaseEngine engine) {
        SqlStatement.splitScript(sql, engine).forEach(statement -> checkComplete(statement, engine));
    }

    public static void checkCondition(String text) {
        Condition.parse(text);
    }

    /**
     * Rejects a line comment that spans several source lines, which happens when YAML folds lines.
     *
     * @param sourceLines the lines of the file that {@code sql} was folded from
     */
    public static void checkFoldedComments(String sql, List<String> sourceLines, DatabaseEngine engine) {
        // Quotes, escapes and spacing differ between the file and the value.
        String source = sourceLines.stream().map(SqlValidator::removeQuoting).collect(joining("\n"));
        int position = 0;
        for (SqlToken token : SqlScanner.scanTokens(sql, engine)) {
            if (token.kind() == SqlToken.Kind.LINE_COMMENT) {
                position = source.indexOf(removeQuoting(token.text()), position);
            }
            if (position < 0) {
                throw new InvalidInputException(
                        "YAML joins these lines into one, so the SQL comment \"%s\" includes the lines after it. Start the value with | to keep the line breaks, or remove the comment"
                                .formatted(SqlStatement.abbreviateText(token.text())));
            }
        }
    }

    private static SqlStatement parseQuery(String sql, DatabaseEngine engine) {
        SqlStatement statement = SqlStatement.parseSingle(sql, engine);
        checkAccountUnchanged(statement, engine);
        checkComplete(statement, engine);
        SqlGrammar.of(engine).findPlaceholder(statement).ifPresent(placeholder -> {
            throw new InvalidInputException("\"%s\" has a %s placeholder. Use a named parameter, such as :product"
                    .formatted(statement.formatExcerpt(), placeholder));
        });
        if (statement.startsWith("copy")) {
            throw new InvalidInputException(
                    "\"%s\" is a COPY, which works only in a setup script".formatted(statement.formatExcerpt()));
        }
        return statement;
    }

    /** The message has only the first keywords, because the rest of {@code statement} may contain a password. */
    static void checkAccountUnchanged(SqlStatement statement, DatabaseEngine engine) {
        if (SqlGrammar.of(engine).altersAccount(statement)) {
            throw new InvalidInputException(
                    "\"%s …\" changes a database account, and the change could remain after the run. Remove the statement. To change a session setting, use SET in a step"
                            .formatted((statement.getWord(0) + " " + statement.getWord(1)).toUpperCase(Locale.ROOT)));
        }
    }

    static void checkComplete(SqlStatement statement, DatabaseEngine engine) {
        if (statement.getSignificantTokens().getFirst().kind() == SqlToken.Kind.CLIENT_COMMAND) {
            throw new InvalidInputException(
                    "\"%s\" is a psql command, not an SQL statement. Remove it".formatted(statement.formatExcerpt()));
        }
        String firstWord = statement.getSignificantTokens().getFirst().text();
        if (!SqlGrammar.of(engine).isFirstKeyword(statement.getWord(0))) {
            throw new InvalidInputException("\"%s\" is not an SQL statement: none starts with %s"
                    .formatted(statement.formatExcerpt(), SqlStatement.abbreviateText(firstWord)));
        }
        if (statement.startsWith("copy")
                && statement.containsToken("stdin")
                && statement.findCopyData().isEmpty()) {
            throw new InvalidInputException(
                    "\"%s\" has no rows. End it with a semicolon, and start the rows on the next line"
                            .formatted(statement.formatExcerpt()));
        }
        if (statement.countTokens("(") != statement.countTokens(")")) {
            throw new InvalidInputException("\"%s\" has unbalanced parentheses".formatted(statement.formatExcerpt()));
        }
    }

    private static String removeQuoting(String text) {
        return text.replaceAll("['\"\\\\\\s]+", "");
    }
}
