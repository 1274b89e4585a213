package com.example.shop.mistakes;

import com.example.shop.Order;
import com.example.shop.OrderRequest;
import com.example.shop.OrderService;
import com.example.shop.OrderValidator;
import com.example.shop.Outcome;
import com.example.shop.Product;
import jakarta.persistence.EntityManager;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Correct on one instance, because the lock covers the commit. Loses updates on two, because each has its own lock.
 * Fix: {@code GatedRowLock}.
 */
@Service("in-process-lock")
class InProcessLock implements OrderService {
    private final EntityManager entityManager;
    private final TransactionTemplate transaction;
    private final OrderValidator validator;

    InProcessLock(EntityManager entityManager, TransactionTemplate transaction, OrderValidator validator) {
        this.entityManager = entityManager;
        this.transaction = transaction;
        this.validator = validator;
    }

    @Override
    public synchronized Outcome placeOrder(OrderRequest request) {
        return transaction.execute(_ -> sellStock(request));
    }

    private Outcome sellStock(OrderRequest request) {
        Product product = entityManager.find(Product.class, request.productId());
        if (product == null || product.getStock() < request.quantity()) {
            return Outcome.SOLD_OUT;
        }
        validator.validateOrder(request);
        product.removeStock(request.quantity());
        entityManager.persist(new Order(request));
        return Outcome.PLACED;
    }
}
