package com.example.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "orders")
public class Order {
    @Id
    private long id;

    private long productId;
    private int quantity;

    protected Order() {}

    public Order(OrderRequest request) {
        this.id = request.id();
        this.productId = request.productId();
        this.quantity = request.quantity();
    }

    public OrderRequest toRequest() {
        return new OrderRequest(id, productId, quantity);
    }
}
