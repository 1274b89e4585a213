package io.lockbench.app.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lockbench.app.TestServers;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests how the strategies' database locks behave on each engine. */
@ParameterizedClass
@EnumSource(DatabaseEngine.class)
class EngineLocksTest {
    private final DatabaseEngine engine;

    EngineLocksTest(DatabaseEngine engine) {
        this.engine = engine;
    }

    @ParameterizedTest
    @ValueSource(strings = {"PESSIMISTIC", "NAMED_LOCK"})
    void nowaitAttemptFailsWhenLockIsHeld(String strategy) {
        assertThat(runContendedOrder(engine, strategy, "nowait: true")).isEqualTo(Reason.LOCK_BUSY);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PESSIMISTIC", "NAMED_LOCK"})
    void attemptFailsAfterLockTimeout(String strategy) {
        assertThat(runContendedOrder(engine, strategy, "timeout: 1s")).isEqualTo(Reason.LOCK_TIMEOUT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PESSIMISTIC", "ATOMIC_UPDATE", "OPTIMISTIC", "COMBINING", "REDIS_FENCED", "SERIALIZABLE"})
    void deadlineEndsWaitForRowLockAndLeavesConnectionUsable(String strategy) throws SQLException {
        try (TestShop shop =
                new TestShop(engine, "{strategy: %s, hold: 0s, pool.size: 1, lock.timeout: 1h}".formatted(strategy))) {
            try (Connection _ = shop.lockRow()) {
                assertThat(shop.sendOrder(2, Duration.ofMillis(300)).getStatus())
                        .isEqualTo(Status.FAILED);
            }

            assertThat(shop.placeOrder(1).reason()).isEqualTo(Reason.PLACED);
            assertThat(shop.runAudit().violations()).isEmpty();
        }
    }

    /** Places two concurrent orders and returns the reason of the one that does not acquire the lock. */
    static Reason runContendedOrder(DatabaseEngine engine, String strategy, String lockSettings) {
        String hold = lockSettings.contains("nowait") ? "500ms" : "2s";
        try (TestShop shop = new TestShop(
                engine,
                "{strategy: %s, hold: %s, pool.size: 2, retry.attempts: 1, lock: {%s}}"
                        .formatted(strategy, hold, lockSettings))) {
            Map<Reason, Long> countsByReason = shop.runStorm(2, 2);

            assertThat(countsByReason.remove(Reason.PLACED)).isEqualTo(1);
            assertThat(shop.runAudit().violations()).isEmpty();
            return countsByReason.keySet().iterator().next();
        }
    }

    @Test
    void deadlineEndsWaitForNamedLock() throws SQLException {
        try (TestShop shop = new TestShop(engine, "{strategy: NAMED_LOCK, hold: 0s, pool.size: 2, lock.timeout: 1h}")) {
            CompletableFuture<OrderResult> holder;
            try (Connection _ = shop.lockRow()) {
                holder = shop.placeOrderAsync(1);
                await().until(() -> countLockWaits(shop) == 1);
                assertThat(shop.sendOrder(2, Duration.ofMillis(300)).reason())
                        .isIn(Reason.DEADLINE, Reason.LOCK_TIMEOUT);
            }
            assertThat(holder.join().reason()).isEqualTo(Reason.PLACED);
            assertThat(shop.runAudit().violations()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void insertFirstWithForeignKeyDeadlocksOnlyOnMySql(boolean insertFirst) throws SQLException {
        try (TestShop shop = new TestShop(
                engine,
                "{strategy: ATOMIC_UPDATE, retry: {backoff: fixed, base: 200ms}, database.foreign-key: true, database.insert-first: "
                        + insertFirst + "}")) {
            List<CompletableFuture<OrderResult>> orders;
            try (Connection _ = shop.lockRow()) {
                orders = List.of(shop.placeOrderAsync(1), shop.placeOrderAsync(2));
                await().until(() -> countLockWaits(shop) == 2);
            }
            assertThat(orders).allMatch(order -> order.join().reason() == Reason.PLACED);
            // Both inserts acquire a shared lock on the product. Only MySQL's blocks the other order's update.
            assertThat(orders.stream()
                            .mapToInt(order -> order.join().deadlocks())
                            .sum())
                    .isEqualTo(insertFirst && engine == DatabaseEngine.MYSQL ? 1 : 0);
            assertThat(shop.runAudit().violations()).isEmpty();
        }
    }

    @Test
    void serializableRetriesConflictWhateverConfiguredIsolation() {
        try (TestShop shop = new TestShop(
                engine, "{strategy: SERIALIZABLE, hold: 500ms, pool.size: 2, database.isolation: read-committed}")) {
            List<OrderResult> results = Stream.of(shop.placeOrderAsync(1), shop.placeOrderAsync(2))
                    .map(CompletableFuture::join)
                    .toList();
            assertThat(results).extracting(OrderResult::reason).containsOnly(Reason.PLACED);
            assertThat(results).extracting(OrderResult::attempts).containsExactlyInAnyOrder(1, 2);
            assertThat(shop.runAudit().violations()).isEmpty();
        }
    }

    @Test
    void defaultIsolationLevelIsThatOfServer() throws SQLException, ReflectiveOperationException {
        try (Connection connection = TestServers.getSql(engine).getDataSource().getConnection()) {
            ShopDefinition shop =
                    TestServers.parseShop("{strategy: PESSIMISTIC, database.engine: " + engine.getKey() + "}");
            assertThat(Connection.class
                            .getField("TRANSACTION_" + shop.database().isolation())
                            .getInt(null))
                    .isEqualTo(connection.getTransactionIsolation());
        }
    }

    private int countLockWaits(TestShop shop) {
        return shop.getSql()
                .queryForObject(
                        switch (engine) {
                            case MYSQL ->
                                "SELECT COUNT(*) FROM performance_schema.data_locks WHERE lock_status = 'WAITING'";
                            case POSTGRESQL -> "SELECT COUNT(*) FROM pg_locks WHERE NOT granted";
                        },
                        Integer.class);
    }
}
