package com.example.shop;

/** One way to sell stock. The bean's name is the last segment of {@code POST /orders/{strategy}}. */
public interface OrderService {
    Outcome placeOrder(OrderRequest request);
}
