package io.lockbench.app.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.lockbench.domain.Durations;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.stock.strategy.Strategies;
import io.lockbench.domain.workload.stock.strategy.StrategyType;
import io.lockbench.domain.workload.stock.strategy.Traits;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Verifies the declared traits of every registered strategy on real servers of each engine. */
@ParameterizedClass
@EnumSource(DatabaseEngine.class)
class StrategyContractTest {
    private static final int ORDER_COUNT = Boolean.getBoolean("full") ? 2_000 : 200;
    private static final List<Integer> QUANTITIES =
            Boolean.getBoolean("full") ? List.of(1, 3, 7, 100, 101) : List.of(7, 100);

    private final DatabaseEngine engine;

    StrategyContractTest(DatabaseEngine engine) {
        this.engine = engine;
    }

    static Stream<String> listAllStrategies() {
        return findStrategyNames(_ -> true);
    }

    static Stream<String> listSafeStrategies() {
        return findStrategyNames(traits -> traits.isSafeOn(1));
    }

    static Stream<String> listExclusiveStrategies() {
        return findStrategyNames(traits -> traits.holdConcurrency() == Traits.HoldConcurrency.EXCLUSIVE);
    }

    static Stream<String> listUnsafeOnTwoInstances() {
        return findStrategyNames(traits -> !traits.isSafeOn(2));
    }

    private static Stream<String> findStrategyNames(Predicate<Traits> traits) {
        return Strategies.ALL.stream()
                .filter(type -> traits.test(type.traits()))
                .map(StrategyType::name);
    }

    private TestShop createShop(String strategy, String settings) {
        return new TestShop(
                engine, "{strategy: " + strategy + ", pool.size: 4, retry: {base: 1ms, cap: 20ms}, " + settings + "}");
    }

