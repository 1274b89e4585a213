package io.lockbench.adapters.jdbc.postgresql;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.postgresql.core.Parser;
import org.postgresql.util.ServerErrorMessage;

/**
 * An error that another type of an operand may avoid.
 *
 * @param position the 1-based position in the statement, or 0 if the server gives none
 * @param comparison the left operand, the operator and the right operand if both operands are names, and otherwise empty
 */
record TypeError(String message, int position, List<String> comparison) {

    /** An undefined or ambiguous function or operator, a mismatched or indeterminate type, or a literal of another type. */
    private static final Pattern SQL_STATE = Pattern.compile("42(?:883|725|804|846|P08|P18)|22(?:P02|003|007)");

    private static final String NAME = "([\\p{L}\"$][\\p{L}\\w.\"$]*+)";
    private static final Pattern LEFT_OPERAND = Pattern.compile("(?:\\w\\s|[(,])\\s*+" + NAME + "\\s*+$");
    private static final Pattern OPERATOR_AND_RIGHT_OPERAND =
            Pattern.compile("([<>!=]++)\\s*+" + NAME + "\\s*+(?:[\\w),]|$)");
    private static final Pattern ORDERING_OPERATOR = Pattern.compile("\\w [<>]=? \\w");

    /** Returns the type error that {@code error} is, which the server raised for {@code jdbcSql}. */
    static Optional<TypeError> findIn(SQLException error, String jdbcSql, List<String> parameterNames)
            throws SQLException {
        ServerErrorMessage serverError =
                PostgreSqlDialect.findServerError(error).orElse(null);
        if (serverError == null || !SQL_STATE.matcher(error.getSQLState()).matches()) {
            return Optional.empty();
        }
        return Optional.of(new TypeError(
                new PostgreSqlDialect().describeError(error).toMessage(),
                serverError.getPosition(),
                parseComparison(jdbcSql, parameterNames, serverError.getPosition())));
    }

    private static List<String> parseComparison(String jdbcSql, List<String> parameterNames, int position)
            throws SQLException {
        // The position refers to the text that the driver sent, which has $1 in place of the first placeholder.
        String sql =
                Parser.parseJdbcSql(jdbcSql, true, true, false, false, false).getFirst().nativeSql;
        int index = sql.offsetByCodePoints(0, Math.clamp(position - 1, 0, sql.codePointCount(0, sql.length())));
        Matcher left = LEFT_OPERAND.matcher(sql).region(0, index);
        Matcher right = OPERATOR_AND_RIGHT_OPERAND.matcher(sql).region(index, sql.length());
        if (!left.find() || !right.lookingAt()) {
            return List.of();
        }
        return Stream.of(left.group(1), right.group(1), right.group(2))
                .map(text -> text.matches("\\$\\d+")
                        ? ":" + parameterNames.get(Integer.parseInt(text.substring(1)) - 1)
                        : text)
                .toList();
    }

    String getKey() {
        return position + " " + message;
    }

    /** Returns whether the operator is {@code <}, {@code >} or BETWEEN, which order numbers and text differently. */
    boolean isOrdering() {
        return ORDERING_OPERATOR.matcher(message).find();
    }

    boolean hasOperand(String name) {
        return comparison.stream()
                .anyMatch(operand -> operand.replaceAll(".*\\.|\"", "").equalsIgnoreCase(name));
    }

    String formatWithAdvice() {
        String orderedType = message.contains("timestamp") ? "timestamptz" : "numeric";
        String type = isOrdering() ? orderedType : "text";
        if (!comparison.isEmpty()) {
            return "%s. Write %s::%s %s %s::%3$s"
                    .formatted(message, comparison.getFirst(), type, comparison.get(1), comparison.getLast());
        }
        return message.matches("(?s).*(?:\\w [<>=]+ \\w|USING).*")
                ? "%s. Cast both sides of the comparison to one type, as in a::%s = b::%2$s".formatted(message, type)
                : message;
    }
}
