package io.lockbench.app.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.lockbench.domain.explore.Anomaly;
import io.lockbench.domain.explore.Exploration;
import io.lockbench.domain.invariant.AuditVerdict;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests the schedules and the verdicts of {@code explore} against known results, on real servers. */
class ExploreSearchTest {
    private static final String SETUP = """
            sql.setup:
              - CREATE TABLE products (id INT PRIMARY KEY, stock INT NOT NULL)
              - INSERT INTO products VALUES (1, 100)
              - CREATE TABLE orders (id INT PRIMARY KEY, product INT, FOREIGN KEY (product) REFERENCES products (id))
            """;

    @TempDir
    private Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MYSQL      | repeatable-read | 14/12/0 6/0/0 8/0/4
            MYSQL      | serializable    | 8/0/4 6/0/0 8/0/4
            POSTGRESQL | read-committed  | 14/12/0 6/0/0 14/0/0
            POSTGRESQL | serializable    | 14/0/12 6/0/4 14/0/12
            """)
    void countsSchedulesViolationsAndAborts(DatabaseEngine engine, String isolation, String expectedCounts)
            throws IOException {
        Map<String, Exploration> explorations =
                Explorations.exploreYaml(engine, SETUP + """
                retry.attempts: 1
                variants:
                  plain: {transaction.steps: [SELECT stock FROM products, 'UPDATE products SET stock = :stock - 1']}
                  locked: {transaction.steps: [SELECT stock FROM products FOR UPDATE, 'UPDATE products SET stock = :stock - 1']}
                  child: {transaction.steps: ['INSERT INTO orders VALUES (:order, 1)', UPDATE products SET stock = stock - 1]}
                """, directory, "--set", "transaction.isolation=" + isolation);

        assertThat(explorations.values()).allMatch(Exploration::isExhaustive);
        assertThat(explorations.values().stream()
                        .map(Exploration::counts)
                        .map(counts -> counts.total() + "/" + counts.violating() + "/" + counts.aborted())
                        .collect(joining(" ")))
                .isEqualTo(expectedCounts);
    }

    @ParameterizedTest
    @EnumSource
    void unlockedCheckIsInconclusiveFrom100UnitsAndFailsFromOne(DatabaseEngine engine) throws IOException {
        Map<String, Exploration> explorations = Explorations.exploreYaml(engine, SETUP + """
                transaction.steps:
                  - SELECT stock FROM products WHERE id = 1
                  - {when: stock < 1, then: sold-out}
                  - UPDATE products SET stock = stock - 1 WHERE id = 1
                variants: {many: {}, one: {explore.setup: UPDATE products SET stock = 1}}
                """, directory);

        assertThat(explorations.values())
                .extracting(Exploration::getVerdict)
                .containsExactly(AuditVerdict.INCONCLUSIVE, AuditVerdict.FAIL);
    }

    @ParameterizedTest
    @EnumSource
    void deadlockFailsOnlyIfRetriesDoNotCureIt(DatabaseEngine engine) throws IOException {
        Map<String, Exploration> explorations = Explorations.exploreYaml(engine, SETUP + """
                explore.setup: INSERT INTO products VALUES (2, 100)
                transaction.steps:
                  - UPDATE products SET stock = stock + 1 WHERE id = :order
                  - UPDATE products SET stock = stock - 1 WHERE id = 3 - :order
                variants: {retried: {}, once: {retry.attempts: 1}}
                """, directory);

        assertThat(explorations.values())
                .extracting(
                        Exploration::getVerdict,
                        Exploration::isExhaustive,
                        exploration -> exploration.example().anomaly())
                .containsExactly(
                        tuple(AuditVerdict.PASS, true, Anomaly.DEADLOCK),
                        tuple(AuditVerdict.FAIL, true, Anomaly.DEADLOCK));
        assertThat(explorations.get("once").counts().deadlocked()).isEqualTo(4);
    }

    @Test
    void waitForOwnFirstConnectionIsUndetectedDeadlock() throws IOException {
        Exploration exploration = Explorations.exploreYaml(DatabaseEngine.MYSQL, SETUP + """
                transaction.steps:
                  - UPDATE products SET stock = 1
                  - {run: 'INSERT INTO orders VALUES (:order, 1)', connection: second}
                """, directory)
                .get("sql");

        assertThat(exploration.state()).isEqualTo(Exploration.State.STALLED);
        assertThat(exploration.getVerdict()).isEqualTo(AuditVerdict.FAIL);
    }

    @ParameterizedTest
    @CsvSource({
        "coupon, FAIL PASS",
        "transfer, PASS PASS",
        "job-queue, FAIL FAIL PASS",
        "named-lock, FAIL FAIL PASS",
        "stale-retry, PASS PASS"
    })
    void findsFaultsOfBuiltInScenario(String name, String expectedVerdicts) {
        Cli cli = Explorations.runExplore(DatabaseEngine.MYSQL, name, directory);

        assertThat(cli.exitCode()).as(cli.out() + cli.err()).isZero();
        Collection<Exploration> explorations =
                Explorations.readExplorations(directory).values();
        assertThat(explorations.stream()
                        .map(exploration -> exploration.getVerdict().name())
                        .collect(joining(" ")))
                .isEqualTo(expectedVerdicts);
        assertThat(explorations.stream()
                        .map(exploration -> exploration.example() != null)
                        .toList())
                .as("each broken variant shows a schedule, if only a deadlock or a failed actor")
                .startsWith(true)
                .endsWith(false);
    }

    /** An unexpected failure exits with 1, as does an expected one that is not found. */
    @Test
    @Tag("full")
    void isolationScenarioMeetsItsExpectations() {
        Cli cli = Cli.runCommand("explore", "isolation", "--out", directory.toString());

        assertThat(cli.exitCode()).as(cli.out() + cli.err()).isZero();
        assertThat(cli.out()).contains("Expectations: 39 of 39 passed");
    }

    @Test
    void isolationScenarioShowsWhatRepeatableReadAllowsOnMySql() {
        Cli cli = Explorations.runExplore(
                DatabaseEngine.MYSQL, "isolation", directory, "--set", "transaction.isolation=repeatable-read");

        assertThat(Explorations.readExplorations(directory).values())
                .as(cli.out() + cli.err())
                .filteredOn(exploration -> exploration.getVerdict() != AuditVerdict.PASS)
                .extracting(Exploration::variantName)
                .containsExactly("PMP-write", "P4", "G-single-write", "G2-item", "G2");
    }
}
