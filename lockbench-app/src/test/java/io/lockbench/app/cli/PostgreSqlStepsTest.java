package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.lockbench.adapters.scenario.Overrides;
import io.lockbench.adapters.scenario.ScenarioSource;
import io.lockbench.app.TestServers;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Trial;
import io.lockbench.domain.invariant.EvidenceGap;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.operation.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the steps and setup scripts whose effect depends on PostgreSQL's behavior. */
class PostgreSqlStepsTest {
    private static final String BASE_SCENARIO = """
            database.engine: postgresql
            repeats: 1
            warmup: 0s
            pool.size: 2
            """;

    @TempDir
    private Path directory;

    private List<Trial> runTrials(String yaml) throws IOException {
        Path file = Files.writeString(directory.resolve("mine.yaml"), BASE_SCENARIO + yaml);
        Result result = TestServers.runScenario(
                        ScenarioSource.readFile(file).resolveScenario(Overrides.NONE), directory)
                .result();
        assertThat(result.error()).isNull();
        return result.trials();
    }

    private static void assertPassedWith(Trial trial, Map<Reason, Long> expectedReasons) {
        assertThat(trial.audit().violations()).isEmpty();
        assertThat(trial.measurement().writes().reasons())
                .as("%s", trial.measurement().writes().errors())
                .isEqualTo(expectedReasons);
    }

    @Test
    void onlyLockingTheParentRowPreventsOverlappingBookings() throws IOException {
        String variant = """
                  %s:
                    transaction.steps:
                      - SELECT id FROM courts %s
                      - SELECT id FROM bookings WHERE hours && int4range(9, 11) %s
                      - {when: rows > 0, then: sold-out}
                      - hold
                      - INSERT INTO bookings VALUES (:order, int4range(9, 11))
                """;

        List<Trial> trials = runTrials(
                """
                hold: 500ms
                storm: {orders: 2, writers: 2}
                sql.setup:
                  - CREATE TABLE courts AS SELECT 1 AS id
                  - CREATE TABLE bookings (id bigint PRIMARY KEY, hours int4range)
                sql.checks.disjoint: SELECT a.id FROM bookings a JOIN bookings b ON a.id < b.id AND a.hours && b.hours
                variants:
                """ + variant.formatted("unlocked", "", "") + variant.formatted("lock-bookings", "", "FOR UPDATE")
                        + variant.formatted("lock-court", "FOR UPDATE", ""));

        assertThat(trials)
                .filteredOn(trial -> trial.audit().violations().isEmpty())
                .extracting(Trial::variant)
                .containsExactly("lock-court");
        assertThat(trials).hasSize(3);
    }

    @Test
    void dumpRunsWithItsRowsTriggersAndSequences() throws IOException {
        try (InputStream dump = getClass().getResourceAsStream("/postgresql/pg_dump-18-clean.sql")) {
            Files.copy(dump, directory.resolve("dump.sql"));
        }

        assertPassedWith(runTrials("""
                storm: {orders: 2, writers: 1}
                sql.setup: [{file: dump.sql}, INSERT INTO products (stock) VALUES (7)]
                transaction.steps: UPDATE products SET stock = stock - f(:units) WHERE id = 3 OR doc ? 'a'
                sql.checks:
                  updated: {assert: SELECT sum(stock) = 108 FROM products}
                  logged: {assert: SELECT count(*) = 4 FROM audit.log}
                  copied: {assert: "SELECT name LIKE E'it''s\\\\t%' AND length(b) = 2 FROM products WHERE id = 1"}
                """).getFirst(), Map.of(Reason.PLACED, 2L));
    }

