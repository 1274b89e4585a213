package io.lockbench.app.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lockbench.app.TestServers;
import io.lockbench.domain.Durations;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderResult;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Tests reservations, their expiry and their audit on the real MySQL server. */
class ReserveThenConfirmTest {
    /** Long enough for several other orders to complete within it. */
    private static final Duration LONG_HOLD = Duration.ofSeconds(2);

    private static TestShop createShop(String settings) {
        return new TestShop(
                "{strategy: RESERVE_THEN_CONFIRM, hold: 0s, pool.size: 1, stock.initial: 1, " + settings + "}");
    }

    private static long readStock(TestShop shop) {
        return TestServers.SQL.queryForObject(
                "SELECT quantity FROM " + shop.getTableName("products") + " WHERE id = 1", Long.class);
    }

    private static void waitUntilStockIs(TestShop shop, long quantity) {
        await().pollInterval(Duration.ofMillis(10)).atMost(Durations.MINUTE).until(() -> readStock(shop) == quantity);
    }

    /** Starts order 1, and returns once it has reserved the only unit. */
    private static CompletableFuture<OrderResult> startSlowOrder(TestShop shop) {
        CompletableFuture<OrderResult> result = shop.placeSlowOrderAsync(1, LONG_HOLD);
        waitUntilStockIs(shop, 0);
        return result;
    }

    private static void expireReservations(TestShop shop) {
        TestServers.SQL.execute("UPDATE " + shop.getTableName("reservations") + " SET expires_micros = 0");
    }

    /** Leaves the rows of an order whose instance was killed during its hold. */
    private static void plantReservation(TestShop shop, long orderId) {
        TestServers.SQL.update(
                "INSERT INTO " + shop.getTableName("reservations") + " VALUES (?, 7, 1, 1, ?)",
                orderId,
                Long.MAX_VALUE);
        TestServers.SQL.execute(
                "UPDATE " + shop.getTableName("products") + " SET quantity = quantity - 1 WHERE id = 1");
    }

    @Test
    void holdUsesNoConnectionAndSoldOutDuringReleasedReservationIsNoViolation() {
        try (TestShop shop = createShop("stock.declined: 100%")) {
            CompletableFuture<OrderResult> slowOrder = startSlowOrder(shop);

            assertThat(shop.placeOrder(2).reason()).isEqualTo(Reason.SOLD_OUT);
            assertThat(slowOrder).isNotDone();
            assertThat(slowOrder.join().reason()).isEqualTo(Reason.REJECTED);
            assertThat(readStock(shop)).isEqualTo(1);
            assertThat(shop.runAudit().violations()).isEmpty();
        }
    }

    @Test
    void lateConfirmationFailsIfAnotherOrderTookTheExpiredUnit() {
        try (TestShop shop = createShop("instances: 2")) {
            CompletableFuture<OrderResult> slowOrder = startSlowOrder(shop);
            expireReservations(shop);
            waitUntilStockIs(shop, 1);

            assertThat(shop.placeOrder(2).reason()).isEqualTo(Reason.PLACED);
            assertThat(slowOrder.join().reason()).isEqualTo(Reason.RESERVATION_EXPIRED);
            assertThat(shop.countStoredOrders()).isEqualTo(1);
            assertThat(shop.runAudit().violations()).isEmpty();
        }
    }

    @Test
    void reservationExpiresAfterLeaseAndLateConfirmationTakesStockAgain() {
        try (TestShop shop = createShop("lock.lease: 500ms")) {
            CompletableFuture<OrderResult> slowOrder = startSlowOrder(shop);
            waitUntilStockIs(shop, 1);

            assertThat(slowOrder.join().reason()).isEqualTo(Reason.PLACED);
            assertThat(readStock(shop)).isZero();
            assertThat(shop.runAudit().violations()).isEmpty();
        }
    }

    @Test
    void abandonedReservationPassesAuditAndReturnsItsUnitOnce() {
        try (TestShop shop = createShop("instances: 2")) {
            plantReservation(shop, 1);
            assertThat(shop.runAudit().violations()).isEmpty();

            expireReservations(shop);
            waitUntilStockIs(shop, 1);
            assertThat(shop.runAudit().violations()).isEmpty();
        }
    }

    @Test
    void auditDetectsReservationDeletedWithoutReturningItsUnit() {
        try (TestShop shop = createShop("")) {
            plantReservation(shop, 1);
            TestServers.SQL.execute("DELETE FROM " + shop.getTableName("reservations"));

            assertThat(shop.runAudit().countViolations(Rule.NO_VANISHED_STOCK)).isEqualTo(1);
        }
    }

    @Test
    void auditDetectsReservationLeftByRejectedOrder() {
        try (TestShop shop = createShop("stock.declined: 100%")) {
            assertThat(shop.placeOrder(1).reason()).isEqualTo(Reason.REJECTED);
            plantReservation(shop, 1);

            assertThat(shop.runAudit().countViolations(Rule.NO_VANISHED_STOCK)).isEqualTo(1);
        }
    }
}
