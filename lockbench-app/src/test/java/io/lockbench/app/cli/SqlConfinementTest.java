package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.Json;
import io.lockbench.app.TestServers;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests a {@code sql} scenario on a server that contains unrelated data in the schema {@code other}. */
class SqlConfinementTest {
    private static final String GRANT_OWN_SCHEMAS = "GRANT ALL ON `lockbench\\_%`.* TO tester";

    @TempDir
    private Path directory;

    private int runCount;

    @BeforeEach
    void createOtherData() {
        executeSql(
                "CREATE SCHEMA other",
                "CREATE TABLE other.accounts (balance INT) SELECT 5 AS balance",
                "CREATE PROCEDURE other.wipe() DELETE FROM other.accounts",
                "CREATE USER tester IDENTIFIED BY 'secret'",
                "CREATE ROLE writer",
                "GRANT DELETE ON other.* TO writer");
    }

    @AfterEach
    void checkAndDropOtherData() {
        try {
            assertThat(TestServers.SQL.queryForList("SELECT balance FROM other.accounts", Integer.class))
                    .containsExactly(5);
        } finally {
            executeSql("DROP SCHEMA other", "DROP USER tester, writer");
        }
    }

    private static void executeSql(String... statements) {
        Stream.of(statements).forEach(TestServers.SQL::execute);
    }

    private static String getTesterUrl() {
        return "mysql://tester:secret@%s?allowPublicKeyRetrieval=true"
                .formatted(TestServers.SERVERS.getDatabase(DatabaseEngine.MYSQL).url());
    }

    private Cli runScenario(String url, List<String> setup, List<String> steps) throws IOException {
        Path file = Files.writeString(
                directory.resolve("scenario.yaml"),
                Json.MAPPER.writeValueAsString(Map.of(
                        "sql.setup",
                        setup,
                        "transaction.steps",
                        steps,
                        "storm",
                        Map.of("orders", 2, "writers", 1),
                        "pool.size",
                        1,
                        "repeats",
                        1,
                        "warmup",
                        "0s")));
        List<String> contentsBefore = TestServers.listContents();
        Cli cli = Cli.runCommand("run", file.toString(), "--mysql-url", url, "--out", directory + "/run-" + ++runCount);
        assertThat(TestServers.listContents()).isEqualTo(contentsBefore);
        return cli;
    }

    private Cli runTrivialScenario(String url) throws IOException {
        return runScenario(url, List.of("CREATE TABLE t (n INT)"), List.of("INSERT INTO t VALUES (:order)"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DROP TABLE other.accounts",
                "SET @s = CONCAT('DELETE FROM oth', 'er.accounts'); PREPARE s FROM @s; EXECUTE s",
                "CALL other.wipe()",
                "DELIMITER //\nCREATE PROCEDURE p() DELETE FROM other.accounts// CALL p()",
                "CREATE DEFINER = lockbench@'127.0.0.1' PROCEDURE p() DELETE FROM other.accounts; CALL p()",
                // After a stored program, the server splits the script, so it receives this USE statement.
                "CREATE PROCEDURE p() DO 1; USE other; DELETE FROM accounts",
                "SET GLOBAL max_connections = 10"
            })
    void setupCannotChangeOtherData(String script) throws IOException {
        Cli cli = runScenario(TestServers.getMySqlUrl("other"), List.of(script), List.of("DO 1"));

        assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(2);
        assertThat(cli.err()).contains("denied");
    }

    @Test
    void stepCannotChangeOtherData() throws IOException {
        Cli cli = runScenario(
                TestServers.getMySqlUrl("other"), List.of(), List.of("UPDATE other.accounts SET balance = 0"));

        assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(1);
        assertThat(cli.out()).contains("1142");
    }

    @Test
    void dumpOfOtherDatabaseLoadsIntoOwnSchema() throws IOException {
        List<String> dump = List.of(
                "CREATE DATABASE IF NOT EXISTS other",
                "USE other",
                "DROP TABLE IF EXISTS accounts",
                "CREATE TABLE accounts (balance INT)");

        Cli cli = runScenario(TestServers.getMySqlUrl(""), dump, List.of("INSERT INTO accounts VALUES (1)"));

        assertThat(cli.exitCode()).as(cli.toString()).isZero();
    }

    @Test
    void usesGivenAccountThatCanOnlyReadOtherData() throws IOException {
        executeSql(GRANT_OWN_SCHEMAS, "GRANT SELECT ON other.* TO tester", "GRANT PROCESS ON *.* TO tester");

        Cli cli = runTrivialScenario(getTesterUrl());

        assertThat(cli.exitCode()).as(cli.toString()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GRANT UPDATE (balance) ON other.accounts TO tester",
                "GRANT EXECUTE ON PROCEDURE other.wipe TO tester",
                "GRANT writer TO tester",
                "GRANT CREATE USER ON *.* TO tester"
            })
    void refusesUnconfinedAccountUntilPrintedGrantsAreRun(String grant) throws IOException {
        executeSql(GRANT_OWN_SCHEMAS, grant);

        Cli rejectedRun = runTrivialScenario(getTesterUrl());
        rejectedRun
                .err()
                .lines()
                .filter(line -> line.strip().startsWith("GRANT") && line.contains("tester"))
                .forEach(TestServers.SQL::execute);
        Cli acceptedRun = runTrivialScenario(getTesterUrl());

        assertThat(rejectedRun.exitCode()).as(rejectedRun.toString()).isEqualTo(2);
        assertThat(acceptedRun.exitCode()).as(acceptedRun.toString()).isZero();
    }

    @Test
    void refusesAccountWhosePatternCoversForeignSchema() throws IOException {
        executeSql(GRANT_OWN_SCHEMAS, "CREATE SCHEMA lockbench_notes");
        try {
            assertThat(runTrivialScenario(getTesterUrl()).exitCode()).isEqualTo(2);
        } finally {
            executeSql("DROP SCHEMA lockbench_notes");
        }
    }

    @Test
    void refusesServerWhoseMandatoryRoleCanWrite() throws IOException {
        executeSql("SET GLOBAL mandatory_roles = 'writer'");
        try {
            assertThat(runTrivialScenario(TestServers.getMySqlUrl("")).exitCode())
                    .isEqualTo(2);
        } finally {
            executeSql("SET GLOBAL mandatory_roles = ''");
        }
    }

    @Test
    void worksWithPartialRevokes() throws IOException {
        executeSql("SET GLOBAL partial_revokes = ON");
        try {
            Cli cli = runTrivialScenario(TestServers.getMySqlUrl(""));

            assertThat(cli.exitCode()).as(cli.toString()).isZero();
        } finally {
            executeSql("SET GLOBAL partial_revokes = OFF");
        }
    }
}
