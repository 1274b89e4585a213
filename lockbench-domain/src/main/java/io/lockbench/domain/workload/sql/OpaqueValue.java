package io.lockbench.domain.workload.sql;

/** The text of a value whose type, such as an enum or {@code inet}, has an order that only the server knows. */
public record OpaqueValue(String text) {
    @Override
    public String toString() {
        return text;
    }
}
