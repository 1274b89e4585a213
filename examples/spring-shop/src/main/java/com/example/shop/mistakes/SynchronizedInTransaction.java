package com.example.shop.mistakes;

import com.example.shop.Order;
import com.example.shop.OrderRequest;
import com.example.shop.OrderService;
import com.example.shop.OrderValidator;
import com.example.shop.Outcome;
import com.example.shop.Product;
import jakarta.persistence.EntityManager;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/**
 * Loses updates, even on one instance. Spring's proxy flushes and commits after the method has released its monitor, so
 * the next order reads the old stock. Fix: {@code GatedRowLock}.
 */
@Service("synchronized-in-transaction")
class SynchronizedInTransaction implements OrderService {
    private final EntityManager entityManager;
    private final OrderValidator validator;

    SynchronizedInTransaction(EntityManager entityManager, OrderValidator validator) {
        this.entityManager = entityManager;
        this.validator = validator;
    }

    @Override
    @Transactional
    public synchronized Outcome placeOrder(OrderRequest request) {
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
