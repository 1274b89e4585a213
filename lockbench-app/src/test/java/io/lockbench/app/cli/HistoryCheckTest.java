package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.TrialFormatter;
import io.lockbench.domain.invariant.Violation;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests checks over {@code lockbench_history} on a real server. */
class HistoryCheckTest {
    private static final String SCENARIO = """
sql.setup:
  - CREATE TABLE grants (id BIGINT PRIMARY KEY, code VARCHAR(20) COLLATE utf8mb4_unicode_ci)
  - CREATE TABLE empty_table (n INT)
parameters:
  user: {csv: users.csv}
  amount: {values: [1.50, 2], pick: sequential}
transaction.steps:
  - {when: order == 3, then: sold-out}
  - INSERT INTO grants VALUES (:order, CASE :order WHEN 1 THEN '007' WHEN 2 THEN 'O''Neil "é" \\\\' ELSE '7' END)
  - hold
hold: 200ms
storm: {orders: 4}
warmup: 0s
repeats: 1
sql.checks:
""";

    @TempDir
    private Path directory;

    private Cli runChecks(String checks, DatabaseEngine engine) throws IOException {
        Files.writeString(directory.resolve("users.csv"), "code\n007\n\"O'Neil \"\"é\"\" \\\"\nx\n7\n");
        String yaml = engine == DatabaseEngine.MYSQL
                ? SCENARIO
                : SCENARIO.replace("utf8mb4_unicode_ci", "\"C\"").replace("\\\\", "\\");
        return Cli.runScenario(
                Files.writeString(
                                directory.resolve("mine.yaml"),
                                yaml + checks.indent(2) + "database.engine: " + engine.getKey())
                        .toString(),
                directory.resolve("out"),
                "");
    }

    @ParameterizedTest
    @EnumSource(DatabaseEngine.class)
    void historyKeepsValuesAndJoinsUserTablesAndItself(DatabaseEngine engine) throws IOException {
        Cli cli = runChecks("""
decimals: {assert: 'SELECT SUM(amount) = 7.00 FROM lockbench_history'}
text: {assert: 'SELECT COUNT(*) = :placed FROM lockbench_history h JOIN grants g ON g.id = h.id AND g.code = h.user_code'}
self join: SELECT a.id FROM lockbench_history a JOIN lockbench_history b ON a.user_code = b.user_code AND a.id < b.id
own with: WITH refused AS (SELECT id FROM lockbench_history WHERE status = 'sold-out') SELECT id FROM refused WHERE id != 3
""", engine);

        assertThat(cli.exitCode()).as(cli.toString()).isZero();
        assertThat(cli.out().replaceAll("\\s+", " ")).contains("No row of the feed user was used twice");
    }

    @Test
    void refusesParametersThatShareHistoryColumn() throws IOException {
        Files.writeString(directory.resolve("users.csv"), "code\na\nb\nc\nd\n");
        Path file = Files.writeString(
                directory.resolve("mine.yaml"),
                SCENARIO.replace("amount:", "User_Code:") + "  rows: SELECT id FROM lockbench_history");

        Cli cli = Cli.runScenario(file.toString(), directory.resolve("out"), "");

        assertThat(cli.exitCode()).isEqualTo(2);
        assertThat(cli.err()).contains("user.code and User_Code are the same column");
    }

    @ParameterizedTest
    @EnumSource(DatabaseEngine.class)
    void failedChecksShowTheirRowsAndArguments(DatabaseEngine engine) throws IOException {
        Cli cli = runChecks("""
rows: SELECT id, user_code FROM lockbench_history WHERE status = 'placed' AND id <= :placed ORDER BY id
null sum: {assert: 'SELECT SUM(n) = :placed FROM empty_table'}
no row: {assert: 'SELECT n = 1 FROM empty_table'}
count: {assert: 'SELECT COUNT(*) FROM grants'}
""", engine);

        assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(1);
        Violation violation = Cli.readResult(directory.resolve("out"))
                .trials()
                .getFirst()
                .audit()
                .violations()
                .getFirst();
        assertThat(violation.count()).isEqualTo(5);
        assertThat(violation.sameBeforeLoad()).isFalse();
        assertThat(violation.checkNames()).containsExactly("rows", "null sum", "no row", "count");
        assertThat(violation.counterexamples())
                .map(TrialFormatter::formatCounterexample)
                .containsExactly(
                        "'rows' returned {id=1, user_code=007}, given :placed = 3",
                        "'null sum' must return one true row, but returned NULL, given :placed = 3",
                        "'no row' must return one true row, but returned no row");
    }

    @Test
    void comparesLongDigitStringsExactlyAndMasksPasswords() throws IOException {
        Path file = Files.writeString(directory.resolve("mine.yaml"), """
sql.setup:
  - CREATE TABLE accounts (as_text VARCHAR(20), as_number BIGINT, password VARCHAR(20) PRIMARY KEY)
  - INSERT INTO accounts VALUES ('900000000000000001', 900000000000000001, CONCAT('sword', 'fish'))
parameters:
  account: {values: [900000000000000001, 900000000000000002], pick: sequential}
  user: {csv: users.csv}
transaction.steps: [hold, 'INSERT INTO accounts (password) VALUES (:user.password)']
sql.checks:
  text: {assert: SELECT COUNT(*) = 1 FROM lockbench_history JOIN accounts ON as_text = account}
  number: {assert: SELECT COUNT(*) = 1 FROM lockbench_history JOIN accounts ON as_number = account}
  planted: SELECT user_password FROM lockbench_history
storm: {orders: 2}
warmup: 0s
repeats: 1
""");
        Files.writeString(directory.resolve("users.csv"), "password\nswordfish\nopen-sesame\n");

        Cli cli = Cli.runScenario(file.toString(), directory.resolve("out"), "");

        assertThat(cli.out()).contains("2 violations of 'planted'");
        assertThat(directory.resolve("out/result.json"))
                .content()
                .contains("Duplicate entry '***'")
                .doesNotContain("swordfish", "open-sesame");
    }

    @Test
    void saysThatCheckAlreadyFailedBeforeTheLoad() throws IOException {
        Cli cli = runChecks("stale: {assert: 'SELECT COUNT(*) = 1 FROM empty_table'}", DatabaseEngine.MYSQL);

        assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(1);
        assertThat(cli.out().replaceAll("\\s+", " ")).contains("1 violation of 'stale', the same as before the load");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
a: SELECT code FROM lockbench_history                           | lockbench_history has id, operation, status, product, user_COLUMN and amount
a: SELECT id FROM lockbench_history WHERE status = 'sold_out'   | compares status with 'sold_out'
a: SELECT id FROM grants WHERE id > :plased                     | uses :plased
a: {assert: 'SELECT 1, 1'}                                      | must return one column
""")
    void checkThatCannotWorkExitsWith2AndItsLine(String check, String expectedMessage) throws IOException {
        Cli cli = runChecks(check, DatabaseEngine.MYSQL);

        assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(2);
        assertThat(cli.err().replaceAll("\\s+", " ")).contains("mine.yaml:16: ", expectedMessage);
    }
}
