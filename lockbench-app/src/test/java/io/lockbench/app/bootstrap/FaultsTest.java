package io.lockbench.app.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lockbench.adapters.report.FindingFormatter;
import io.lockbench.app.TestServers;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.RunStatus;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Trial;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.OrderResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests fault injection on the shared test servers. */
class FaultsTest {
    private static final List<String> FAULT_TOLERANT_STRATEGIES = List.of(
            "PESSIMISTIC",
            "OPTIMISTIC",
            "ATOMIC_UPDATE",
            "GATED_PESSIMISTIC",
            "SLOTTED",
            "SERIALIZABLE",
            "REDIS_FENCED",
            "NAMED_LOCK",
            "RESERVE_THEN_CONFIRM",
            "COMBINING");

    private static final List<String> FAULTS = List.of(
            "kind: slow-hold, lasting: 150ms",
            "kind: pause-instance, lasting: 300ms",
            "kind: kill-database",
            "kind: partition, lasting: 300ms",
            "kind: cut",
            "kind: cut-after-commit, share: 20%",
            "kind: restart-redis",
            "kind: redis-failover",
            "kind: latency, delay: 20ms, lasting: 300ms",
            "kind: kill-instance");

    @TempDir
    private Path directory;

    /** Runs one trial per index, with less stock than orders. Each fault starts at a seeded point and outlasts the lease. */
    private List<Trial> runFaultTrials(DatabaseEngine engine, int seed, List<Integer> indexes) {
        SplittableRandom random = new SplittableRandom(seed);
        StringBuilder yaml = new StringBuilder("""
                database.engine: %s
                seed: %s
                instances: 2
                repeats: 1
                warmup: 0s
                probe.rate: 0
                hold: 2ms
                pool.size: 4
                lock.lease: 100ms
                stock.initial: 45
                storm: {orders: 60, writers: 6}
                variants:
                """.formatted(engine.getKey(), seed));
        for (int trial : indexes) {
            String fault = FAULTS.get(trial % FAULTS.size());
            // The offset pairs every strategy with every fault.
            int strategyIndex = (trial + trial / FAULTS.size()) % FAULT_TOLERANT_STRATEGIES.size();
            String strategy = fault.contains("redis") ? "REDIS_FENCED" : FAULT_TOLERANT_STRATEGIES.get(strategyIndex);
            yaml.append("  trial %s: {strategy: %s, faults: [{%s, after: %s%%}]}\n"
                    .formatted(trial, strategy, fault, random.nextInt(5, 40)));
        }
        Assessment assessment = TestServers.runScenario(TestServers.parseScenario(yaml.toString()), directory);
        assertThat(assessment.result().state()).as(assessment.result().error()).isEqualTo(Result.State.FINISHED);
        assertThat(assessment.result().trials()).hasSameSizeAs(indexes).allSatisfy(trial -> {
            assertThat(trial.audit().violations()).as(trial.variant()).isEmpty();
            assertThat(trial.audit().storedOrders()).as(trial.variant()).isBetween(1L, 45L);
        });
        return assessment.result().trials();
    }

    static Stream<Arguments> listFaultIndexesByEngine() {
        List<Integer> indexes = IntStream.range(0, FAULTS.size()).boxed().toList();
        return Stream.of(
                Arguments.of(DatabaseEngine.MYSQL, indexes),
                // The other faults do not depend on the engine.
                Arguments.of(
                        DatabaseEngine.POSTGRESQL,
                        indexes.stream()
                                .filter(index -> FAULTS.get(index).matches(".*(database|cut).*"))
                                .toList()));
    }

    @ParameterizedTest
    @MethodSource("listFaultIndexesByEngine")
    void faultTolerantStrategiesPassUnderEachFaultKind(DatabaseEngine engine, List<Integer> indexes) {
        List<String> contentsBefore = TestServers.listContents().stream()
                .filter(name -> !name.contains(":"))
                .toList();
        List<Integer> untriggeredIndexes = new ArrayList<>(indexes);
        // On a loaded machine a storm can end before the fault's thread runs, so such a trial is repeated.
        for (int seed = 0; seed < 4 && !untriggeredIndexes.isEmpty(); seed++) {
            runFaultTrials(engine, seed, untriggeredIndexes).stream()
                    .filter(Trial::isValid)
                    .forEach(trial ->
                            untriggeredIndexes.removeIf(index -> trial.variant().equals("trial " + index)));
        }
        assertThat(untriggeredIndexes)
                .map(FAULTS::get)
                .as("faults that never fired")
                .isEmpty();
        assertThat(TestServers.listContents()).isEqualTo(contentsBefore);
    }

