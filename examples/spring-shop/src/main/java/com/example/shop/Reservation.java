package com.example.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;

/** Units that have left the stock for an order that is not yet paid. */
@Entity
@Table(name = "reservations")
public class Reservation {
    @Id
    private long orderId;

    private long productId;
    private int quantity;

    @SuppressWarnings("unused") // Read by queries.
    private Instant expiresAt;

    @SuppressWarnings("NullAway.Init") // Hibernate sets the fields.
    protected Reservation() {}

    public Reservation(OrderRequest request, Instant expiresAt) {
        this.orderId = request.id();
        this.productId = request.productId();
        this.quantity = request.quantity();
        this.expiresAt = expiresAt;
    }

    public OrderRequest toRequest() {
        return new OrderRequest(orderId, productId, quantity);
    }
}
