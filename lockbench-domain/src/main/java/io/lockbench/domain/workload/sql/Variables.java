package io.lockbench.domain.workload.sql;

import io.lockbench.domain.Formats;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Secret;
import io.lockbench.domain.workload.mix.Feed;
import io.lockbench.domain.workload.order.Order;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The variables that an order's statements and conditions can reference. Names are case-insensitive, as in SQL. */
public final class Variables {
    /** The number of rows that the last statement returned or matched. */
    public static final String ROW_COUNT = "rows";

    /** The names that {@link #createForOrder} sets. */
    static final List<String> ORDER_NAMES = List.of("order", "product", "units");

    private static final Object CONFLICT = new Object();

    /** One value of a row. */
    public record Column(String name, @Nullable Object value) {}

    private final Map<String, @Nullable Object> builtIns = new HashMap<>();
    private final Map<String, @Nullable Object> columns = new HashMap<>();

    private List<Column> latestRow = List.of();

    static Variables createForOrder(Order order) {
        return new Variables()
                .setBuiltIn("order", order.id())
                .setBuiltIn("product", order.product())
                .setBuiltIn("units", order.quantity());
    }

    Variables copy() {
        Variables copy = new Variables();
        copy.builtIns.putAll(builtIns);
        copy.columns.putAll(columns);
        return copy;
    }

    public Variables setBuiltIn(String name, @Nullable Object value) {
        builtIns.put(name.toLowerCase(Locale.ROOT), value);
        return this;
    }

    /** Sets the columns of {@code row}. A duplicate name with different values becomes ambiguous. */
    public void setColumns(List<Column> row) {
        Map<String, @Nullable Object> values = new HashMap<>();
        for (Column column : row) {
            String key = column.name().toLowerCase(Locale.ROOT);
            boolean conflicts = values.containsKey(key) && !isSameValue(values.get(key), column.value());
            values.put(key, conflicts ? CONFLICT : column.value());
        }
        columns.putAll(values);
        latestRow = row;
    }

    /** Returns the columns that were set since the previous call. */
    public List<Column> takeLatestRow() {
        List<Column> row = latestRow;
        latestRow = List.of();
        return row;
    }

    /** Throws {@link InvalidInputException} if the name is unknown or ambiguous. */
    public @Nullable Object getValue(String name) {
        String key = name.toLowerCase(Locale.ROOT);
        Object builtIn = builtIns.get(key);
        if (!columns.containsKey(key)) {
            if (!builtIns.containsKey(key)) {
                throw new InvalidInputException(
                        "unknown value: no earlier step read '%s'; there are %s".formatted(name, formatNames()));
            }
            return builtIn;
        }
        Object column = columns.get(key);
        if (CONFLICT.equals(column)) {
            throw new InvalidInputException(
                    "'%s' is ambiguous: a query returned two columns of that name. Give one an alias".formatted(key));
        }
        if (builtIn != null && !isSameValue(builtIn, column)) {
            boolean isSecret = Secret.NAME_PATTERN.matcher(key).find();
            throw new InvalidInputException(
                    "'%1$s' is ambiguous: it is a parameter (%2$s) and a selected column (%3$s). Give the column an alias, such as stored_%1$s"
                            .formatted(key, isSecret ? Secret.MASK : builtIn, isSecret ? Secret.MASK : column));
        }
        return builtIn != null ? builtIn : column;
    }

    private static boolean isSameValue(@Nullable Object left, @Nullable Object right) {
        return (left instanceof Number && right instanceof Number)
                ? SqlValues.compareValues(left, right) == 0
                : String.valueOf(left).equals(String.valueOf(right));
    }

    boolean hasValue(String name) {
        String key = name.toLowerCase(Locale.ROOT);
        return builtIns.containsKey(key) || columns.containsKey(key);
    }

    String formatNames() {
        return Formats.formatList(
                Stream.concat(Feed.maskColumnNames(builtIns.keySet()).stream(), columns.keySet().stream())
                        .distinct()
                        .sorted()
                        .toList());
    }
}
