package com.example.shop.mistakes;

import com.example.shop.Order;
import com.example.shop.OrderRequest;
import com.example.shop.OrderService;
import com.example.shop.Outcome;
import com.example.shop.PaymentClient;
import com.example.shop.Product;
import jakarta.persistence.EntityManager;
import org.springframework.stereotype.Component;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/**
 * Deadlocks the pool. Each order keeps its connection while it waits for a second one. When orders hold all of them,
 * none continues until the pool's timeout. Fix: write the log before or after the transaction.
 */
@Service("requires-new")
class RequiresNew implements OrderService {
    private final EntityManager entityManager;
    private final PaymentClient payments;
    private final PaymentLog paymentLog;

    RequiresNew(EntityManager entityManager, PaymentClient payments, PaymentLog paymentLog) {
        this.entityManager = entityManager;
        this.payments = payments;
        this.paymentLog = paymentLog;
    }

    @Override
    @Transactional
    public Outcome placeOrder(OrderRequest request) {
        Product product = entityManager.find(Product.class, request.productId());
        if (product == null || product.getStock() < request.quantity()) {
            return Outcome.SOLD_OUT;
        }
        payments.chargeCard(request);
        paymentLog.recordPayment(request);
        int rowCount = entityManager
                .createQuery("update Product set stock = stock - :quantity where id = :id and stock >= :quantity")
                .setParameter("quantity", request.quantity())
                .setParameter("id", request.productId())
                .executeUpdate();
        if (rowCount == 0) {
            payments.refundCharge(request);
            return Outcome.SOLD_OUT;
        }
        entityManager.persist(new Order(request));
        return Outcome.PLACED;
    }

    /** Commits separately, so that the record of a payment survives a rollback of its order. */
    @Component
    static class PaymentLog {
        private final EntityManager entityManager;

        PaymentLog(EntityManager entityManager) {
            this.entityManager = entityManager;
        }

        @Transactional(propagation = Propagation.REQUIRES_NEW)
        public void recordPayment(OrderRequest request) {
            entityManager
                    .createNativeQuery("insert into payment_log (order_id) values (:id)")
                    .setParameter("id", request.id())
                    .executeUpdate();
        }
    }
}