    @Test
    @Tag("full")
    void faultTolerantStrategiesPass200SeededTrialsOnMySql() {
        runSoak(DatabaseEngine.MYSQL, 200);
    }

    @Test
    @Tag("full")
    void faultTolerantStrategiesPass100SeededTrialsOnPostgreSql() {
        runSoak(DatabaseEngine.POSTGRESQL, 100);
    }

    /** Runs batches of 70 trials, and requires a fault to fire in at least {@code minTrialCount}. */
    private void runSoak(DatabaseEngine engine, int minTrialCount) {
        List<Trial> validTrials = IntStream.range(0, Math.ceilDiv(minTrialCount, 70))
                .mapToObj(batch -> 10 + 70 * batch)
                .flatMap(startIndex ->
                        runFaultTrials(
                                engine,
                                startIndex,
                                IntStream.range(startIndex, startIndex + 70)
                                        .boxed()
                                        .toList())
                                .stream())
                .filter(Trial::isValid)
                .toList();
        System.out.println("Fault trials that fired: %s, with %s unknown orders, of which %s were stored"
                .formatted(
                        validTrials.size(),
                        validTrials.stream()
                                .mapToLong(trial -> trial.measurement().writes().countByStatus(Status.UNKNOWN))
                                .sum(),
                        validTrials.stream()
                                .mapToLong(trial -> trial.audit().unknownStored())
                                .sum()));
        assertThat(validTrials).hasSizeGreaterThanOrEqualTo(minTrialCount);
    }

    @Test
    @Tag("full")
    void reservationsPassAuditAfterKilledInstanceAndLostCommits() {
        Assessment assessment = TestServers.runScenario(TestServers.parseScenario("""
                strategy: RESERVE_THEN_CONFIRM
                variants:
                  killed: {faults: [{kind: kill-instance, after: 30%}]}
                  lost commits: {faults: [{kind: cut-after-commit, share: 20%}]}
                instances: 2
                repeats: 1
                warmup: 0s
                probe.rate: 0
                hold: {p50: 50ms, p99: 200ms}
                stock: {initial: 30, declined: 20%}
                storm: {orders: 60, writers: 10}
                """), directory);

        assertThat(assessment.result().trials()).hasSizeGreaterThanOrEqualTo(2).allSatisfy(trial -> {
            assertThat(trial.audit().violations()).as(trial.variant()).isEmpty();
            assertThat(trial.measurement().writes().reasons())
                    .containsKeys(Reason.PLACED, Reason.REJECTED, Reason.SOLD_OUT);
        });
    }

    @Test
    void untriggeredFaultInvalidatesTrial() {
        Assessment assessment = TestServers.runScenario(
                TestServers.parseScenario(
                        "{strategy: PESSIMISTIC, via: direct, warmup: 0s, probe.rate: 0, repeats: 1, storm: {orders: 2, writers: 1}, faults: [{kind: cut, at: 10m}]}"),
                directory);
        assertThat(assessment.getGrade()).isEqualTo(RunStatus.Grade.NOT_MEASURED);
        assertThat(FindingFormatter.formatVerdict(assessment))
                .anyMatch(line -> line.contains("the fault cut never fired"));
    }

    @Test
    void latencyIsAddedToEveryRoundTrip() {
        Assessment assessment = TestServers.runScenario(
                TestServers.parseScenario(
                        "{strategy: PESSIMISTIC, via: direct, hold: 0s, warmup: 0s, probe.rate: 0, repeats: 1, storm: {orders: 2, writers: 1}, latency: 50ms}"),
                directory);
        // BEGIN, SELECT, UPDATE, INSERT and COMMIT. Only a lower bound is asserted, so that a slow machine cannot fail
        // the test.
        assertThat(assessment
                        .rows()
                        .getFirst()
                        .getWriteLatency()
                        .getPercentileMillis(50)
                        .toComparableValue())
                .isGreaterThan(250);
    }

