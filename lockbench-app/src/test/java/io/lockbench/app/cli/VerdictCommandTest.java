package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the first line, the exit code and the JUnit XML of runs on real MySQL. */
class VerdictCommandTest {
    private static final String COUNTER_YAML = """
        sql:
          setup:
            - CREATE TABLE counters (id INT PRIMARY KEY, n INT NOT NULL)
            - INSERT INTO counters VALUES (1, 0), (2, 0)
            - CREATE TABLE seen (id INT PRIMARY KEY)
          checks:
            counts every order: SELECT n FROM counters WHERE id = 1 AND n NOT BETWEEN :placed AND :placed + :unknown
        hold: 5ms
        storm: {orders: 40, writers: 4}
        warmup: 0s
        repeats: 1
        """;
    private static final String INCREMENT = "UPDATE counters SET n = n + 1 WHERE id = 1";
    private static final String RACY_STEPS =
            "[SELECT n FROM counters WHERE id = 1, hold, 'UPDATE counters SET n = :n + 1 WHERE id = 1']";

    @TempDir
    private Path directory;

    private Cli runScenario(String yaml, String options) throws IOException {
        Path file = Files.writeString(directory.resolve("test.yaml"), COUNTER_YAML + yaml);
        Cli cli = Cli.runScenario(
                file.toString(), directory.resolve("out"), options + " --junit " + directory.resolve("junit.xml"));
        assertThat(cli.out().lines().takeWhile(line -> !line.isEmpty()))
                .as(cli.toString())
                .hasSizeBetween(1, 3);
        assertThat(Files.readString(directory.resolve("junit.xml")).contains("<failure"))
                .isEqualTo(cli.exitCode() != 0);
        return cli;
    }

    @Test
    void failsIfMostOrdersHitSqlError() throws IOException {
        Cli cli = runScenario("transaction.steps: ['" + INCREMENT + "', hold, INSERT INTO seen VALUES (1)]", "");

        assertThat(cli.exitCode()).isEqualTo(1);
        assertThat(cli.out())
                .startsWith("FAILED: sql did not complete 97.5% of its orders")
                .containsPattern("placed +failed")
                .containsPattern("pass +1 +39");
    }

    @Test
    void violationFailsDespiteExpectationThatAllowsPass() throws IOException {
        Cli cli = runScenario("transaction.steps: " + RACY_STEPS + "\nexpect: [sql.audit != none]", "");

        assertThat(cli.exitCode()).isEqualTo(1);
        assertThat(cli.out()).startsWith("FAILED: sql failed its audit").containsIgnoringWhitespaces("in trial 1");
    }

    @Test
    void raceThatNeverOverlappedIsInconclusive() throws IOException {
        Cli cli = runScenario(
                "variants: {racy: {transaction.steps: " + RACY_STEPS + "}, atomic: {transaction.steps: [hold, '"
                        + INCREMENT + "']}}",
                "--set storm.writers=1");

        assertThat(cli.exitCode()).isEqualTo(3);
        assertThat(cli.out())
                .startsWith("INCONCLUSIVE: The audit of racy is inconclusive")
                .doesNotContain("Choose");
    }

    @Test
    void recommendsSlowerVariantOverOneThatDeadlocks() throws IOException {
        Cli cli = runScenario("""
            variants:
              unordered:
                transaction.steps:
                  - UPDATE counters SET n = n + 1 WHERE id = 1 + :order % 2
                  - hold
                  - UPDATE counters SET n = n + 1 WHERE id = 2 - :order % 2
              ordered:
                transaction.steps: [UPDATE counters SET n = n + 1, hold, DO SLEEP(0.05)]
            """, "");

        assertThat(cli.exitCode()).isZero();
        assertThat(cli.out()).startsWith("Choose ordered").contains("Transactions deadlocked under unordered");
    }

    @Test
    void firstLineCountsSoldOutOrders() throws IOException {
        Cli cli = runScenario("transaction.steps: [hold, {when: order > 3, then: sold-out}, '" + INCREMENT + "']", "");

        assertThat(cli.out()).startsWith("sql passed its audit in 1 trial, with 3 of 40 orders placed and 37 sold out");
    }
}
