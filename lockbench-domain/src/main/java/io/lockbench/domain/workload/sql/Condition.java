package io.lockbench.domain.workload.sql;

import static java.util.stream.Collectors.joining;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Relation;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The comparison in a {@code when} step. */
record Condition(Operand left, Relation relation, Operand right) {
    private static final Pattern NAME = Pattern.compile(":?[\\p{L}_][\\p{L}\\d_$]*+(\\.[\\p{L}\\d_$]++)?");
    private static final Pattern NUMBER = Pattern.compile("-?\\d[\\d_]{0,80}(\\.\\d{1,30})?");
    private static final Pattern MASKED_STRING = Pattern.compile("'x*+'");
    private static final Literal NULL = new Literal(null);

    sealed interface Operand {}

    record Variable(String name) implements Operand {}

    record Literal(@Nullable Object value) implements Operand {}

    static Condition parse(String text) {
        String condition = text.strip();
        // String literals are masked, so that they can contain an operator. They have one syntax on every engine.
        String masked = SqlScanner.scanTokens(condition, DatabaseEngine.MYSQL).stream()
                .map(token -> token.text().startsWith("'")
                        ? "'" + "x".repeat(token.text().length() - 2) + "'"
                        : token.text())
                .collect(joining());
        Relation.Operands operands = Relation.parse(masked, "rows == 0");
        Operand left = parseOperand(condition.substring(0, operands.left().length()), operands.left());
        Operand right = parseOperand(
                condition.substring(condition.length() - operands.right().length()), operands.right());
        if (operands.relation().isOrdering() && (left.equals(NULL) || right.equals(NULL))) {
            throw new InvalidInputException(
                    "when can test for NULL only with == or !=, but is \"%s\"".formatted(condition));
        }
        return new Condition(left, operands.relation(), right);
    }

    private static Operand parseOperand(String text, String masked) {
        if (MASKED_STRING.matcher(masked).matches()) {
            return new Literal(text.substring(1, text.length() - 1).replaceAll("'(')|\\\\(['\"\\\\])", "$1$2"));
        }
        if (NUMBER.matcher(text).matches()) {
            return new Literal(new BigDecimal(text.replace("_", "")));
        }
        if (!NAME.matcher(text).matches()) {
            throw new InvalidInputException(
                    "when compares names, numbers, 'text' and NULL, but has %s. Compute that in a SELECT"
                            .formatted(SqlStatement.abbreviateText(text)));
        }
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "null" -> NULL;
            case "true" -> new Literal(1);
            case "false" -> new Literal(0);
            default -> new Variable(text.replace(":", ""));
        };
    }

    /** {@code == NULL} tests for NULL. Otherwise, if either side is NULL, only {@code !=} is true. */
    boolean isMet(Variables variables) {
        Object leftValue = getValue(left, variables);
        Object rightValue = getValue(right, variables);
        if (leftValue != null && rightValue != null) {
            if (relation.isOrdering()) {
                SqlValues.checkOrdered(leftValue, rightValue);
            }
            return relation.isSatisfiedBy(SqlValues.compareValues(leftValue, rightValue));
        }
        boolean testsForNull = left.equals(NULL) || right.equals(NULL);
        return relation.isSatisfiedBy(testsForNull && leftValue == null && rightValue == null ? 0 : Double.NaN);
    }

    List<String> listVariableNames() {
        return Stream.of(left, right)
                .filter(Variable.class::isInstance)
                .map(operand -> ((Variable) operand).name())
                .toList();
    }

    /** Returns the value of each variable, such as "stock was 3". */
    String formatValues(Variables variables) {
        return listVariableNames().stream()
                .map(name -> name + " was " + variables.getValue(name))
                .collect(joining(" and "));
    }

    private static @Nullable Object getValue(Operand operand, Variables variables) {
        return switch (operand) {
            case Variable variable -> variables.getValue(variable.name());
            case Literal literal -> literal.value();
        };
    }
}
