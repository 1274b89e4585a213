package com.example.shop.recipes;

import com.example.shop.Order;
import com.example.shop.OrderRequest;
import com.example.shop.OrderService;
import com.example.shop.Outcome;
import com.example.shop.PaymentClient;
import com.example.shop.Reservation;
import com.example.shop.ShopProperties;
import jakarta.persistence.EntityManager;
import java.time.Instant;
import java.util.List;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * One transaction reserves the stock, the payment runs with no lock or connection, and a second transaction confirms.
 * Only the transaction that deletes a reservation gets its units, so a late confirmation cannot oversell.
 */
@Service("reserve-then-confirm")
class ReserveThenConfirm implements OrderService {
    private final EntityManager entityManager;
    private final TransactionTemplate transaction;
    private final PaymentClient payments;
    private final ShopProperties properties;

    ReserveThenConfirm(
            EntityManager entityManager,
            TransactionTemplate transaction,
            PaymentClient payments,
            ShopProperties properties) {
        this.entityManager = entityManager;
        this.transaction = transaction;
        this.payments = payments;
        this.properties = properties;
    }

    // Not @Transactional, here or in a caller: both steps would join one transaction, which would span the payment.
    @Override
    public Outcome placeOrder(OrderRequest request) {
        if (!transaction.execute(_ -> reserveStock(request))) {
            return Outcome.SOLD_OUT;
        }
        try {
            payments.chargeCard(request);
        } catch (RuntimeException e) {
            transaction.executeWithoutResult(_ -> releaseStock(request));
            throw e;
        }
        if (!transaction.execute(_ -> confirmOrder(request))) {
            payments.refundCharge(request);
            return Outcome.RESERVATION_EXPIRED;
        }
        return Outcome.PLACED;
    }

    /** Returns the units of orders that crashed or took too long. Any number of instances may run it at once. */
    @Scheduled(fixedDelayString = "1s")
    void releaseExpiredReservations() {
        List<Reservation> expiredReservations = entityManager
                .createQuery("from Reservation where expiresAt < :now", Reservation.class)
                .setParameter("now", Instant.now())
                .getResultList();
        for (Reservation reservation : expiredReservations) {
            transaction.executeWithoutResult(_ -> releaseStock(reservation.toRequest()));
        }
    }

    private boolean reserveStock(OrderRequest request) {
        if (!changeStock(request.productId(), -request.quantity())) {
            return false;
        }
        entityManager.persist(new Reservation(request, Instant.now().plus(properties.reservationTimeout())));
        return true;
    }

    private boolean confirmOrder(OrderRequest request) {
        if (!deleteReservation(request)) {
            return false;
        }
        entityManager.persist(new Order(request));
        return true;
    }

    private void releaseStock(OrderRequest request) {
        if (deleteReservation(request)) {
            changeStock(request.productId(), request.quantity());
        }
    }

    private boolean changeStock(long productId, int delta) {
        int rowCount = entityManager
                .createQuery("update Product set stock = stock + :delta where id = :id and stock + :delta >= 0")
                .setParameter("delta", delta)
                .setParameter("id", productId)
                .executeUpdate();
        return rowCount == 1;
    }

    private boolean deleteReservation(OrderRequest request) {
        int rowCount = entityManager
                .createQuery("delete from Reservation where orderId = :id")
                .setParameter("id", request.id())
                .executeUpdate();
        return rowCount == 1;
    }
}
