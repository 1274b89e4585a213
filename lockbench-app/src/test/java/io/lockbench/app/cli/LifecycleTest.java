package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lockbench.app.LaunchedProcess;
import io.lockbench.app.TestServers;
import io.lockbench.domain.experiment.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that a run through the launcher leaves no process or server data, however it terminates. */
class LifecycleTest {
    private static final String SMALL_SCENARIO =
            "warmup: 0s\nprobe.rate: 0\nstorm: {orders: 20, writers: 5, deadline: 2s}\nstrategy: REDIS_DISTRIBUTED\n";

    @TempDir
    private Path directory;

    private LaunchedProcess startRun(int repeats, String... options) throws IOException {
        Files.writeString(directory.resolve("a scenario.yaml"), SMALL_SCENARIO + "repeats: " + repeats);
        return LaunchedProcess.startLockBench(
                directory,
                Stream.concat(Stream.of("run", "a scenario.yaml"), Stream.of(options))
                        .toArray(String[]::new));
    }

    private static Path findDataDirectory(LaunchedProcess run) {
        Matcher matcher = Pattern.compile("(?:--datadir=|postgres -D )(.*?)/data ")
                .matcher(String.join("\n", run.listChildCommands()));
        assertThat(matcher.find()).isTrue();
        return Path.of(matcher.group(1));
    }

    @Test
    @Tag("full")
    void concurrentRunsFromAnyDirectoryAreIsolatedAndLeaveNoProcess() throws IOException {
        try (LaunchedProcess firstRun = startRun(2);
                LaunchedProcess secondRun = startRun(2)) {
            secondRun.awaitOutput("round 1");
            for (LaunchedProcess run : List.of(firstRun, secondRun)) {
                assertThat(run.awaitExit()).as(run.readOutput()).isZero();
                assertThat(run.readOutput()).doesNotContain("Building");
                run.awaitNoChildren();
            }
        }
        try (Stream<Path> runDirectories = Files.list(directory.resolve("results"))) {
            assertThat(runDirectories.map(Cli::readResult))
                    .hasSize(2)
                    .allSatisfy(result -> assertThat(result.trials())
                            .extracting(trial -> trial.audit().storedOrders())
                            // The runs disturb each other, so a trial may be repeated.
                            .hasSizeGreaterThanOrEqualTo(2)
                            .containsOnly(20L));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{sql.setup: ['CREATE TABLE t SELECT SLEEP(999) AS n'], transaction.steps: [DO 1]}",
                "{sql.setup: ['CREATE TABLE t SELECT 1 AS n'], transaction.steps: [SELECT SLEEP(999) FROM t], storm.deadline: 1h, warmup: 0s}",
                "{sql: {setup: ['CREATE TABLE t (n INT)'], checks: {slow: SELECT SLEEP(999) FROM t}}, transaction.steps: ['INSERT INTO t VALUES (1)'], warmup: 0s}"
            })
    void ctrlCCancelsBlockedStatementAndLeavesNoDataOnExternalServer(String yaml) throws IOException {
        List<String> contentsBefore = TestServers.listContents();
        Files.writeString(directory.resolve("stuck.yaml"), yaml);
        String sleepingSessionsQuery = "SELECT id FROM information_schema.processlist WHERE state = 'User sleep'";

        try (LaunchedProcess run = LaunchedProcess.startLockBench(
                directory, "run", "stuck.yaml", "--mysql-url", TestServers.getMySqlUrl(""))) {
            run.awaitCondition(
                    () -> !TestServers.SQL.queryForList(sleepingSessionsQuery).isEmpty());
            run.sendSignal("INT", false);

            assertThat(run.awaitExit()).as(run.readOutput()).isEqualTo(130);
            assertThat(run.readOutput()).doesNotContain("\tat ", "leftovers");
            assertThat(TestServers.listContents()).isEqualTo(contentsBefore);
            assertThat(TestServers.SQL.queryForList(sleepingSessionsQuery)).isEmpty();
        }
    }

