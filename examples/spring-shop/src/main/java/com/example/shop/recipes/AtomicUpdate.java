package com.example.shop.recipes;

import com.example.shop.Order;
import com.example.shop.OrderRequest;
import com.example.shop.OrderService;
import com.example.shop.Outcome;
import jakarta.persistence.EntityManager;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** One statement checks and decrements the stock, so no other order can run between the check and the write. */
@Service("atomic-update")
class AtomicUpdate implements OrderService {
    private final EntityManager entityManager;

    AtomicUpdate(EntityManager entityManager) {
        this.entityManager = entityManager;
    }

    @Override
    @Transactional
    public Outcome placeOrder(OrderRequest request) {
        int rowCount = entityManager
                .createQuery("update Product set stock = stock - :quantity where id = :id and stock >= :quantity")
                .setParameter("quantity", request.quantity())
                .setParameter("id", request.productId())
                .executeUpdate();
        if (rowCount == 0) {
            return Outcome.SOLD_OUT;
        }
        // The row stays locked until the commit, so do nothing slow from here on.
        entityManager.persist(new Order(request));
        return Outcome.PLACED;
    }
}
