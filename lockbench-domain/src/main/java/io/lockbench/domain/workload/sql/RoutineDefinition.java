package io.lockbench.domain.workload.sql;

import static java.util.stream.Collectors.joining;

import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;

/**
 * A function or procedure that a setup creates.
 *
 * @param name in lower case, without a schema or quotes
 * @param isVolatileFunction whether it is a function that is not declared IMMUTABLE or STABLE, so that it may write
 * @param code the text after the name
 */
record RoutineDefinition(String name, boolean isVolatileFunction, RoutineCode code) {
    private static final Pattern HEADER = Pattern.compile("\\bcreate (?:or replace )?(?:definer (?:\\S+ ){1,12}?)?"
            + "(function|procedure) (?:if not exists )?(?:\\S+ \\. )?(\\S+) \\(");

    static List<RoutineDefinition> parseSetup(List<SetupItem> setup, DatabaseEngine engine) {
        return setup.stream()
                // Avoids parsing a large data file.
                .filter(item -> Strings.CI.containsAny(item.getText(), "function", "procedure"))
                .flatMap(item -> item.parseStatements(engine).stream())
                .map(SetupStatement::statement)
                .filter(statement -> statement.startsWith("create"))
                .flatMap(RoutineDefinition::parseStatement)
                .toList();
    }

    /** Without {@code DELIMITER}, one MySQL statement includes the later definitions of its script. */
    private static Stream<RoutineDefinition> parseStatement(SqlStatement statement) {
        String text = statement.getSignificantTokens().stream()
                .map(RoutineDefinition::normalizeToken)
                .collect(joining(" "));
        List<MatchResult> headers = HEADER.matcher(text).results().toList();
        return IntStream.range(0, headers.size()).mapToObj(index -> {
            MatchResult header = headers.get(index);
            int endIndex = index + 1 < headers.size() ? headers.get(index + 1).start() : text.length();
            return new RoutineDefinition(
                    header.group(2),
                    header.group(1).equals("function") && !isDeclaredReadOnly(statement),
                    new RoutineCode(text.substring(header.end(), endIndex)));
        });
    }

    /** Ignores the parameters and the body, where these keywords are identifiers. */
    private static boolean isDeclaredReadOnly(SqlStatement statement) {
        int depth = 0;
        for (SqlToken token : statement.getSignificantTokens()) {
            if (token.matchesText("(")) {
                depth++;
            } else if (token.matchesText(")")) {
                depth--;
            } else if (token.matchesText("begin") || token.matchesText("return")) {
                return false;
            } else if (depth == 0 && (token.matchesText("immutable") || token.matchesText("stable"))) {
                return true;
            }
        }
        return false;
    }

    static String normalizeToken(SqlToken token) {
        String text = token.toLowerCase();
        return token.kind() == SqlToken.Kind.QUOTED_IDENTIFIER
                ? text.substring(1, text.length() - 1).replace(' ', '_')
                : text;
    }
}
