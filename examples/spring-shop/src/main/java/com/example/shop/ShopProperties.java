package com.example.shop;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * The settings under {@code shop}.
 *
 * @param paymentDelay the duration of each call to {@link PaymentClient}
 * @param validationDelay the duration of each call to {@link OrderValidator}
 * @param lockLease the time after which a Redis lock expires
 * @param reservationTimeout the time after which an unconfirmed reservation is released
 */
@ConfigurationProperties("shop")
public record ShopProperties(
        Duration paymentDelay, Duration validationDelay, Duration lockLease, Duration reservationTimeout) {}
