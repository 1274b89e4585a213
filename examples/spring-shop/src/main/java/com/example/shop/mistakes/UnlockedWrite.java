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
 * Loses updates. A transaction does not lock what it reads, so two orders read the same stock, and the second write
 * replaces the first. Fix: {@code AtomicUpdate}.
 */
@Service("unlocked-write")
class UnlockedWrite implements OrderService {
    private final EntityManager entityManager;
    private final OrderValidator validator;

    UnlockedWrite(EntityManager entityManager, OrderValidator validator) {
        this.entityManager = entityManager;
        this.validator = validator;
    }

    @Override
    @Transactional
    public Outcome placeOrder(OrderRequest request) {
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
