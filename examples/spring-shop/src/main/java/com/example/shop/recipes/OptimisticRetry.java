package com.example.shop.recipes;

import com.example.shop.Order;
import com.example.shop.OrderRequest;
import com.example.shop.OrderService;
import com.example.shop.OrderValidator;
import com.example.shop.Outcome;
import com.example.shop.VersionedProduct;
import jakarta.persistence.EntityManager;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/**
 * The entity's {@code @Version} makes the commit fail if another order changed the row after the read. The order is
 * then repeated in a new transaction. Use it only if conflicts are rare.
 */
@Service("optimistic-retry")
class OptimisticRetry implements OrderService {
    private final EntityManager entityManager;
    private final OrderValidator validator;

    OptimisticRetry(EntityManager entityManager, OrderValidator validator) {
        this.entityManager = entityManager;
        this.validator = validator;
    }

    // @Retryable (enabled by @EnableResilientMethods) wraps @Transactional, so it sees the failure of the commit.
    // A caller must not be @Transactional: every attempt would join its transaction, and read the same stale row.
    @Override
    @Retryable(
            includes = OptimisticLockingFailureException.class,
            maxRetries = 50,
            delay = 10,
            jitter = 10,
            multiplier = 2,
            maxDelay = 500)
    @Transactional
    public Outcome placeOrder(OrderRequest request) {
        VersionedProduct product = entityManager.find(VersionedProduct.class, request.productId());
        if (product == null || product.getStock() < request.quantity()) {
            return Outcome.SOLD_OUT;
        }
        validator.validateOrder(request);
        product.removeStock(request.quantity());
        entityManager.persist(new Order(request));
        return Outcome.PLACED;
    }
}
