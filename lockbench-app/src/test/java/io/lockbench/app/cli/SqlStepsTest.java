package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.scenario.Overrides;
import io.lockbench.adapters.scenario.ScenarioSource;
import io.lockbench.app.TestServers;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Trial;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.operation.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the steps whose effect depends on MySQL's behavior. */
class SqlStepsTest {
    private static final String BASE_SCENARIO = """
            repeats: 1
            warmup: 0s
            pool.size: 2
            sql.setup: CREATE TABLE orders (id BIGINT PRIMARY KEY, note VARCHAR(20))
            """;

    @TempDir
    private Path directory;

    private Trial runTrial(String yaml) throws IOException {
        Path file = Files.writeString(directory.resolve("mine.yaml"), BASE_SCENARIO + yaml);
        Result result = TestServers.runScenario(
                        ScenarioSource.readFile(file).resolveScenario(Overrides.NONE), directory)
                .result();
        assertThat(result.error()).isNull();
        return result.trials().getFirst();
    }

    @Test
    void operationsOnOneConnectionGetTheirOwnIsolationAndFeedValues() throws IOException {
        Files.writeString(directory.resolve("users.csv"), "code\n007\n");

        Trial trial = runTrial("""
                storm: {orders: 20, writers: 1}
                parameters.user: {csv: users.csv, pick: random}
                operations:
                  read:
                    isolation: serializable
                    steps:
                      - SELECT @@transaction_isolation AS level, :user.code AS code
                      - {when: level != 'SERIALIZABLE', then: wrong-result}
                      - {when: code != user.code, then: wrong-result}
                      - rollback
                  write:
                    autocommit: true
                    steps:
                      - INSERT INTO orders VALUES (:order, @@transaction_isolation)
                      - {run: 'INSERT INTO orders (id) VALUES (:order)', on-error: {23000: continue}}
                sql.checks:
                  stored: {assert: "SELECT COUNT(*) = :placed FROM orders WHERE note = 'REPEATABLE-READ'"}
                """);

        assertThat(trial.audit().violations()).isEmpty();
        assertThat(trial.measurement().writes().reasons()).containsOnlyKeys(Reason.PLACED, Reason.REJECTED);
    }

    @Test
    void continueAfterErrorThatRolledBackTransactionIsNeverPlaced() throws IOException {
        Trial trial = runTrial("""
                storm: {orders: 2, writers: 1}
                transaction.setup: >-
                  CREATE PROCEDURE fail(id INT) BEGIN IF id = 1 THEN ROLLBACK; END IF; SIGNAL SQLSTATE '45000'; END
                transaction.steps:
                  - INSERT INTO orders (id) VALUES (:order)
                  - {run: 'CALL fail(:order)', on-error: {45000: continue}}
                sql.checks.stored: {assert: SELECT SUM(id) = 2 FROM orders}
                """);

        assertThat(trial.audit().violations()).isEmpty();
        assertThat(trial.measurement().writes().reasons()).isEqualTo(Map.of(Reason.ERROR, 1L, Reason.PLACED, 1L));
    }

    @Test
    void finallyReleasesLockAfterDeadlineCancelsSecondConnection() throws IOException {
        Trial trial = runTrial("""
                storm: {orders: 1, deadline: 500ms}
                transaction.steps:
                  - DO GET_LOCK('steps-test', 0)
                  - {run: "DO GET_LOCK('steps-test', 1000)", connection: second}
                transaction.finally: DO RELEASE_LOCK('steps-test')
                """);

        assertThat(trial.audit().violations()).isEmpty();
        assertThat(trial.measurement().writes().reasons()).containsOnlyKeys(Reason.DEADLINE);
    }

    @Test
    void lockLeakedByRoutineIsViolationAndIsReleased() throws IOException {
        Trial trial = runTrial("""
                storm: {orders: 3, writers: 1}
                transaction.setup: CREATE FUNCTION acquire() RETURNS INT NO SQL RETURN GET_LOCK('steps-test', 0)
                transaction.steps:
                  - SELECT IS_FREE_LOCK('steps-test') AS was_free, acquire()
                  - {when: was_free != 1, then: wrong-result}
                """);

        assertThat(trial.audit().countViolations(Rule.NO_LEAKED_LOCK)).isEqualTo(3);
        assertThat(trial.audit().countViolations(Rule.RESULT_IS_RIGHT)).isZero();
    }

    @Test
    void autocommitWriteWhoseResponseIsCutIsUnknownAndStored() throws IOException {
        Trial trial = runTrial("""
                storm: {orders: 2, writers: 1}
                latency: 1ms
                faults: [{kind: cut-after-commit, share: 100%}]
                transaction.autocommit: true
                transaction.steps: INSERT INTO orders (id) VALUES (:order)
                sql.checks.stored: {assert: 'SELECT COUNT(*) = :unknown + :placed FROM orders'}
                """);

        assertThat(trial.audit().violations()).isEmpty();
        assertThat(trial.measurement().writes().reasons()).containsKey(Reason.COMMIT_LOST);
    }
}