    @Test
    void expiredReservationIsReleasedAndItsLateInsertIsRejected() {
        try (TestShop shop = new TestShop("{strategy: REDIS_LUA, hold: 0s, stock.initial: 2}")) {
            String prefix = "lockbench:" + shop.id + ":";
            assertThat(shop.placeOrder(1).reason()).isEqualTo(Reason.PLACED);
            // Order 1 was stored, and order 2 only reserved, by an instance that then crashed. Both reservations have
            // expired.
            TestServers.REDIS.hset(prefix + "stock", "1", "0");
            TestServers.REDIS.hset(prefix + "reservations", Map.of("1", "1 1 1 0 7", "2", "2 1 1 0 7"));

            await().until(() -> TestServers.REDIS.hlen(prefix + "reservations") == 0);
            assertThat(TestServers.REDIS.hget(prefix + "stock", "1")).isEqualTo("1");
            assertThat(shop.placeOrder(2).reason()).isEqualTo(Reason.DUPLICATE_ID);
            assertThat(shop.runAudit().violations()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void cutAfterCommitAffectsAutocommitInsertOfRedisLua(DatabaseEngine engine) {
        Trial trial = runTrial("""
                {database.engine: %s, strategy: REDIS_LUA, via: direct, hold: 100ms, storm: {orders: 5, writers: 1},
                 faults: [{kind: cut-after-commit, share: 100%%}], warmup: 0s, probe.rate: 0, repeats: 1}""".formatted(engine.getKey()));

        assertThat(trial.measurement().writes().countByStatus(Status.UNKNOWN))
                .isPositive()
                .isEqualTo(trial.audit().unknownStored());
        assertThat(trial.audit().storedOrders()).isEqualTo(5);
        assertThat(trial.audit().violations()).isEmpty();
    }

    @Test
    void mySqlSpellingsAffectPostgreSqlVariant() {
        Trial trial = runTrial("""
                {database.engine: postgresql, strategy: PESSIMISTIC, via: direct, hold: 100ms, warmup: 0s, probe.rate: 0,
                 repeats: 1, storm: {orders: 10, writers: 2},
                 faults: [{kind: latency, server: mysql, delay: 1ms}, {kind: kill-mysql, after: 20%}]}""");

        assertThat(trial.isValid()).as("both faults fired").isTrue();
        assertThat(trial.measurement().writes().countByStatus(Status.PLACED)).isLessThan(10);
        assertThat(trial.audit().violations()).isEmpty();
    }

    private Trial runTrial(String yaml) {
        Result result = TestServers.runScenario(TestServers.parseScenario(yaml), directory)
                .result();
        assertThat(result.state()).as(result.error()).isEqualTo(Result.State.FINISHED);
        return result.trials().getFirst();
    }

    @Test
    void finalAuditResolvesUnexpiredReservationsOfKilledInstance() {
        try (TestShop shop = new TestShop("{strategy: REDIS_LUA, hold: 0s, stock.initial: 2}")) {
            String prefix = "lockbench:" + shop.id + ":";
            shop.placeOrder(1);
            shop.instances.getFirst().drainOrders();
            // Order 1 was stored and order 2 was only reserved. Neither reservation ever expires.
            String suffix = " 1 1 " + Long.MAX_VALUE + " 7";
            TestServers.REDIS.hset(prefix + "stock", "1", "0");
            TestServers.REDIS.hset(prefix + "reservations", Map.of("1", "1" + suffix, "2", "2" + suffix));

            assertThat(shop.instances.getFirst().readIfIdle(() -> true)).isEmpty();
            assertThat(shop.runAudit().violations()).isEmpty();
            assertThat(TestServers.REDIS.hlen(prefix + "reservations")).isZero();
            assertThat(TestServers.REDIS.hget(prefix + "stock", "1")).isEqualTo("1");
        }
    }

    @Test
    void fencedLockRecoversWhenRedisLosesItsCounter() {
        try (TestShop shop = new TestShop("{strategy: REDIS_FENCED, hold: 0s}")) {
            shop.runStorm(20, 1);
            TestServers.REDIS.del("lockbench:" + shop.id + ":tally");
            assertThat(shop.placeOrder(21))
                    .extracting(OrderResult::reason, OrderResult::attempts)
                    .containsExactly(Reason.PLACED, 2);
        }
    }
}
