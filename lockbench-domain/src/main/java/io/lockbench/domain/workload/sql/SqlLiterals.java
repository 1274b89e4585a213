package io.lockbench.domain.workload.sql;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Formats values as SQL writes them, for display. */
public final class SqlLiterals {
    private SqlLiterals() {}

    public static String formatLiteral(@Nullable Object value) {
        return switch (value) {
            case null -> "NULL";
            case TypedValue typed -> formatLiteral(typed.value());
            case BigDecimal number -> number.toPlainString();
            case Number _, Boolean _, BinaryValue _ -> value.toString();
            default -> "'" + value.toString().replace("'", "''") + "'";
        };
    }
}
