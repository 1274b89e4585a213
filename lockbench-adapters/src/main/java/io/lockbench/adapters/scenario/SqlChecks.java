package io.lockbench.adapters.scenario;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Names;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.sql.SqlValidator;
import io.lockbench.domain.workload.sql.Step;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Validates a scenario's SQL with {@link SqlValidator}. Adds the file, the line and any YAML-related cause to errors.
 */
final class SqlChecks {
    /** A method of {@link SqlValidator}. */
    private interface Validator {
        void checkSql(String sql, DatabaseEngine engine);
    }

    private final DatabaseEngine engine;

    private SqlChecks(DatabaseEngine engine) {
        this.engine = engine;
    }

    static void checkLayer(SettingsLayer layer) {
        new SqlChecks(WorkloadRules.detectEngine(layer)).checkSettings(layer);
    }

    private void checkSettings(SettingsLayer layer) {
        layer.values().forEach((key, node) -> {
            switch (key) {
                case "sql.setup", "transaction.setup" ->
                    node.asList().forEach(item -> checkShorthand(item, "sql", SqlValidator::checkScript));
                case "sql.probe" -> checkSql(node, SqlValidator::checkProbe);
                case "service.stock.sql" -> checkSql(node, SqlValidator::checkQuery);
                case "service.reset.sql" -> checkSql(node, SqlValidator::checkScript);
                case SettingKeys.RESET_STEPS ->
                    node.asList().forEach(step -> checkField(step, "sql", SqlValidator::checkScript));
                case "transaction.steps", "transaction.finally" -> checkSteps(key, node);
                default -> {}
            }
        });
        for (String key : List.of("sql.checks", "service.checks")) {
            for (Node check : layer.getEntries(key).values()) {
                checkShorthand(check, "query", SqlValidator::checkQuery);
                checkField(check, "assert", SqlValidator::checkQuery);
            }
        }
        layer.getEntries("service.state").values().forEach(state -> checkField(state, "sql", SqlValidator::checkQuery));
        if (WorkloadRules.detectKind(layer) == WorkloadRules.Kind.SQL) {
            layer.getEntries("operations").forEach((name, operation) -> {
                for (String field : List.of("steps", "finally")) {
                    findField(operation, field)
                            .ifPresent(steps -> checkSteps("operations." + name + "." + field, steps));
                }
            });
        }
    }

    /** Checks a record that is given as the text of {@code field}, or as a map. */
    private void checkShorthand(Node node, String field, Validator validator) {
        checkSql(findField(node, field).orElse(node), validator);
    }

    private void checkField(Node node, String field, Validator validator) {
        findField(node, field).ifPresent(value -> checkSql(value, validator));
    }

    private static Optional<Node> findField(Node node, String field) {
        return node instanceof Node.Mapping map
                ? Names.findName(field, map.entries().keySet()).map(map.entries()::get)
                : Optional.empty();
    }

    private void checkSteps(String key, Node steps) {
        steps.asList().forEach(step -> checkStep(key, step));
    }

    private void checkStep(String key, Node step) {
        Map<String, Node> fields = step instanceof Node.Mapping map ? map.entries() : Map.of("run", step);
        fields.forEach((name, value) -> {
            if (name.strip().contains(" ")) {
                throw step.createError(
                        key
                                + " has a statement that contains ': ', which YAML parses as a key and a value. Put quotes around the statement, or start it with |");
            }
            switch (Names.findName(name, List.of("run", "when")).orElse("")) {
                case "run" -> {
                    if (findKeyword(value).isEmpty()) {
                        checkSql(value, SqlValidator::checkStep);
                    }
                }
                case "when" -> checkText(value, SqlChecks::checkCondition);
                default -> {}
            }
        });
    }

    private static void checkCondition(String condition) {
        try {
            SqlValidator.checkCondition(condition);
        } catch (InvalidInputException e) {
            throw new InvalidInputException(
                    Typography.appendConfusableAdvice(String.valueOf(e.getMessage()), condition));
        }
    }

    /** Returns whether {@code step}, in its short or its {@code run} form, is the keyword {@code hold}. */
    static boolean isHold(Node step) {
        return findKeyword(findField(step, "run").orElse(step)).equals(Optional.of(Step.Keyword.HOLD));
    }

    private static Optional<Step.Keyword> findKeyword(Node node) {
        return node instanceof Node.Scalar scalar && scalar.value() != null
                ? Step.Keyword.findKeyword(scalar.value())
                : Optional.empty();
    }

    private void checkSql(Node node, Validator validator) {
        checkText(node, sql -> {
            if (node instanceof Node.Scalar scalar
                    && !scalar.syntax().foldedLines().isEmpty()) {
                SqlValidator.checkFoldedComments(sql, scalar.syntax().foldedLines(), engine);
            }
            validator.checkSql(sql, engine);
        });
    }

    /** Skips a node that is not a scalar; {@link Binder} validates it. */
    private static void checkText(Node node, Consumer<String> validator) {
        if (node instanceof Node.Scalar scalar && scalar.value() != null) {
            try {
                validator.accept(scalar.value().strip());
            } catch (InvalidInputException e) {
                throw Node.createError(
                        scalar.origin(), e.getMessage() + getQuotingAdvice(scalar.value(), scalar.syntax()));
            }
        }
    }

    private static String getQuotingAdvice(String value, ScalarSyntax syntax) {
        if (!syntax.comment().isEmpty() && value.chars().anyMatch(character -> "'\"`".indexOf(character) >= 0)) {
            return ". YAML ends the value at ' #'; if the # is part of it, put quotes around the whole value";
        }
        boolean mayBeFragment = switch (syntax.separator()) {
            case NOT_IN_FLOW_LIST -> false;
            case OPENING_BRACKET -> value.contains("(") || value.contains("'") || value.contains("\"");
            case COMMA, COMMA_AND_SPACE -> true;
        };
        return syntax.plain() && mayBeFragment
                ? ". Inside [brackets] a comma ends an item, so put quotes around a statement that contains one"
                : "";
    }
}
