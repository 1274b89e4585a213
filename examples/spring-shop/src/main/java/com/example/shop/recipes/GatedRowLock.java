package com.example.shop.recipes;

import com.example.shop.Order;
import com.example.shop.OrderRequest;
import com.example.shop.OrderService;
import com.example.shop.OrderValidator;
import com.example.shop.Outcome;
import com.example.shop.Product;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The row lock keeps the stock correct on any number of instances. The gate before it makes orders wait in memory, so
 * each product uses at most one connection of this instance's pool.
 */
@Service("gated-row-lock")
class GatedRowLock implements OrderService {
    private final Map<Long, Lock> gatesByProductId = new ConcurrentHashMap<>();
    private final EntityManager entityManager;
    private final TransactionTemplate transaction;
    private final OrderValidator validator;

    GatedRowLock(EntityManager entityManager, TransactionTemplate transaction, OrderValidator validator) {
        this.entityManager = entityManager;
        this.transaction = transaction;
        this.validator = validator;
    }

    // Not @Transactional, here or in a caller: a transaction takes its connection before the order waits at the gate.
    @Override
    public Outcome placeOrder(OrderRequest request) {
        Lock gate = gatesByProductId.computeIfAbsent(request.productId(), _ -> new ReentrantLock(/* fair= */ true));
        gate.lock();
        try {
            return transaction.execute(_ -> sellStock(request));
        } finally {
            gate.unlock();
        }
    }

    private Outcome sellStock(OrderRequest request) {
        // SELECT ... FOR UPDATE. It must be the transaction's first read of this product.
        Product product = entityManager.find(Product.class, request.productId(), LockModeType.PESSIMISTIC_WRITE);
        if (product == null || product.getStock() < request.quantity()) {
            return Outcome.SOLD_OUT;
        }
        validator.validateOrder(request);
        product.removeStock(request.quantity());
        entityManager.persist(new Order(request));
        return Outcome.PLACED;
    }
}
