package io.lockbench.domain.workload.stock;

import io.lockbench.domain.workload.order.Order;

/** A product's row, as one statement read it. */
public record Stock(long quantity, long version) {
    public boolean isSufficientFor(Order order) {
        return quantity >= order.quantity();
    }

    public long getQuantityAfter(Order order) {
        return quantity - order.quantity();
    }
}
