package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.app.LaunchedProcess;
import io.lockbench.app.TestServers;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** Tests the options, the output and the stored result of {@code explore}. */
class ExploreCommandTest {
    private static final DatabaseEngine ENGINE = DatabaseEngine.POSTGRESQL;
    private static final String LOST_UPDATE = """
            sql.setup: CREATE TABLE wallets (owner TEXT, balance INT); INSERT INTO wallets VALUES ('<b>a|b</b>', 10)
            parameters: {token: {values: [first-secret-value, second-secret-value]}}
            explore.actors: [order, {token: second-secret-value}]
            variants:
              racy:
                transaction.steps:
                  - SELECT owner, balance FROM wallets WHERE :token != ''
                  - UPDATE wallets SET balance = :balance + 1 WHERE owner = :owner
              atomic: {transaction.steps: UPDATE wallets SET balance = balance + 1}
            """;

    @TempDir
    private Path directory;

    private Cli exploreYaml(String yaml, String outputName, String... options) throws IOException {
        return Explorations.runExplore(
                ENGINE,
                Files.writeString(directory.resolve("test.yaml"), yaml).toString(),
                directory.resolve(outputName),
                options);
    }

    @Test
    void counterexampleIsReportedStoredAndReplayedWithoutSecrets() throws IOException {
        Path outputDirectory = directory.resolve("out");
        Cli cli = exploreYaml(
                LOST_UPDATE,
                "out",
                "--junit",
                outputDirectory.resolve("junit.xml").toString());

        assertThat(cli.exitCode()).as(cli.err()).isEqualTo(1);
        assertThat(cli.out())
                .startsWith("FAILED: racy breaks in 12 of 14 schedules: a lost update")
                .contains("--replay ABBBAA@racy");
        assertThat(Files.readAllLines(outputDirectory.resolve("summary.csv")))
                .containsExactly(
                        "variant,schedules,violating_schedules,deadlock_schedules,aborted_schedules,exhaustive,audit,counterexample,failed_schedules",
                        "racy,14,12,0,0,true,fail,ABBBAA@racy,0",
                        "atomic,4,0,0,0,true,pass,,0");
        assertThat(outputDirectory.resolve("junit.xml")).content().contains("failures=\"1\"");
        assertThat(outputDirectory.resolve("report.md"))
                .content()
                .contains("`UPDATE wallets SET balance = 10 + 1 WHERE owner = '<b>a\\|b</b>'`");
        try (Stream<Path> files = Files.list(outputDirectory)) {
            assertThat(files).allSatisfy(file -> assertThat(file).content().doesNotContain("secret-value"));
        }
        Cli report = Cli.runCommand("report", outputDirectory.toString());
        assertThat(report.out()).isEqualTo(cli.out());
        assertThat(report.exitCode()).isEqualTo(1);

        assertThat(exploreYaml(LOST_UPDATE, "replay", "--replay", "ABBBAA@racy").exitCode())
                .isEqualTo(1);
        assertThat(Files.readAllLines(directory.resolve("replay/summary.csv")))
                .hasSize(2)
                .endsWith("racy,1,1,0,0,false,fail,ABBBAA@racy,0");
        assertThat(Cli.runCommand("compare", outputDirectory.toString(), outputDirectory.toString())
                        .exitCode())
                .isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            racy.audit == fail             | 0
            racy.violating_schedules == 12 | 0
            racy.violating_schedules == 3  | 1
            racy.deadlock_schedules == 0   | 1
            racy.goodput_per_s > 0         | 1
            """)
    void violationExitsWith1UnlessExpected(String expectation, int expectedExitCode) throws IOException {
        assertThat(exploreYaml(LOST_UPDATE + "expect: " + expectation, "out").exitCode())
                .isEqualTo(expectedExitCode);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT balance FROM wallets    | no actor wrote
            UPDATE wallets SET balanse = 1 | failed in every one
            """)
    void operationThatCannotRaceIsInconclusive(String statement, String expectedReason) throws IOException {
        Cli cli = exploreYaml("sql.setup: CREATE TABLE wallets (balance INT)\ntransaction.steps: " + statement, "out");

        assertThat(cli.exitCode()).isEqualTo(3);
        assertThat(cli.out().replace('\n', ' ')).startsWith("INCONCLUSIVE").contains(expectedReason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --set    | explore.actors=[order]        | from 2 to 4
            --set    | explore.actors=[order, ordre] | Did you mean 'order'
            --set    | explore.ignore=wallets.ownr   | Did you mean 'wallets.owner'
            --replay | 1,2                           | such as ABAB
            --replay | ABC@racy                      | are A to B
            --replay | AB@rcay                       | Did you mean 'racy'
            """)
    void invalidInputExitsWith2(String option, String value, String expectedMessage) throws IOException {
        Cli cli = exploreYaml(LOST_UPDATE, "out", option, value);

        assertThat(cli.exitCode()).isEqualTo(2);
        assertThat(cli.err()).contains(expectedMessage);
        assertThat(directory.resolve("out")).doesNotExist();
    }

    @Test
    void refusesAccountThatCannotSeeLockWaits() throws IOException {
        TestServers.SQL.execute("CREATE USER blind@'127.0.0.1' IDENTIFIED BY 'blind-password'");
        try {
            TestServers.SQL.execute("GRANT ALL ON `lockbench\\_%`.* TO blind@'127.0.0.1'");
            Cli cli = Cli.runCommand(
                    "explore",
                    "coupon",
                    "--out",
                    directory.resolve("out").toString(),
                    "--mysql-url",
                    TestServers.getMySqlUrl("").replaceFirst("//.*@", "//blind:blind-password@"));

            assertThat(cli.exitCode()).as(cli.err()).isEqualTo(2);
            assertThat(cli.err()).contains("GRANT SELECT ON performance_schema.*");
        } finally {
            TestServers.SQL.execute("DROP USER blind@'127.0.0.1'");
        }
    }

    @Test
    void ctrlCKeepsFinishedVariantsAndLeavesNothingOnServer() throws IOException {
        Files.writeString(directory.resolve("slow.yaml"), """
                database.engine: postgresql
                sql.setup: CREATE TABLE orders (id INT)
                variants:
                  quick: {transaction.steps: 'INSERT INTO orders VALUES (:order)'}
                  slow: {transaction.steps: SELECT pg_sleep(600)}
                """);
        JdbcTemplate sql = TestServers.getSql(ENGINE);
        String rolesQuery = "SELECT rolname FROM pg_roles";
        List<String> rolesBefore = sql.queryForList(rolesQuery, String.class);
        try (LaunchedProcess run = LaunchedProcess.startLockBench(
                directory,
                "explore",
                "slow.yaml",
                "--out",
                "out",
                "--postgresql-url",
                TestServers.getPostgreSqlUrl())) {
            run.awaitCondition(() -> !sql.queryForList("SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'")
                    .isEmpty());
            run.sendSignal("INT", true);

            assertThat(run.awaitExit()).as(run.readOutput()).isEqualTo(130);
        }
        assertThat(Explorations.readExplorations(directory.resolve("out"))).containsOnlyKeys("quick");
        assertThat(sql.queryForList(rolesQuery, String.class)).isEqualTo(rolesBefore);
    }
}
