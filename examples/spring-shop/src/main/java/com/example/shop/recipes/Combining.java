package com.example.shop.recipes;

import com.example.shop.Order;
import com.example.shop.OrderRequest;
import com.example.shop.OrderService;
import com.example.shop.Outcome;
import com.example.shop.Product;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The waiting orders, for any products, share one transaction, and so one lock per row and one flush to disk. They
 * commit or fail together.
 */
@Service("combining")
class Combining implements OrderService {
    private static final int MAX_BATCH_SIZE = 500;

    private record PendingOrder(OrderRequest request, CompletableFuture<Outcome> outcome) {}

    private final BlockingQueue<PendingOrder> queue = new LinkedBlockingQueue<>();
    private final Lock lock = new ReentrantLock(/* fair= */ true);
    private final EntityManager entityManager;
    private final TransactionTemplate transaction;

    Combining(EntityManager entityManager, TransactionTemplate transaction) {
        this.entityManager = entityManager;
        this.transaction = transaction;
    }

    // Not @Transactional, here or in a caller: another request's thread may store this order.
    @Override
    public Outcome placeOrder(OrderRequest request) {
        PendingOrder order = new PendingOrder(request, new CompletableFuture<>());
        queue.add(order);
        lock.lock();
        try {
            // Usually an earlier holder of the lock has already processed this order.
            while (!order.outcome().isDone()) {
                List<PendingOrder> batch = new ArrayList<>();
                queue.drainTo(batch, MAX_BATCH_SIZE);
                processBatch(batch);
            }
        } finally {
            lock.unlock();
        }
        return order.outcome().join();
    }

    private void processBatch(List<PendingOrder> batch) {
        try {
            List<Outcome> outcomes = transaction.execute(_ -> {
                Map<Long, Product> products = lockProducts(batch);
                return batch.stream()
                        .map(order -> sellStock(products.get(order.request().productId()), order.request()))
                        .toList();
            });
            // Only after the commit.
            for (int i = 0; i < batch.size(); i++) {
                batch.get(i).outcome().complete(outcomes.get(i));
            }
        } catch (RuntimeException | Error e) {
            batch.forEach(order -> order.outcome().completeExceptionally(e));
        }
    }

    /** Locks in the order of the ids, so that the batches of two instances cannot deadlock. */
    private Map<Long, Product> lockProducts(List<PendingOrder> batch) {
        return entityManager
                .createQuery("select p from Product p where p.id in :ids order by p.id", Product.class)
                .setParameter(
                        "ids",
                        batch.stream()
                                .map(order -> order.request().productId())
                                .distinct()
                                .toList())
                .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                .getResultList()
                .stream()
                .collect(Collectors.toMap(Product::getId, product -> product));
    }

    private Outcome sellStock(@Nullable Product product, OrderRequest request) {
        if (product == null || product.getStock() < request.quantity()) {
            return Outcome.SOLD_OUT;
        }
        product.removeStock(request.quantity());
        entityManager.persist(new Order(request));
        return Outcome.PLACED;
    }
}
