package io.lockbench.app.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.app.TestServers;
import io.lockbench.domain.activity.DatabaseLock;
import io.lockbench.domain.activity.Deadlock;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.metrics.Evidence;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the deadlocks and examined rows that a result records on PostgreSQL. */
class PostgreSqlEvidenceTest {
    private static final String BASE_SCENARIO = """
            database.engine: postgresql
            storm: {orders: 2, writers: 2}
            retry.attempts: 1
            warmup: 0s
            repeats: 1
            """;

    @TempDir
    private Path directory;

    private List<Evidence> runScenario(String yaml) {
        Result result = TestServers.runScenario(TestServers.parseScenario(BASE_SCENARIO + yaml), directory)
                .result();
        return result.scenario().variants().stream()
                .map(variant -> result.getTrials(variant).getFirst().evidence())
                .toList();
    }

    @Test
    void recordsBothStatementsOfDeadlockAndNothingForQueue() {
        List<Evidence> evidence = runScenario("""
                sql.setup: CREATE TABLE counters (id int PRIMARY KEY, n int); INSERT INTO counters VALUES (0, 0), (1, 0)
                hold: 300ms
                variants:
                  crossed:
                    transaction.steps:
                      - UPDATE counters SET n = 1 WHERE id = :order % 2
                      - hold
                      - {run: 'UPDATE counters SET n = :units WHERE id != :order % 2', on-error: {23505: continue}}
                  queued:
                    storm: {orders: 3, writers: 3}
                    transaction.steps: [UPDATE counters SET n = 1, hold]
                """);

        DatabaseLock lock = new DatabaseLock(DatabaseLock.Kind.ROW, false, "counters", null);
        Deadlock.Participant participant =
                new Deadlock.Participant("UPDATE counters SET n = ? WHERE id != ? % ?", lock, lock);
        assertThat(evidence)
                .extracting(Evidence::deadlock)
                .containsExactly(new Deadlock(List.of(participant, participant), List.of(0, 1)), null);
    }

    @Test
    void countsRowsThatProbeExaminesAfterAnalyzingSetup() {
        List<Evidence> evidence = runScenario("""
                sql:
                  setup: CREATE TABLE posts AS SELECT id, id % 10 AS author FROM generate_series(1, 5000) AS id
                  probe: SELECT id FROM posts WHERE author = 3 ORDER BY id DESC LIMIT 20
                transaction.steps: [SELECT 1]
                variants:
                  unindexed: {}
                  indexed: {transaction.setup: 'CREATE INDEX ON posts (author, id)'}
                """);

        assertThat(evidence).extracting(Evidence::probeRows).containsExactly(5000L, 20L);
    }

    @Test
    void idleTransactionNamesStepInsteadOfItsSavepoint() {
        List<Evidence> evidence = runScenario("""
        sql.setup: CREATE TABLE counters ("/*" int); INSERT INTO counters VALUES (0)
        hold: 500ms
        transaction.steps: [{run: 'UPDATE counters SET "/*" = :units', on-error: {23505: continue}}, hold]
        """);

        assertThat(evidence.getFirst().activity().idleTransactions().getFirst().statement())
                .isEqualTo("UPDATE counters SET \"/ *\" = ?");
    }
}