    @ParameterizedTest
    @MethodSource("listAllStrategies")
    void placesSequentialOrdersUntilSoldOut(String strategy) {
        try (TestShop shop = createShop(strategy, "hold: 0s, stock: {initial: 7, quantity: 3}")) {
            assertThat(shop.placeOrder(1).reason()).isEqualTo(Reason.PLACED);
            assertThat(shop.countStoredOrders() == 1)
                    .as("stored when acknowledged")
                    .isEqualTo(Strategies.findByName(strategy).traits().durable());
            assertThat(shop.placeOrder(2).reason()).isEqualTo(Reason.PLACED);
            assertThat(shop.placeOrder(3).reason()).isEqualTo(Reason.SOLD_OUT);

            assertThat(shop.runAudit().violations()).isEmpty();
            assertThat(shop.instances.getFirst().readStock(1).quantity()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @MethodSource("listAllStrategies")
    void duplicateOrderIdDoesNotDecrementStock(String strategy) {
        try (TestShop shop = createShop(strategy, "hold: 0s")) {
            shop.placeOrder(1);

            assertThat(shop.sendOrder(1, Durations.MINUTE).reason()).isEqualTo(Reason.DUPLICATE_ID);
            assertThat(shop.runAudit().violations()).isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("listSafeStrategies")
    void sellsExactlyAvailableStockUnderContention(String strategy) {
        int maxInstanceCount = Strategies.findByName(strategy).traits().isSafeOn(2) ? 2 : 1;
        for (int quantity : QUANTITIES) {
            int instanceCount = quantity == 100 ? 1 : maxInstanceCount;
            try (TestShop shop = createShop(
                    strategy,
                    "hold: 0s, instances: %s, stock: {initial: 100, quantity: %s}"
                            .formatted(instanceCount, quantity))) {
                Map<Reason, Long> countsByReason = shop.runStorm(ORDER_COUNT, 50);

                assertThat(countsByReason.getOrDefault(Reason.PLACED, 0L)).isEqualTo(100 / quantity);
                assertThat(countsByReason.get(Reason.SOLD_OUT)).isEqualTo(ORDER_COUNT - 100 / quantity);
                assertThat(shop.runAudit().violations()).isEmpty();
            }
        }
    }

    @ParameterizedTest
    @MethodSource("listSafeStrategies")
    void tracksStockPerProduct(String strategy) {
        try (TestShop shop = createShop(strategy, "hold: 1ms, stock: {products: 5, initial: 10}")) {
            assertThat(shop.runStorm(100, 20)).containsOnly(entry(Reason.PLACED, 50L), entry(Reason.SOLD_OUT, 50L));
            assertThat(shop.runAudit().violations()).isEmpty();
        }
    }

    @Test
    void combiningBatchesOfTwoInstancesSellEveryProductWithoutDeadlock() {
        try (TestShop shop = createShop(
                "COMBINING",
                "hold: 0s, instances: 2, retry.attempts: 1, stock: {products: 40, initial: 16, quantity: 3}")) {
            assertThat(shop.runStorm(800, 100)).containsOnly(entry(Reason.PLACED, 200L), entry(Reason.SOLD_OUT, 600L));
            assertThat(shop.runAudit().violations()).isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("listAllStrategies")
    void declinedOrderIsRejectedAfterItsHoldAndTakesNoStock(String strategy) {
        try (TestShop shop = createShop(strategy, "hold: 1ms, stock: {initial: 20, declined: 50%}")) {
            Map<Reason, List<OrderResult>> resultsByReason = LongStream.rangeClosed(1, 12)
                    .mapToObj(shop::placeOrder)
                    .collect(Collectors.groupingBy(OrderResult::reason));

            assertThat(resultsByReason).containsOnlyKeys(Reason.PLACED, Reason.REJECTED);
            assertThat(resultsByReason.get(Reason.REJECTED))
                    .allMatch(result -> result.timings().holdNanos() > 0);
            assertThat(shop.runAudit().violations()).isEmpty();
            assertThat(shop.instances.getFirst().readStock(1).quantity())
                    .isEqualTo(20 - resultsByReason.get(Reason.PLACED).size());
        }
    }

    @ParameterizedTest
    @MethodSource("listAllStrategies")
    void soldOutFollowsHoldOnlyWhereDeclared(String strategy) {
        // The first holds outlast the lease, which REDIS_FENCED needs to run two holds for the last unit.
        try (TestShop shop = createShop(strategy, "hold: 0s, lock.lease: 100ms, stock.initial: 1, instances: 2")) {
            List<CompletableFuture<OrderResult>> results = LongStream.of(1, 2)
                    .mapToObj(id -> shop.placeSlowOrderAsync(id, Duration.ofMillis(400)))
                    .toList();

            assertThat(results.stream().map(CompletableFuture::join).toList().stream()
                            .anyMatch(result -> result.reason() == Reason.SOLD_OUT
                                    && result.timings().holdNanos() > 0))
                    .isEqualTo(Strategies.findByName(strategy).traits().holdsBeforeSecuringStock());
        }
    }

    @ParameterizedTest
    @MethodSource("listUnsafeOnTwoInstances")
    void auditDetectsOversellWhereStrategyIsDeclaredUnsafe(String strategy) {
        // The hold is the race window; 500 ms is long enough on any machine.
        try (TestShop shop = createShop(strategy, "hold: 500ms, instances: 2, stock.initial: 1")) {
            shop.runStorm(2, 2);

            assertThat(shop.runAudit().countViolations(Rule.NO_OVERSELL)).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @MethodSource("listExclusiveStrategies")
    void exclusiveHoldsAreSerialized(String strategy) {
        try (TestShop shop = createShop(strategy, "hold: 100ms")) {
            long startNanos = System.nanoTime();
            assertThat(shop.runStorm(3, 3)).containsOnly(entry(Reason.PLACED, 3L));

            // Asserts only a lower bound, so a slow machine cannot fail the test.
            assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).isGreaterThan(Duration.ofMillis(300));
        }
    }
}
