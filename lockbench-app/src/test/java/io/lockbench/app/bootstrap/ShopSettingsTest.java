package io.lockbench.app.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lockbench.app.TestServers;
import io.lockbench.domain.Durations;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.stock.shop.Shop;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Tests the effect of each shop setting on real servers. A row lock on a separate connection forces the interleaving.
 */
class ShopSettingsTest {
    @ParameterizedTest
    @ValueSource(strings = {"SYNCHRONIZED", "REDISSON"})
    void lockOutsideDatabaseObeysNowaitAndTimeout(String strategy) {
        assertThat(EngineLocksTest.runContendedOrder(DatabaseEngine.MYSQL, strategy, "nowait: true"))
                .isEqualTo(Reason.LOCK_BUSY);
        assertThat(EngineLocksTest.runContendedOrder(DatabaseEngine.MYSQL, strategy, "timeout: 1s, fair: true"))
                .isEqualTo(Reason.LOCK_TIMEOUT);
    }

    @Test
    void redissonLeaseExpiresWithoutWatchdog() throws SQLException {
        try (TestShop shop =
                new TestShop("{strategy: REDISSON, hold: 0s, pool.size: 2, lock: {lease: 200ms, watchdog: false}}")) {
            assertThat(placeTwoBlockedOrders(shop, () -> await().until(() -> countRowLockWaits() == 2)))
                    .as("a failed unlock does not fail the order")
                    .containsOnly(Reason.PLACED);
            assertThat(shop.runAudit().hasViolations()).isTrue();
        }
    }

    @Test
    void redissonWatchdogRenewsLease() throws SQLException {
        try (TestShop shop =
                new TestShop("{strategy: REDISSON, hold: 0s, pool.size: 2, lock: {lease: 3s, watchdog: true}}")) {
            assertThat(placeTwoBlockedOrders(
                            shop, () -> await().during(Duration.ofMillis(3_500)).until(() -> countRowLockWaits() == 1)))
                    .containsOnly(Reason.PLACED);
            assertThat(shop.runAudit().hasViolations()).isFalse();
        }
    }

    /** Each order that holds the Redis lock waits for the row lock, which is released after {@code whileBlocked}. */
    private static List<Reason> placeTwoBlockedOrders(TestShop shop, Runnable whileBlocked) throws SQLException {
        List<CompletableFuture<OrderResult>> orders;
        try (Connection _ = shop.lockRow()) {
            orders = List.of(shop.placeOrderAsync(1), shop.placeOrderAsync(2));
            whileBlocked.run();
        }
        return orders.stream().map(order -> order.join().reason()).toList();
    }

    private static int countRowLockWaits() {
        return TestServers.SQL.queryForObject(
                "SELECT COUNT(DISTINCT requesting_thread_id) FROM performance_schema.data_lock_waits", Integer.class);
    }

    @Test
    void readsOnDedicatedPoolSucceedAndOrdersBeyondQueueLimitAreShed() throws SQLException {
        try (TestShop shop = new TestShop(
                "{strategy: PESSIMISTIC, pool: {size: 1, reads: 1, timeout: 250ms}, admission: {limit: 1, queue: 1}}")) {
            Shop instance = shop.instances.getFirst();
            List<CompletableFuture<OrderResult>> orders;
            try (Connection _ = shop.lockRow()) {
                orders = LongStream.rangeClosed(1, 5)
                        .mapToObj(shop::placeOrderAsync)
                        .toList();
                await().until(() ->
                        orders.stream().filter(CompletableFuture::isDone).count() == 3
                                && instance.getPoolCounts().active() == 1);

                assertThat(instance.readStock(0).error()).isNull();
                assertThat(instance.getPoolCounts().pending()).isZero();
            }

            assertThat(orders)
                    .extracting(order -> order.join().reason())
                    .containsExactlyInAnyOrder(Reason.PLACED, Reason.PLACED, Reason.SHED, Reason.SHED, Reason.SHED);
        }
    }

    @Test
    void appliesIsolationLevelToTransaction() throws SQLException {
        try (TestShop shop = new TestShop("{strategy: PESSIMISTIC, database.isolation: READ COMMITTED}");
                Connection _ = shop.lockRow()) {
            var _ = shop.placeOrderAsync(1);

            await().pollInterval(Duration.ofMillis(200))
                    .until(() -> TestServers.SQL
                            .queryForList(
                                    "SELECT trx_isolation_level FROM information_schema.innodb_trx WHERE trx_state = 'LOCK WAIT'",
                                    String.class)
                            .equals(List.of("READ COMMITTED")));
        }
    }

    @Test
    void batchSharesOneTransactionAndOnlyDuplicateIdFails() throws SQLException {
        try (TestShop shop = new TestShop("{strategy: COMBINING, hold: 0s}")) {
            assertThat(placeBatch(shop, 1, 2, 3, 4)).containsOnly(Reason.PLACED);
            assertThat(TestServers.SQL.queryForObject(
                            "SELECT version FROM " + shop.getTableName("products") + " WHERE id = 1", Integer.class))
                    .isEqualTo(1);

            assertThat(placeBatch(shop, 5, 2, 6)).containsExactly(Reason.PLACED, Reason.DUPLICATE_ID, Reason.PLACED);
            assertThat(shop.countStoredOrders()).isEqualTo(6);
            assertThat(shop.instances.getFirst().readStock(1).quantity()).isEqualTo(1_000_000_000 - 6);
        }
    }

    private static List<Reason> placeBatch(TestShop shop, long... ids) throws SQLException {
        List<CompletableFuture<OrderResult>> orders;
        try (Connection _ = shop.lockRow()) {
            orders = Arrays.stream(ids)
                    .mapToObj(id -> CompletableFuture.supplyAsync(
                            () -> shop.sendOrder(id, Durations.MINUTE), Thread::startVirtualThread))
                    .toList();
            await().during(Duration.ofMillis(100))
                    .until(() -> shop.instances.getFirst().getInFlightCount() == ids.length);
            assertThat(orders).as("no order completes before the commit").noneMatch(CompletableFuture::isDone);
        }
        return orders.stream().map(order -> order.join().reason()).toList();
    }

    @Test
    void releasesReservationAfterConnectionLossOnlyOnceRowIsConfirmedAbsent() throws SQLException {
        try (TestShop shop =
                new TestShop("{strategy: REDIS_LUA, hold: 0s, stock.initial: 1, database.foreign-key: true}")) {
            try (Connection _ = shop.lockRow()) {
                CompletableFuture<OrderResult> killedOrder = shop.placeOrderAsync(1);
                String insertSessionsQuery =
                        "SELECT id FROM information_schema.processlist WHERE info LIKE 'INSERT INTO%'";
                TestServers.SQL.execute("KILL "
                        + await().until(
                                        () -> TestServers.SQL.queryForList(insertSessionsQuery, Long.class),
                                        ids -> !ids.isEmpty())
                                .getFirst());

                assertThat(killedOrder.join().getStatus()).isEqualTo(Status.UNKNOWN);
                assertThat(shop.placeOrder(2).reason()).isEqualTo(Reason.SOLD_OUT);
            }

            assertThat(shop.runAudit().violations()).isEmpty();
            assertThat(shop.instances.getFirst().readStock(1).quantity()).isEqualTo(1);
        }
    }
}
