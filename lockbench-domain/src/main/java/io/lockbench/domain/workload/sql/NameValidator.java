package io.lockbench.domain.workload.sql;

import static java.util.Objects.requireNonNull;

import io.lockbench.domain.Formats;
import io.lockbench.domain.workload.mix.Feed;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** Finds the names in an operation that can have no value. A name that a query might select is left to the run. */
final class NameValidator {
    private static final List<String> KEYWORDS_WITHOUT_RESULT =
            List.of("insert", "update", "delete", "replace", "do", "set", "savepoint", "lock", "unlock");

    private final Set<String> knownNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> possibleColumns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final DatabaseEngine engine;
    private boolean allowsAnyColumn;

    private NameValidator(List<String> parameterNames, DatabaseEngine engine) {
        this.engine = engine;
        knownNames.addAll(Variables.ORDER_NAMES);
        knownNames.addAll(parameterNames);
    }

    /** Throws {@link InvalidInputException} with the step's file and line. */
    static void checkNames(SqlOperation operation, List<String> parameterNames, DatabaseEngine engine) {
        NameValidator validator = new NameValidator(parameterNames, engine);
        operation.steps().forEach(validator::checkStep);
        operation.finallySteps().forEach(validator::checkStep);
    }

    private void checkStep(Step step) {
        if (step.when() != null) {
            Condition.parse(step.when()).listVariableNames().forEach(name -> checkName(name, step));
        } else if (step.findKeyword().isEmpty()) {
            SqlStatement statement = SqlStatement.parseSingle(requireNonNull(step.run()), engine);
            statement.getParameterNames().forEach(name -> checkName(name, step));
            knownNames.add(Variables.ROW_COUNT);
            addPossibleColumns(statement);
        }
    }

    private void checkName(String name, Step step) {
        // A name with a dot is a column of a feed.
        if (!knownNames.contains(name) && !possibleColumns.contains(name) && (!allowsAnyColumn || name.contains("."))) {
            throw step.origin()
                    .createError("unknown value: no earlier step read '%s', and it is none of %s%s"
                            .formatted(
                                    name,
                                    Formats.formatList(Feed.maskColumnNames(knownNames)),
                                    Feed.explainMissingColumn(name, knownNames)
                                            .map(". "::concat)
                                            .orElse("")));
        }
    }

    private void addPossibleColumns(SqlStatement statement) {
        if (KEYWORDS_WITHOUT_RESULT.stream().anyMatch(statement::startsWith) && !statement.containsToken("returning")) {
            return;
        }
        List<SqlToken> tokens = statement.getSignificantTokens();
        allowsAnyColumn |= !statement.startsWith("select")
                || IntStream.range(1, tokens.size())
                        .anyMatch(index -> statement.getWord(index).equals("*")
                                && (statement.getWord(index - 1).equals(".")
                                        || List.of("from", ",").contains(statement.getWord(index + 1))));
        tokens.forEach(token -> possibleColumns.add(StringUtils.strip(token.text(), "`'\"")));
    }
}
