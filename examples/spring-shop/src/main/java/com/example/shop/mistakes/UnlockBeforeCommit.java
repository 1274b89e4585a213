package com.example.shop.mistakes;

import com.example.shop.Order;
import com.example.shop.OrderRequest;
import com.example.shop.OrderService;
import com.example.shop.OrderValidator;
import com.example.shop.Outcome;
import com.example.shop.Product;
import com.example.shop.RedisLocks;
import jakarta.persistence.EntityManager;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/**
 * Loses updates. The lock is inside the transaction, so the next holder can read the stock between the unlock and the
 * commit. Each waiter also holds a connection. Fix: {@code FencedRedisLock}.
 */
@Service("unlock-before-commit")
@ConditionalOnProperty("spring.data.redis.url")
class UnlockBeforeCommit implements OrderService {
    private final EntityManager entityManager;
    private final RedisLocks redisLocks;
    private final OrderValidator validator;

    UnlockBeforeCommit(EntityManager entityManager, RedisLocks redisLocks, OrderValidator validator) {
        this.entityManager = entityManager;
        this.redisLocks = redisLocks;
        this.validator = validator;
    }

    @Override
    @Transactional
    public Outcome placeOrder(OrderRequest request) {
        return redisLocks.runWithLock("lock:product:" + request.productId(), () -> sellStock(request));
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
