package io.lockbench.domain.workload.sql;

/**
 * A column's value that keeps its SQL type when it is bound, because operators on an untyped string would be ambiguous.
 *
 * @param value an {@link OpaqueValue}, a {@link TemporalValue}, an {@link IntervalValue} or a {@link Number}
 * @param typeName a built-in type, as a cast spells it
 */
public record TypedValue(Object value, String typeName) {
    @Override
    public String toString() {
        return value.toString();
    }
}
