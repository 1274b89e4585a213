package com.example.shop;

import java.time.Duration;

final class Delays {
    private Delays() {}

    static void sleepFor(Duration duration) {
        try {
            Thread.sleep(duration);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted during a sleep of " + duration, e);
        }
    }
}
