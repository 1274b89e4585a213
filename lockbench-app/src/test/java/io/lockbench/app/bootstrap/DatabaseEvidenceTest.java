package io.lockbench.app.bootstrap;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.app.TestServers;
import io.lockbench.domain.activity.Deadlock;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Trial;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests what a result records from the database server. It passes on MySQL and on MariaDB. */
class DatabaseEvidenceTest {
    private static final String BASE_SCENARIO = """
            sql.setup: CREATE TABLE counters (id INT PRIMARY KEY, n INT); INSERT INTO counters VALUES (1, 0)
            storm: {orders: 2, writers: 2}
            retry.attempts: 1
            hold: 300ms
            warmup: 0s
            repeats: 1
            """;

    @TempDir
    private Path directory;

    private Result runScenario(String yaml) {
        return TestServers.runScenario(TestServers.parseScenario(BASE_SCENARIO + yaml), directory)
                .result();
    }

    private static Set<String> listDeadlockStatements(Trial trial) {
        return Stream.ofNullable(trial.evidence().deadlock())
                .flatMap(deadlock -> deadlock.participants().stream())
                .map(Deadlock.Participant::statement)
                .collect(toSet());
    }

    private static String createUpdate(String literal) {
        return "UPDATE counters SET n = LENGTH(\"*** " + literal + "\") WHERE id = 1";
    }

    @Test
    void eachTrialRecordsItsOwnDeadlockAndMarksTruncatedStatement() {
        String truncated = "UPDATE counters SET n = LENGTH( [truncated]";
        String longUpdate = createUpdate("a".repeat(2_500));
        Result result = runScenario(
                """
                variants:
                  long: {transaction.steps: [SELECT n FROM counters LOCK IN SHARE MODE, hold, '%s']}
                  truncated: {transaction.steps: [SELECT n FROM counters LOCK IN SHARE MODE, hold, '%s']}
                  multibyte: {transaction.steps: [SELECT n FROM counters LOCK IN SHARE MODE, hold, '%s']}
                  locked: {transaction.steps: [SELECT n FROM counters FOR UPDATE, hold, '%1$s']}
                """.formatted(longUpdate, createUpdate("b".repeat(4_000)), createUpdate("한".repeat(2_000))));

        assertThat(result.scenario().variants())
                .map(variant -> listDeadlockStatements(result.getTrials(variant).getFirst()))
                .containsExactly(
                        Set.of("UPDATE counters SET n = LENGTH(?) WHERE id = ?"),
                        Set.of(truncated),
                        Set.of(truncated),
                        Set.of());
    }

    @Test
    void privateServerAllowsLostUpdateAndRecordsSnapshotIsolation() {
        Result result = runScenario("""
                sql.checks: {no update is lost: 'SELECT n FROM counters WHERE n != :placed'}
                transaction.steps: [SELECT n FROM counters, hold, 'UPDATE counters SET n = :n + 1']
                """);

        assertThat(result.trials().getFirst().audit().hasViolations()).isTrue();
        List<String> values =
                TestServers.SQL.query("SHOW VARIABLES LIKE 'innodb_snapshot_isolation'", (row, _) -> row.getString(2));
        assertThat(result.environment().get("mysql.innodb_snapshot_isolation"))
                .isEqualTo(values.isEmpty() ? null : "OFF");
    }
}
