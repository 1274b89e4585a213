package io.lockbench.domain.workload.stock.strategy;

import java.util.List;

/** A Redis counter per product, initially 0. Either method may throw {@code AttemptFailedException}. */
public interface ProductCounterPort {
    /** Returns the new value. */
    long addAndGet(int product, long amount);

    /** Returns the products that any instance has called {@link #addAndGet} for. */
    List<Integer> listProducts();
}
