package io.lockbench.domain.workload.stock;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.function.Consumer;

/** The stock and order rows in the database, with no order in flight. */
public interface StockSnapshot {
    /** Returns the stock of each product, indexed by product number. */
    long[] getRemainingStock();

    /** Streams the order rows, as there may be millions. */
    void forEachOrder(Consumer<Row> reader);

    /** Returns the reservations in the database. {@link #getRemainingStock} excludes their units. */
    default List<Row> listReservations() {
        return List.of();
    }

    /** One stored order, or the reservation of the order with this {@code id}. */
    record Row(
            @JsonProperty("id") long id,
            @JsonProperty("product") int product,
            @JsonProperty("quantity") int quantity) {}
}
