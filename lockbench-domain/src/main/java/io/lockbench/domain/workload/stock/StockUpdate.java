package io.lockbench.domain.workload.stock;

/** The UPDATE of the product's row in a sale. Every update also increments the row's version. */
public sealed interface StockUpdate {
    /** {@code SET quantity = remaining}. */
    record Overwrite(long remaining) implements StockUpdate {}

    /** {@code SET quantity = remaining}, if the row's version is {@code version}. */
    record OverwriteIfVersionMatches(long remaining, long version) implements StockUpdate {}

    /** {@code SET quantity = remaining}, if the row's fencing token is {@code token}. */
    record OverwriteIfTokenMatches(long remaining, long token) implements StockUpdate {}

    /** {@code SET quantity = quantity - units}, if the row has at least the order's units. */
    record DecrementIfAvailable() implements StockUpdate {}
}