    @Test
    void outOfMemoryErrorExitsWith3() throws IOException {
        Files.writeString(
                directory.resolve("large.yaml"),
                "{transaction.steps: [\"SELECT REPEAT('x', 60000000) AS text\"], warmup: 0s}");
        List<String> contentsBefore = TestServers.listContents();

        try (LaunchedProcess run = new LaunchedProcess(
                directory,
                Map.of("LOCKBENCH_JAVA_OPTS", "-Xmx48m", "LOCKBENCH_MYSQL_URL", TestServers.getMySqlUrl("")),
                List.of(
                        LaunchedProcess.CHECKOUT.resolve("lockbench").toString(),
                        "run",
                        "large.yaml",
                        "--set",
                        "storm.orders=1"))) {
            assertThat(run.awaitExit()).as(run.readOutput()).isEqualTo(3);
            assertThat(run.readOutput()).contains("out of memory").doesNotContain("\tat ");
            assertThat(TestServers.listContents()).isEqualTo(contentsBefore);
        }
    }

    @ParameterizedTest
    @CsvSource({"mysql, ctrl-c, 130, INTERRUPTED", "postgresql, kill -9, 137, RUNNING"})
    void earlyTerminationKeepsFinishedTrialsAndLeavesNoProcessOrData(
            String engine, String terminationCause, int expectedExitCode, Result.State expectedState)
            throws IOException {
        assertCleanTermination(engine, terminationCause, expectedExitCode, expectedState);
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({"kill -9, 137, RUNNING", "mysqld dies, 3, FAILED"})
    void abruptEndOnMySqlKeepsFinishedTrialsAndLeavesNoProcessOrData(
            String terminationCause, int expectedExitCode, Result.State expectedState) throws IOException {
        assertCleanTermination("mysql", terminationCause, expectedExitCode, expectedState);
    }

    private void assertCleanTermination(
            String engine, String terminationCause, int expectedExitCode, Result.State expectedState)
            throws IOException {
        try (LaunchedProcess run = startRun(100, "--out", "out", "--set", "database.engine=" + engine)) {
            run.awaitOutput("round 3 ");
            Path dataDirectory = findDataDirectory(run);
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(dataDirectory)))
                    .isEqualTo("rwx------");
            assertThat(run.listChildCommands())
                    .as("no secret on a command line")
                    .noneMatch(line -> line.matches(".*[0-9a-f]{32}.*"));

            switch (terminationCause) {
                case "ctrl-c" -> run.sendSignal("INT", true);
                case "kill -9" -> run.sendSignal("KILL", false);
                default -> run.killChild("mysqld");
            }

            assertThat(run.awaitExit()).as(run.readOutput()).isEqualTo(expectedExitCode);
            run.awaitNoChildren();
            await().until(() -> !Files.exists(dataDirectory));
            assertThat(Cli.readResult(directory.resolve("out")).state()).isEqualTo(expectedState);
            assertThat(Cli.readResult(directory.resolve("out")).trials()).hasSizeGreaterThanOrEqualTo(2);
            assertThat(run.readOutput()).doesNotContain("\tat ");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void sigkillEndsProcessTreeOfStartedService() throws IOException {
        Files.writeString(directory.resolve("started.yaml"), """
        service:
          command: [sh, -c, '(env -i setsid sleep 600 &); sleep 600; echo ${port}']
          write: {path: /orders}
          outcomes: {placed: 200}
        """);

        try (LaunchedProcess run = LaunchedProcess.startLockBench(directory, "run", "started.yaml")) {
            run.awaitCondition(() -> run.listChildCommands().stream()
                            .filter(command -> command.endsWith("sleep 600"))
                            .count()
                    >= 2);
            run.sendSignal("KILL", false);

            run.awaitNoChildren();
        }
    }
}
