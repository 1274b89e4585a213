package io.lockbench.adapters.jdbc.postgresql;

import io.lockbench.adapters.jdbc.CheckContext;
import io.lockbench.adapters.jdbc.HistoryColumn;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.sql.ParameterizedStatement;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds types for the history's columns and a check's parameters with which the server accepts the check. PostgreSQL
 * does not convert a number to text or text to a UUID implicitly, and a capture has no value before the load.
 *
 * <p>The search is breadth-first from the preferred types. It changes one type at a time, and continues only from a
 * change that gives a new error.
 */
final class CheckTypeResolver {
    private static final int MAX_ATTEMPT_COUNT = 2_000;
    private static final String TEXT = "text";

    /** The type of a parameter that needs no cast. */
    private static final String AS_BOUND = "";

    /**
     * A column, or a parameter with its colon.
     *
     * @param types the types that hold its values, the preferred one first
     * @param isKnownNumber whether it is a number before the load, so that an ordering as text would be a mistake
     */
    private record Operand(String name, List<String> types, boolean isKnownNumber) {}

    /** The types by operand name, and the server's reason to reject them. */
    private record Rejection(Map<String, String> types, TypeError error) {}

    private final CheckContext context;
    private final List<Operand> operands = new ArrayList<>();

    CheckTypeResolver(CheckContext context) {
        this.context = context;
        context.columns().forEach(column -> operands.add(toOperand(column)));
        ParameterizedStatement.parse(context.check().getSql(), DatabaseEngine.POSTGRESQL).parameterNames().stream()
                .distinct()
                .forEach(name ->
                        operands.add(toOperand(":" + name, context.variables().getValue(name))));
    }

    private Operand toOperand(HistoryColumn column) {
        boolean isKnownNumber = column.isNumeric() && !column.isCapture();
        List<String> types = new ArrayList<>();
        if (column.fitsBigint()) {
            types.add("bigint");
        }
        if (column.fitsDecimal()) {
            types.add("numeric");
        }
        if (!(isKnownNumber && isOrdered(column.getName()))) {
            types.add(TEXT);
        }
        if (column.fitsUuid()) {
            types.add("uuid");
        }
        if (column.fitsBoolean()) {
            types.add("boolean");
        }
        return new Operand(column.getName(), types, isKnownNumber);
    }

    /** Returns whether the check may depend on the order of a column's values, in which the text 10 precedes 9. */
    private boolean isOrdered(String columnName) {
        String prefix =
                "\\b(?:min|max|greatest|least|between|order\\s+by)\\b[^)]*?|(?:<|(?<![<-])>)=?\\s*(?:\\w+\\.)?\"?";
        return Pattern.compile("(?i)(?:%s)\\b%s\\b|\\b%2$s\"?\\s*(?:<(?!>)|>|between)"
                        .formatted(prefix, Pattern.quote(columnName)))
                .matcher(context.check().getSql())
                .find();
    }

    private static Operand toOperand(String parameter, @Nullable Object value) {
        return new Operand(
                parameter,
                value == null ? List.of(AS_BOUND, "numeric", TEXT, "timestamptz") : List.of(AS_BOUND, TEXT),
                value instanceof Number);
    }

    /** Throws {@link InvalidInputException} if no types fit, and the server's error if it is not about types. */
    ParameterizedStatement resolveTypes() throws SQLException {
        Map<String, String> preferredTypes = new HashMap<>();
        operands.forEach(
                operand -> preferredTypes.put(operand.name(), operand.types().getFirst()));
        TypeError firstError = findTypeError(preferredTypes);
        if (firstError == null) {
            return createStatement(preferredTypes);
        }
        Rejection reported = new Rejection(preferredTypes, firstError);
        Queue<Rejection> queue = new ArrayDeque<>(List.of(reported));
        Set<String> seenErrors = new HashSet<>(Set.of(firstError.getKey()));
        for (int attemptCount = 0; !queue.isEmpty() && attemptCount < MAX_ATTEMPT_COUNT; ) {
            Rejection current = queue.remove();
            for (Map.Entry<String, String> change : listChanges(current)) {
                Map<String, String> types = new HashMap<>(current.types());
                types.put(change.getKey(), change.getValue());
                attemptCount++;
                TypeError error = findTypeError(types);
                if (error == null) {
                    return createStatement(types);
                }
                if (seenErrors.add(error.getKey())) {
                    Rejection next = new Rejection(types, error);
                    queue.add(next);
                    // The user need not fix a comparison that this change has fixed.
                    if (current.equals(reported)
                            && current.error().hasOperand(change.getKey())
                            && error.position() != current.error().position()) {
                        reported = next;
                    }
                }
            }
        }
        throw new InvalidInputException(reported.error().formatWithAdvice());
    }

    /** Returns each operand's name with each of its other types. */
    private List<Map.Entry<String, String>> listChanges(Rejection rejection) {
        return operands.stream()
                .filter(operand ->
                        !(operand.isKnownNumber() && rejection.error().isOrdering()))
                .flatMap(operand -> operand.types().stream()
                        .filter(type -> !type.equals(rejection.types().get(operand.name())))
                        .map(type -> Map.entry(operand.name(), type)))
                .toList();
    }

    private @Nullable TypeError findTypeError(Map<String, String> types) throws SQLException {
        ParameterizedStatement explain = createStatement(types).withPrefix("EXPLAIN ");
        try {
            context.explainQuery(explain);
            return null;
        } catch (SQLException e) {
            return TypeError.findIn(e, context.formatSql(explain), explain.parameterNames())
                    .orElseThrow(() -> e);
        }
    }

    private ParameterizedStatement createStatement(Map<String, String> types) {
        String sql = context.check().replaceParameters(DatabaseEngine.POSTGRESQL, parameter -> {
            String type = types.getOrDefault(parameter, AS_BOUND);
            return type.equals(AS_BOUND) ? parameter : "CAST(%s AS %s)".formatted(parameter, type);
        });
        return context.createStatement(sql, formatHistoryQuery(types));
    }

    /** Text keeps the default collation: its equality is by bytes, and it conflicts with no column's collation. */
    private String formatHistoryQuery(Map<String, String> types) {
        List<String> expressions = new ArrayList<>();
        for (int index = 0; index < context.columns().size(); index++) {
            String name = context.columns().get(index).getName();
            for (String spelling : listSpellings(name)) {
                // The padding keeps the position of an error independent of the types.
                expressions.add("(element ->> %s)::%-7s AS \"%s\"".formatted(index, types.get(name), spelling));
            }
        }
        return "MATERIALIZED (SELECT %s FROM (SELECT jsonb_array_elements(current_setting('lockbench.history_' || chunk)::jsonb) AS element FROM generate_series(0, %s) AS chunk) AS elements)"
                .formatted(String.join(", ", expressions), context.chunkCount() - 1);
    }

    /** Returns {@code name} as the server folds it if it is unquoted, and also unchanged if the check quotes it. */
    private List<String> listSpellings(String name) {
        String folded = Pattern.compile("[A-Z]")
                .matcher(name)
                .replaceAll(letter -> letter.group().toLowerCase(Locale.ROOT));
        return !folded.equals(name) && context.check().getSql().contains('"' + name + '"')
                ? List.of(folded, name)
                : List.of(folded);
    }
}