    @Test
    void valuesSurviveReadingComparingAndBinding() throws IOException {
        Files.writeString(directory.resolve("users.csv"), "code,number\n007,42\n");

        assertPassedWith(runTrials("""
                storm: {orders: 7, writers: 1}
                parameters.user: {csv: users.csv, pick: random}
                sql.setup: |
                  CREATE TYPE mood AS ENUM ('ok');
                  CREATE TABLE items (u uuid, j jsonb, t timestamptz, n numeric, f bool, b bytea, a int[], m mood, z int, s text);
                  INSERT INTO items VALUES (gen_random_uuid(), '{"k": "it''s\\\\n"}', '2024-03-01 12:00:00.5+09', 0.10, true, '\\x00ff', '{1,2}', 'ok', NULL, '42');
                transaction.steps:
                  - SELECT *, :order + :units AS nextId FROM items WHERE s = :user.number AND a[1] < :user.code LIMIT :units
                  - {when: "t != '2024-03-01T03:00:00.5Z'", then: wrong-result}
                  - {when: n != 0.1, then: wrong-result}
                  - {when: f != true, then: wrong-result}
                  - {when: m != 'ok', then: wrong-result}
                  - {when: nextId <= order, then: wrong-result}
                  - SELECT :j ? 'k' AND :t + interval '1 day' > :t AND :a[2] = 2 AND :z IS NULL AND concat(:user.code) = '007' AS typed
                  - {when: typed != true, then: wrong-result}
                  - INSERT INTO items VALUES (:u, :j, :t, :n, :f, :b, :a, :m, :z, :user.number)
                sql.checks.identical: {assert: SELECT count(DISTINCT items::text) = 1 AND count(*) = 8 FROM items}
                """).getFirst(), Map.of(Reason.PLACED, 7L));
    }

    @Test
    void moneyAndIntervalsAreComparedByValueAndEnumsAreNotOrderedAsText() throws IOException {
        assertPassedWith(runTrials("""
                storm: {orders: 2, writers: 1}
                sql.setup: CREATE TYPE priority AS ENUM ('low', 'high')
                transaction.steps:
                  - SELECT 90::money AS balance, 1000.5::money AS price, (-0.05)::money AS debt, interval '1 month' AS term, interval '9 days' AS quota, 'low'::priority AS level
                  - {when: balance >= price, then: wrong-result}
                  - {when: debt != -0.05, then: wrong-result}
                  - {when: term <= quota, then: wrong-result}
                  - SELECT :price + :debt AS total, :term - :quota AS remaining
                  - {when: total != 1000.45, then: wrong-result}
                  - {when: remaining != '21 days', then: wrong-result}
                  - {when: order == 1, then: commit}
                  - {when: level > 'high', then: wrong-result}
                """).getFirst(), Map.of(Reason.PLACED, 1L, Reason.ERROR, 1L));
    }

    @Test
    void committedWriteOfFunctionIsPlacedDespiteLaterRollback() throws IOException {
        assertPassedWith(runTrials("""
                storm: {orders: 1, writers: 1}
                sql.setup: |
                  CREATE TABLE orders (id bigint);
                  CREATE FUNCTION buy(i bigint) RETURNS void LANGUAGE sql AS 'INSERT INTO orders VALUES (i)';
                transaction.steps: ['SELECT buy(:order)', commit, SELECT 1, rollback]
                """).getFirst(), Map.of(Reason.PLACED, 1L));
    }

    @Test
    void handledErrorKeepsTransactionAndErrorFromCommitIsKnownRollback() throws IOException {
        assertPassedWith(runTrials("""
                storm: {orders: 4, writers: 1}
                sql.setup: |
                  CREATE TABLE orders (id bigint PRIMARY KEY, slot int UNIQUE DEFERRABLE INITIALLY DEFERRED);
                  CREATE TABLE ranges (hours int4range, EXCLUDE USING gist (hours WITH &&));
                  CREATE SEQUENCE commits;
                  CREATE FUNCTION fail_once() RETURNS trigger LANGUAGE plpgsql AS $$
                    BEGIN IF nextval('commits') = 1 THEN RAISE serialization_failure; END IF; RETURN NULL; END $$;
                  CREATE CONSTRAINT TRIGGER fail_once AFTER INSERT ON orders INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION fail_once();
                transaction.steps:
                  - {run: 'INSERT INTO orders VALUES (:order, least(:order, 3)) RETURNING id', on-error: {23505: continue}}
                  - {run: 'INSERT INTO orders VALUES (:id)', on-error: {23505: continue}}
                  - {run: "INSERT INTO ranges VALUES ('[1,2)')", on-error: {exclusion-violation: commit}}
                sql.checks.stored: {assert: SELECT sum(id) = 6 FROM orders}
                """).getFirst(), Map.of(Reason.PLACED, 3L, Reason.ERROR, 1L));
    }

