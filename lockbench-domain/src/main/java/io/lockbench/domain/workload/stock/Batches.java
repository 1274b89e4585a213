package io.lockbench.domain.workload.stock;

import io.lockbench.domain.workload.order.Order;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The statements that serve many orders, for any products, in a session's transaction. */
public interface Batches {
    /** Locks the products in ascending order, so that two batches cannot deadlock. Returns their stock by product. */
    Map<Integer, Long> lockProducts(Set<Integer> products);

    /** Subtracts the units of {@code orders} from their locked products, and inserts their rows. */
    void sellStock(List<Order> orders);
}
