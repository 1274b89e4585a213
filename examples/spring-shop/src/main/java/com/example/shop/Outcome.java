package com.example.shop;

/** The result of an order. Only {@code PLACED} stores it. */
public enum Outcome {
    PLACED,
    SOLD_OUT,
    RESERVATION_EXPIRED
}
