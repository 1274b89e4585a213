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
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Correct until a holder outlives its lease, as in a long garbage collection. It then overwrites the work of later
 * holders. Fix: {@code FencedRedisLock}.
 */
@Service("plain-redis-lock")
@ConditionalOnProperty("spring.data.redis.url")
class PlainRedisLock implements OrderService {
    private final EntityManager entityManager;
    private final TransactionTemplate transaction;
    private final RedisLocks redisLocks;
    private final OrderValidator validator;

    PlainRedisLock(
            EntityManager entityManager,
            TransactionTemplate transaction,
            RedisLocks redisLocks,
            OrderValidator validator) {
        this.entityManager = entityManager;
        this.transaction = transaction;
        this.redisLocks = redisLocks;
        this.validator = validator;
    }

    @Override
    public Outcome placeOrder(OrderRequest request) {
        return redisLocks.runWithLock(
                "lock:product:" + request.productId(), () -> transaction.execute(_ -> sellStock(request)));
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
