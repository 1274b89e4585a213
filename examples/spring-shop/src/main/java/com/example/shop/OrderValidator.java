package com.example.shop;

import org.springframework.stereotype.Component;

/** Simulates business rules that must run between the read and the write of the stock. */
@Component
public class OrderValidator {
    private final ShopProperties properties;

    OrderValidator(ShopProperties properties) {
        this.properties = properties;
    }

    /** Takes {@code shop.validation-delay}. It has no side effect, so a retry may repeat it. */
    public void validateOrder(OrderRequest request) {
        Delays.sleepFor(properties.validationDelay());
    }
}