    @Test
    void failureAfterAutocommitWriteThatReturnsRowsIsUnknown() throws IOException {
        assertPassedWith(runTrials("""
                storm: {orders: 2, writers: 1}
                sql.setup: CREATE TABLE jobs AS SELECT 1 AS id
                transaction.autocommit: true
                transaction.steps: [DELETE FROM jobs RETURNING id, SELECT 1 / 0]
                """).getFirst(), Map.of(Reason.FAILED_AFTER_COMMIT, 1L, Reason.ERROR, 1L));
    }

    @Test
    void settingsOfPerOrderSetupDoNotReachOrders() throws IOException {
        assertPassedWith(runTrials("""
                storm: {orders: 3, writers: 1}
                lock.timeout: 7s
                sql.setup: CREATE TABLE t (id int PRIMARY KEY); SET lock_timeout = 0; SET app.tenant = 'a'; SET search_path = ''
                transaction:
                  schema: per-order
                  isolation: serializable
                  steps:
                    - INSERT INTO t VALUES (1)
                    - SELECT concat_ws(' ', current_setting('lock_timeout'), current_setting('transaction_isolation'), current_setting('app.tenant')) AS settings
                    - {when: settings != '7s serializable ', then: wrong-result}
                """).getFirst(), Map.of(Reason.PLACED, 3L));
    }

    @Test
    void deadlineCancelsAdvisoryLockWaitAndOnlySessionLockLeaks() throws IOException {
        List<Trial> trials = runTrials("""
                storm: {orders: 1, deadline: 500ms}
                variants:
                  transaction-level:
                    transaction.steps:
                      - SELECT pg_advisory_xact_lock(1)
                      - {run: SELECT pg_advisory_lock(1), connection: second}
                  session-level:
                    transaction.steps: ['SELECT pg_advisory_lock(:product, :units)', SELECT pg_sleep(100)]
                """);

        assertThat(trials).hasSize(2).allSatisfy(trial -> {
            assertThat(trial.measurement().writes().reasons()).containsOnlyKeys(Reason.DEADLINE);
            assertThat(trial.audit().countViolations(Rule.NO_LEAKED_LOCK))
                    .isEqualTo(trial.variant().equals("session-level") ? 1 : 0);
        });
    }

    @Test
    void overlappingReadsDoNotTestWriteThroughView() throws IOException {
        List<Trial> trials = runTrials("""
                sql:
                  setup:
                    - CREATE TABLE counter AS SELECT 0 AS n
                    - CREATE FUNCTION increment() RETURNS int LANGUAGE sql AS 'UPDATE counter SET n = n + 1 RETURNING n'
                    - CREATE VIEW next_number AS SELECT increment() AS n
                  checks: {not-negative: {assert: SELECT n >= 0 FROM counter}}
                operations:
                  write: {steps: [SELECT n FROM next_number, hold]}
                  read: {steps: [SELECT n FROM counter, hold]}
                hold: 20ms
                storm: {orders: 40, writers: 8}
                variants:
                  frequent-writes: {}
                  rare-writes: {operations.read.weight: 1000000}
                """);

        assertThat(trials)
                .extracting(Trial::variant, trial -> trial.audit().gaps())
                .containsExactlyInAnyOrder(
                        tuple("frequent-writes", List.of()),
                        tuple("rare-writes", List.of(EvidenceGap.NO_OPERATION_OVERLAP)));
    }

    @Test
    void overlappingWritesDoNotTestMigrationThatRanAlone() throws IOException {
        List<Trial> trials = runTrials("""
                sql:
                  setup: [CREATE TABLE counter AS SELECT 0 AS n]
                  checks: {not-negative: {assert: SELECT n >= 0 FROM counter}}
                operations:
                  write: {steps: [UPDATE counter SET n = n + 1, hold]}
                  backfill: {at: 1500ms, steps: [SELECT n FROM counter, 'UPDATE counter SET n = :n * 2']}
                hold: 30ms
                storm:
                  stages: [{duration: 100ms, rate: 50}, {duration: 2400ms, rate: 0}, {duration: 100ms, rate: 20}]
                variants:
                  alone: {}
                  concurrent: {operations.backfill.at: 50ms}
                """);

        assertThat(trials)
                .extracting(Trial::variant, trial -> trial.audit().gaps())
                .containsOnly(
                        tuple("alone", List.of(EvidenceGap.NO_OPERATION_OVERLAP)), tuple("concurrent", List.of()));
    }
}
