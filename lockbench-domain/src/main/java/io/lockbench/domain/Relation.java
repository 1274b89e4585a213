package io.lockbench.domain;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The comparison operators of expectations and conditions. */
public enum Relation {
    EQUAL("=="),
    NOT_EQUAL("!="),
    LESS_OR_EQUAL("<="),
    GREATER_OR_EQUAL(">="),
    LESS("<"),
    GREATER(">");

    private static final Pattern OPERATOR = Pattern.compile("(==|!=|<=|>=|<|>)(?!\\z)");

    /** A parsed comparison: the operator and its two operands. */
    public record Operands(String left, Relation relation, String right) {}

    private final String symbol;

    Relation(String symbol) {
        this.symbol = symbol;
    }

    /** Splits {@code text} at its operator. The error message for invalid text includes {@code example}. */
    public static Operands parse(String text, String example) {
        String stripped = text.strip();
        Matcher operator = OPERATOR.matcher(stripped);
        if (stripped.isEmpty() || !operator.find(1)) {
            throw new InvalidInputException("'%s' is not a comparison such as %s".formatted(text, example));
        }
        Relation relation = Arrays.stream(values())
                .filter(candidate -> candidate.symbol.equals(operator.group()))
                .findFirst()
                .orElseThrow();
        return new Operands(
                stripped.substring(0, operator.start()).strip(),
                relation,
                stripped.substring(operator.end()).strip());
    }

    public boolean isOrdering() {
        return this != EQUAL && this != NOT_EQUAL;
    }

    /** Evaluates {@code difference}: the left operand minus the right, or NaN if they are unequal and unordered. */
    public boolean isSatisfiedBy(double difference) {
        return switch (this) {
            case EQUAL -> difference == 0;
            case NOT_EQUAL -> difference != 0;
            case LESS_OR_EQUAL -> difference <= 0;
            case GREATER_OR_EQUAL -> difference >= 0;
            case LESS -> difference < 0;
            case GREATER -> difference > 0;
        };
    }
}
