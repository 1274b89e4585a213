package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.app.TestServers;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.VariantSummary;
import io.lockbench.domain.invariant.AuditVerdict;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlWorkloadTest {
    private static final String BASE_SCENARIO = """
            repeats: 1
            warmup: 0s
            storm: {orders: 4, writers: 2}
            sql.setup:
              - CREATE TABLE products (id INT PRIMARY KEY, stock INT, label VARCHAR(30))
              - INSERT INTO products VALUES (1, 3, 'it''s :not; a parameter')
              - CREATE TABLE orders (id BIGINT PRIMARY KEY, product INT, label VARCHAR(30), FOREIGN KEY (product) REFERENCES products (id))
            sql.checks:
              adds up: SELECT stock FROM products WHERE 3 - stock != :placed
              labels are whole: SELECT id FROM orders WHERE label != 'it''s :not; a parameter'
            """;

    @TempDir
    private Path directory;

    private Cli runScenario(String yaml) throws IOException {
        List<String> contentsBefore = TestServers.listContents();
        Cli cli = Cli.runScenario(
                Files.writeString(directory.resolve("mine.yaml"), BASE_SCENARIO + yaml)
                        .toString(),
                directory.resolve("out"),
                "");
        assertThat(TestServers.listContents()).isEqualTo(contentsBefore);
        return new Cli(cli.exitCode(), cli.out().replaceAll("\\s+", " "), cli.err());
    }

    @ParameterizedTest
    @CsvSource({"FOR UPDATE, 0, sql passed its audit", "'', 1, 'adds up'' returned {stock=1}'"})
    void checksDetectLostUpdatesOnlyInUnsafeTransaction(String lockClause, int expectedExitCode, String expectedOutput)
            throws IOException {
        Cli cli = runScenario("""
                hold: 300ms
                transaction.steps:
                  - SELECT stock, label FROM products WHERE id = :product %s
                  - {when: stock < units, then: sold-out}
                  - hold
                  - UPDATE products SET stock = :stock - :units
                  - INSERT INTO orders VALUES (:order, :product, :label)
                """.formatted(lockClause));
        assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(expectedExitCode);
        assertThat(cli.out()).contains(expectedOutput);
    }

    @Test
    void reportsDeadlockStatementsAndLocks() throws IOException {
        Cli cli = runScenario("""
                hold: 300ms
                retry.attempts: 1
                transaction.steps:
                  - INSERT INTO orders (id, product) VALUES (:order, 1)
                  - hold
                  - UPDATE products SET stock = stock - 1 WHERE id = 1
                """);
        assertThat(cli.out())
                .contains(
                        "× MySQL error 1213",
                        "\"UPDATE products SET stock = stock - ? WHERE id = ?\" held a shared lock on row #1 of products (index PRIMARY), and waited for a lock on row #1 of products");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            transaction.steps: [SELECT 1 FROM prodcts]                                | 1 | MySQL error 1146
            transaction.steps: [SELECT :stok]                                         | 2 | no earlier step read 'stok'
            transaction.steps: [DO 1]\\nsql.probe: DELETE FROM orders                  | 2 | sql.probe failed
            transaction.steps: [DO 1]\\nsql.probe: SELECT 1 FROM orders FOR UPDATE     | 2 | READ ONLY
            transaction: {steps: [DO 1], setup: [CREATE TABEL t]}                     | 2 | CREATE TABEL t
            transaction.steps: [SELECT 5 AS units, DO :units]                         | 2 | 'units' is ambiguous
            transaction.steps: [BEGIN]                                                | 2 | mine.yaml:11: a step cannot be BEGIN
            transaction.steps: [{when: rows = 0, then: retry}]                        | 2 | mine.yaml:11: 'rows = 0' is not a comparison
            transaction.steps: [DO 1]\\nhold: 5ms                                      | 2 | mine.yaml:12: hold has no effect
            transaction.steps: [DO 1]\\nstrategy: NO_LOCK                              | 2 | strategy does not apply to the sql workload
            """)
    void invalidScenarioReportsErrorAndNeverPasses(String yaml, int expectedExitCode, String expectedMessage)
            throws IOException {
        Cli cli = runScenario(yaml.replace("\\n", "\n"));
        assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(expectedExitCode);
        assertThat(cli.out() + cli.err()).contains(expectedMessage).doesNotContain(" pass ");
    }

    @Test
    void valuesKeepTheirSqlTypesInConditionsAndParameters() throws IOException {
        Cli cli = runScenario("""
                transaction.setup: |
                  CREATE TABLE typed (tiny TINYINT(1), flag BIT(1), owner BINARY(16), price DECIMAL(4,2), made DATETIME(6),
                    zero DATE, elapsed TIME, year_made YEAR, big BIGINT UNSIGNED, note TEXT);
                  SET sql_mode = '';
                  INSERT INTO typed VALUES (100, 1, UUID_TO_BIN(UUID()), 0.5, '2024-03-31 02:30:00.000001',
                    '0000-00-00', '-100:00:00', 2024, 18446744073709551615, NULL);
                transaction.steps:
                  - SELECT *, owner AS same_owner FROM typed
                  - {when: tiny != 100, then: wrong-result}
                  - {when: flag != TRUE, then: wrong-result}
                  - {when: owner != same_owner, then: wrong-result}
                  - {when: price != 0.5, then: wrong-result}
                  - {when: "made <= '2024-03-31 02:30'", then: wrong-result}
                  - {when: zero >= made, then: wrong-result}
                  - {when: "elapsed >= '-99:00'", then: wrong-result}
                  - {when: year_made != 2024, then: wrong-result}
                  - {when: note != NULL, then: wrong-result}
                  - |
                    # Each value is bound as it was read, and isn't converted.
                    SELECT 1 FROM typed WHERE tiny = :tiny AND flag = :flag AND owner = :owner AND price = :price
                      AND made = :made AND elapsed = :elapsed AND year_made = :year_made AND big = :big AND note <=> :note
                  - {when: rows != 1, then: wrong-result}
                  - UPDATE products SET stock = stock - :units
                """);

        assertThat(cli.exitCode()).as(cli.toString()).isZero();
        assertThat(readVariantSummary().countOrders(Status.PLACED)).isEqualTo(4);
    }

    @Test
    void supportsTriggersAndRoutines() throws IOException {
        Cli cli = runScenario("""
                transaction.setup:
                  - CREATE FUNCTION get_units() RETURNS INT BEGIN DECLARE n INT DEFAULT 1; RETURN n; END
                  - |
                    DELIMITER ;;
                    /*!50003 CREATE*/ /*!50017 DEFINER=`app`@`%`*/ /*!50003 TRIGGER take AFTER INSERT ON orders FOR EACH ROW
                    BEGIN UPDATE products SET stock = stock - get_units(); END */;;
                transaction.steps:
                  - INSERT INTO orders (id) VALUES (:order)
                """);

        assertThat(cli.exitCode()).as(cli.toString()).isZero();
        assertThat(readVariantSummary().getAudits().getMergedAudit().getVerdict())
                .isEqualTo(AuditVerdict.PASS);
    }

    @Test
    void deadlineCancelsBlockedStatementAndLockWaitsWithoutCommit() throws IOException {
        Cli cli = runScenario("""
                storm.deadline: 500ms
                transaction.steps:
                  - UPDATE products SET stock = stock - 1
                  - DO SLEEP(1000)
                """);

        // An order without a response would have status UNKNOWN, and a commit would fail the check.
        assertThat(readVariantSummary().getAudits().hasViolations())
                .as(cli.toString())
                .isFalse();
        assertThat(Cli.readResult(directory.resolve("out"))
                        .trials()
                        .getFirst()
                        .measurement()
                        .writes()
                        .reasons())
                .containsOnlyKeys(Reason.DEADLINE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"[CALL buy(1000)]", "[CALL buy(0), DO SLEEP(1000)]"})
    void orderCancelledAfterItsProcedureCommittedIsUnknown(String steps) throws IOException {
        runScenario("""
                storm.deadline: 500ms
                transaction.setup: CREATE PROCEDURE buy(seconds INT) BEGIN INSERT INTO orders (id) VALUES (UUID_SHORT()); COMMIT; DO SLEEP(seconds); END
                transaction.steps: %s
                """.formatted(steps));

        assertThat(Cli.readResult(directory.resolve("out"))
                        .trials()
                        .getFirst()
                        .measurement()
                        .writes()
                        .countByStatus(Status.UNKNOWN))
                .isEqualTo(4);
    }

    @Test
    void leakedTableLockFailsAuditAndBlocksNoCheck() throws IOException {
        Cli cli = runScenario(
                "pool.size: 1\ntransaction.steps: [LOCK TABLES products WRITE, UPDATE products SET stock = stock - 1]");

        assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(1);
        assertThat(cli.out()).contains("failed its audit: 4 leaked session locks.", "Run UNLOCK TABLES in finally");
    }

    @Test
    void checkThatFailsAfterStormKeepsOtherViolations() throws IOException {
        Cli cli = runScenario("""
                variants:
                  mine:
                    sql.checks:
                      fails with two rows: SELECT 1 FROM products WHERE id = (SELECT id FROM orders)
                      nothing is ordered: SELECT id FROM orders
                transaction.steps:
                  - INSERT INTO orders (id) VALUES (:order)
                """);

        assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(1);
        assertThat(readVariantSummary().countOrders(Status.PLACED)).isEqualTo(4);
        assertThat(Cli.readResult(directory.resolve("out")).error()).contains("1242");
    }

    private VariantSummary readVariantSummary() {
        return Assessment.of(Cli.readResult(directory.resolve("out"))).rows().getFirst();
    }

    @Test
    void wrongResultFailsAuditAndReportsValuesRead() throws IOException {
        Cli cli = runScenario("transaction.steps: [SELECT :order AS n, {when: n == 2, then: wrong-result}]");
        assertThat(cli.out()).contains("1 order with a wrong result");
        assertThat(directory.resolve("out/report.md")).content().contains("order 2 met 'n == 2': n was 2");
    }

    @Test
    void retryInPerOrderSchemaResolvesItsTables() {
        VariantSummary summary = TestServers.runScenario(TestServers.parseScenario("""
            {transaction: {schema: per-order, setup: [CREATE TABLE t (n INT)], steps: [SELECT n FROM t, {when: rows == 0, then: retry}]},
             pool.size: 1, retry.attempts: 2, storm: {orders: 1}, repeats: 1, warmup: 0s}"""), directory)
                .rows()
                .getFirst();
        assertThat(summary.countOrders(Reason.VERSION_CONFLICT)).isEqualTo(1);
    }
}
