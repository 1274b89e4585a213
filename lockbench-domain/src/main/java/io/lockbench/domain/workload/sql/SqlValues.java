package io.lockbench.domain.workload.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.mix.ValueColumn;
import java.math.BigDecimal;
import java.util.OptionalInt;

/** Compares values by their SQL types: {@link Number}, {@link String}, {@link Boolean}, {@link BinaryValue}, {@link TemporalValue}, {@link IntervalValue}, {@link OpaqueValue} or {@link TypedValue}. */
final class SqlValues {
    private SqlValues() {}

    /**
     * Converts a string to the other operand's type. Throws {@link AttemptFailedException} if the types are not
     * comparable.
     */
    static int compareValues(Object left, Object right) {
        return comparePlainValues(toPlainValue(left, right), toPlainValue(right, left));
    }

    /** Throws {@link AttemptFailedException} if the values would be ordered by the text of an {@link OpaqueValue}. */
    static void checkOrdered(Object left, Object right) {
        if ((isOpaque(left) && !(right instanceof Number)) || (isOpaque(right) && !(left instanceof Number))) {
            throw createConditionError(
                    "cannot order '%s' and '%s', because only the server knows the order of their type. Compare them in SQL, as in SELECT a < b AS is_less"
                            .formatted(left, right));
        }
    }

    private static boolean isOpaque(Object value) {
        return (value instanceof TypedValue typed ? typed.value() : value) instanceof OpaqueValue;
    }

    private static AttemptFailedException createConditionError(String message) {
        return new AttemptFailedException(Reason.ERROR, new ErrorInfo("invalid condition", message));
    }

    /** A boolean is 1 or 0, like the literals TRUE and FALSE. Against text, it is {@code true} or {@code false}. */
    private static Object toPlainValue(Object value, Object otherValue) {
        return switch (value) {
            case TypedValue typed -> toPlainValue(typed.value(), otherValue);
            case OpaqueValue opaque -> opaque.text();
            case Boolean flag when otherValue instanceof String text && !ValueColumn.isNumber(text) -> flag.toString();
            case Boolean flag -> flag ? 1 : 0;
            default -> value;
        };
    }

    private static int comparePlainValues(Object left, Object right) {
        if (left instanceof String && !(right instanceof String)) {
            return -comparePlainValues(right, left);
        }
        OptionalInt order = switch (left) {
            case Number number -> compareNumber(number, right);
            case BinaryValue binary -> compareBinary(binary, right);
            case TemporalValue temporal -> temporal.compareWith(new TemporalValue(right.toString()));
            case IntervalValue interval -> interval.compareWith(new IntervalValue(right.toString()));
            default -> OptionalInt.of(left.toString().compareTo(right.toString()));
        };
        return order.orElseThrow(() -> createConditionError("cannot compare %s with '%s'".formatted(left, right)));
    }

    private static OptionalInt compareNumber(Number left, Object right) {
        try {
            return OptionalInt.of(new BigDecimal(left.toString()).compareTo(new BigDecimal(right.toString())));
        } catch (NumberFormatException e) {
            return OptionalInt.empty();
        }
    }

    private static OptionalInt compareBinary(BinaryValue left, Object right) {
        Object converted = right instanceof String text ? BinaryValue.of(text.getBytes(UTF_8)) : right;
        return converted instanceof BinaryValue binary
                ? OptionalInt.of(left.hex().compareTo(binary.hex()))
                : OptionalInt.empty();
    }
}
