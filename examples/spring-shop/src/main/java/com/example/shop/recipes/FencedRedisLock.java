package com.example.shop.recipes;

import com.example.shop.Order;
import com.example.shop.OrderRequest;
import com.example.shop.OrderService;
import com.example.shop.OrderValidator;
import com.example.shop.Outcome;
import com.example.shop.Product;
import com.example.shop.RedisLocks;
import jakarta.persistence.EntityManager;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The Redis lock makes orders wait outside the database, but it can expire while its holder still runs. Each holder
 * therefore takes a fencing token, and the database accepts a write only with the latest token.
 */
@Service("fenced-redis-lock")
@ConditionalOnProperty("spring.data.redis.url")
class FencedRedisLock implements OrderService {
    private final EntityManager entityManager;
    private final TransactionTemplate transaction;
    private final RedisLocks redisLocks;
    private final OrderValidator validator;

    FencedRedisLock(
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
    @Retryable(includes = OptimisticLockingFailureException.class, maxRetries = 5, delay = 10)
    public Outcome placeOrder(OrderRequest request) {
        return redisLocks.runWithLock("lock:product:" + request.productId(), () -> {
            Product product = transaction.execute(_ -> takeTokenAndRead(request.productId()));
            if (product == null || product.getStock() < request.quantity()) {
                return Outcome.SOLD_OUT;
            }
            validator.validateOrder(request); // Holds no connection or row lock.
            transaction.executeWithoutResult(_ -> sellStock(request, product));
            return Outcome.PLACED;
        });
    }

    /**
     * Writes the token before the read. Otherwise, an earlier holder could still write between this read and this
     * order's write. The row issues the token, so it keeps increasing after Redis loses its data.
     */
    private @Nullable Product takeTokenAndRead(long productId) {
        entityManager
                .createQuery("update Product set fence = fence + 1 where id = :id")
                .setParameter("id", productId)
                .executeUpdate();
        return entityManager.find(Product.class, productId);
    }

    private void sellStock(OrderRequest request, Product product) {
        int rowCount = entityManager
                .createQuery("update Product set stock = :stock where id = :id and fence = :token")
                .setParameter("stock", product.getStock() - request.quantity())
                .setParameter("id", request.productId())
                .setParameter("token", product.getFence())
                .executeUpdate();
        if (rowCount == 0) {
            throw new OptimisticLockingFailureException("The fencing token " + product.getFence() + " is stale");
        }
        entityManager.persist(new Order(request));
    }
}
