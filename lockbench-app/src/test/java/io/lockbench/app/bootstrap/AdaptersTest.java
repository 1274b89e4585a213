package io.lockbench.app.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lockbench.app.TestServers;
import io.lockbench.domain.Durations;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.invariant.Violation;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.stock.shop.Shop;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Tests the failure handling of the MySQL and Redis adapters on real servers. */
class AdaptersTest {

    @Test
    void writerBlockedOnRowLockExhaustsPoolForOrdersAndUnrelatedReads() throws SQLException {
        try (TestShop shop = new TestShop("{strategy: PESSIMISTIC, pool: {size: 1, timeout: 250ms}}")) {
            Shop instance = shop.instances.getFirst();
            CompletableFuture<OrderResult> blockedOrder;
            try (Connection _ = shop.lockRow()) {
                blockedOrder = shop.placeOrderAsync(1);
                await().until(() -> instance.getPoolCounts().active() == 1);

                assertThat(instance.readStock(0).error()).isEqualTo("pool-timeout");
                assertThat(shop.placeOrder(2).reason()).isEqualTo(Reason.POOL_TIMEOUT);
                assertThat(shop.sendOrder(3, Duration.ofMillis(50)).reason()).isEqualTo(Reason.DEADLINE);
            }

            assertThat(blockedOrder.join().reason()).isEqualTo(Reason.PLACED);
            assertThat(blockedOrder.join().timings().databaseNanos())
                    .isGreaterThan(Duration.ofMillis(250).toNanos());
            assertThat(shop.runAudit().violations()).isEmpty();
        }
    }

    @Test
    void auditDetectsCorruptionInjectedIntoTables() {
        try (TestShop shop = new TestShop("{strategy: PESSIMISTIC, hold: 0s}")) {
            shop.runStorm(3, 1);
            TestServers.SQL.execute("UPDATE " + shop.getTableName("orders") + " SET id = 99 WHERE id = 2");
            TestServers.SQL.execute(
                    "UPDATE " + shop.getTableName("products") + " SET quantity = quantity + 1 WHERE id = 1");

            assertThat(shop.runAudit().violations())
                    .extracting(Violation::rule)
                    .containsExactly(Rule.NO_LOST_UPDATE, Rule.ACKNOWLEDGED_IS_STORED, Rule.STORED_WAS_ACCEPTED);
        }
    }

    @Test
    void formerHolderDoesNotReleaseNewOwnersLock() throws SQLException {
        try (TestShop shop = new TestShop("{strategy: REDIS_DISTRIBUTED, lock.lease: 1m}")) {
            String key = "lockbench:" + shop.id + ":lock:1";
            CompletableFuture<OrderResult> holderOrder;
            try (Connection _ = shop.lockRow()) {
                holderOrder = shop.placeOrderAsync(1);
                await().until(() -> TestServers.REDIS.pttl(key) > 0);
                TestServers.REDIS.set(key, "another owner");
            }

            assertThat(holderOrder.join().reason()).isEqualTo(Reason.PLACED);
            assertThat(TestServers.REDIS.get(key)).isEqualTo("another owner");
        }
    }

    @Test
    void readIsDiscardedIfAnotherInstanceCompletesOrderDuringIt() {
        try (TestShop shop = new TestShop("{strategy: REDIS_LUA, hold: 0s, instances: 2}")) {
            Shop auditor = shop.instances.getFirst();

            assertThat(auditor.readIfIdle(() -> {
                        OrderResult result = shop.placeOrder(1);
                        shop.instances.getLast().drainOrders();
                        return result;
                    }))
                    .isEmpty();
            assertThat(auditor.readIfIdle(shop::countStoredOrders)).contains(1L);
        }
    }

    @Test
    void instanceSettlesReservationOfItsOwnUnknownOrderBeforeExpiry() {
        try (TestShop shop = new TestShop("{strategy: REDIS_LUA, hold: 0s, stock.initial: 2}")) {
            // An unexpected error from an autocommit INSERT makes the outcome unknown.
            TestServers.SQL.execute("ALTER TABLE " + shop.getTableName("orders") + " ADD CHECK (quantity = 0)");
            assertThat(shop.sendOrder(1, Durations.HOUR).reason()).isEqualTo(Reason.COMMIT_LOST);

            assertThat(shop.instances.getFirst().readIfIdle(() -> true)).isPresent();
            assertThat(TestServers.REDIS.hget("lockbench:" + shop.id + ":stock", "1"))
                    .isEqualTo("2");
        }
    }

    @Test
    void drainWaitsForInFlightOrdersAndRejectsNewOrders() {
        try (TestShop shop = new TestShop("{strategy: PESSIMISTIC, hold: 500ms}")) {
            CompletableFuture<OrderResult> slowOrder = shop.placeOrderAsync(1);
            await().pollInterval(Durations.MILLISECOND)
                    .until(() -> slowOrder.isDone()
                            || shop.instances.getFirst().getPoolCounts().active() == 1);

            shop.instances.getFirst().drainOrders();

            assertThat(shop.countStoredOrders()).isEqualTo(1);
            assertThat(shop.sendOrder(2, Durations.MINUTE).reason()).isEqualTo(Reason.SHED);
        }
    }
}
