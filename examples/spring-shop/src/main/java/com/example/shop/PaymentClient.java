package com.example.shop;

import org.springframework.stereotype.Component;

/** Simulates a remote payment provider. Each call takes {@code shop.payment-delay}. */
@Component
public class PaymentClient {
    private final ShopProperties properties;

    PaymentClient(ShopProperties properties) {
        this.properties = properties;
    }

    public void chargeCard(OrderRequest request) {
        Delays.sleepFor(properties.paymentDelay());
    }

    public void refundCharge(OrderRequest request) {
        Delays.sleepFor(properties.paymentDelay());
    }
}
