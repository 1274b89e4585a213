package com.example.shop;

import org.springframework.util.Assert;

/** The body of an order. The client chooses {@code id}, so it can look up an order whose response was lost. */
public record OrderRequest(long id, long productId, int quantity) {
    public OrderRequest {
        Assert.isTrue(quantity > 0, () -> "quantity must be positive, but was " + quantity);
    }
}
