package com.example.shop.mistakes;

import com.example.shop.Order;
import com.example.shop.OrderRequest;
import com.example.shop.OrderService;
import com.example.shop.Outcome;
import com.example.shop.PaymentClient;
import com.example.shop.Product;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/**
 * Keeps the stock correct, but exhausts the pool. The row stays locked during the payment, and every order that waits
 * for it holds a connection. Fix: {@code ReserveThenConfirm}.
 */
@Service("remote-call-under-lock")
class RemoteCallUnderLock implements OrderService {
    private final EntityManager entityManager;
    private final PaymentClient payments;

    RemoteCallUnderLock(EntityManager entityManager, PaymentClient payments) {
        this.entityManager = entityManager;
        this.payments = payments;
    }

    @Override
    @Transactional
    public Outcome placeOrder(OrderRequest request) {
        Product product = entityManager.find(Product.class, request.productId(), LockModeType.PESSIMISTIC_WRITE);
        if (product == null || product.getStock() < request.quantity()) {
            return Outcome.SOLD_OUT;
        }
        payments.chargeCard(request);
        product.removeStock(request.quantity());
        entityManager.persist(new Order(request));
        return Outcome.PLACED;
    }
}
