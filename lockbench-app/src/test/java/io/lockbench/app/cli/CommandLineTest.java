package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.report.ReportFile;
import io.lockbench.adapters.scenario.Overrides;
import io.lockbench.adapters.scenario.ScenarioSource;
import io.lockbench.app.LaunchedProcess;
import io.lockbench.app.TestServers;
import io.lockbench.app.bootstrap.BuiltInScenarios;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.stock.strategy.Strategies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
    /** A closed loop without a probe has no schedule lag, so the exit code does not depend on machine speed. */
    private static final String SMALL_SCENARIO =
            "via: direct\nwarmup: 0s\nrepeats: 2\nprobe.rate: 0\nstorm: {orders: 6, writers: 3}\nhold: 50ms\n";

    @TempDir
    private Path directory;

    private Cli runScenarioYaml(String yaml) throws IOException {
        return Cli.runScenario(
                Files.writeString(directory.resolve("mine.yaml"), yaml).toString(), directory.resolve("out"), "");
    }

    @Test
    void printsScenariosStrategiesHelpAndVersion() {
        assertThat(Cli.runCommand("list").out())
                .contains(BuiltInScenarios.NAMES)
                .contains(Strategies.listNames());
        assertThat(Cli.runCommand("--help").out()).contains("run", "show", "Exit codes");
        assertThat(Cli.runCommand("--version").out()).startsWith("LockBench ");
    }

    @Test
    void showOutputParsesToSameScenario() throws IOException {
        Path scenarioFile = Files.writeString(
                directory.resolve("bleed.yaml"), Cli.runCommand("show", "Bleed").out());

        assertThat(ScenarioSource.readFile(scenarioFile).resolveScenario(Overrides.NONE))
                .usingRecursiveComparison()
                .ignoringFields("command")
                .isEqualTo(BuiltInScenarios.getSource("bleed").resolveScenario(Overrides.NONE));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            run bled                              | Did you mean 'bleed'?
            run missing.yaml                      | no such file
            --strategy pesimistic                 | Did you mean 'PESSIMISTIC'?
            --set pool.sze=3                      | Did you mean 'pool.size'?
            --set pool.size                       | --set expects KEY=VALUE
            --set hold=10                         | hold needs a unit
            --set via=direct --set instances=2    | needs via: http
            run chaos --mysql-url mysql://u@127.0.0.1:1 | kills only a process that it started
            run chaos --vary database.engine=mysql,postgresql --postgresql-url postgresql://u@127.0.0.1:1/d | kills only a process that it started
            run commit-unknown --set database.engine=postgresql --postgresql-url postgresql://u@127.0.0.1:1/d | sslmode=disable
            run network-latency --set database.engine=postgresql --postgresql-url postgresql://u@127.0.0.1:1/d?sslmode=verify-full | not in your server's certificate
            --set faults=[{"kind":"restart-redis"}] | does not apply to NO_LOCK
            --set faults=[{"kind":"partition"}]   | lasting is needed for partition
            run pause --set via=direct --set instances=1 | needs via: http
            --services podman                     | Choose from local, docker
            --mysql-url db:3306                   | must look like mysql://
            --mysql-ur=mysql://u:hunter2@db       | mysql://***@db
            rnu                                   | Did you mean
            """)
    void rejectsInvalidInputBeforeStartingServers(String arguments, String expectedMessage) {
        Cli cli = Cli.runCommand(arguments.split(" ", -1));

        assertThat(cli.exitCode()).isEqualTo(2);
        assertThat(cli.err()).contains(expectedMessage).doesNotContain("starting", "\tat ");
        assertThat(cli.out()).isEmpty();
    }

    @Test
    void runOnExternalServersWritesReportsAndLeaksNoDataOrPasswords() throws IOException {
        TestServers.REDIS.set("lockbench:not-ours", "kept");
        List<String> contentsBefore = TestServers.listContents();

        Cli cli = runScenarioYaml(SMALL_SCENARIO + "expect: [NO_LOCK.audit == fail, each.placed == 12]");

        assertThat(cli.exitCode()).as(cli.toString()).isZero();
        assertThat(cli.out()).contains("closed loop", "both read", "2 of 2 passed");
        assertThat(TestServers.listContents()).isEqualTo(contentsBefore);
        assertThat(Cli.readResult(directory.resolve("out")).environment())
                .containsEntry("mysql.innodb_flush_log_at_trx_commit", "1")
                .containsKey("redis.version");
        for (ReportFile file : ReportFile.values()) {
            assertThat(Files.readString(directory.resolve("out").resolve(file.getFileName())) + cli)
                    .doesNotContain(
                            TestServers.SERVERS
                                    .getDatabase(DatabaseEngine.MYSQL)
                                    .url()
                                    .password(),
                            TestServers.SERVERS.getRedis(0).url().password());
        }
    }

    @Test
    void failedExpectationExitsWith1AndPrintsValues() throws IOException {
        Cli cli = runScenarioYaml(SMALL_SCENARIO + "strategy: PESSIMISTIC\nexpect: PESSIMISTIC.placed > 100");

        assertThat(cli.exitCode()).isEqualTo(1);
        assertThat(cli.out()).contains("Expected PESSIMISTIC.placed > 100, but it was 12.");
    }

    @Test
    void violationByStrategyDeclaredSafeExitsWith1() throws IOException {
        Cli cli = runScenarioYaml(SMALL_SCENARIO + "strategy: REDIS_DISTRIBUTED\nlock.lease: 1ms");

        assertThat(cli.exitCode()).isEqualTo(1);
        assertThat(cli.out()).contains("though it is declared safe");
    }

    @Test
    void authenticationFailureExitsWith3AndLeavesNoOutputDirectory() {
        String url = TestServers.getMySqlUrl("")
                .replace(
                        TestServers.SERVERS
                                .getDatabase(DatabaseEngine.MYSQL)
                                .url()
                                .password(),
                        "hunter2");

        Cli cli = Cli.runCommand(
                "--strategy",
                "NO_LOCK",
                "--mysql-url",
                url,
                "--out",
                directory.resolve("out").toString());

        assertThat(cli.exitCode()).isEqualTo(3);
        assertThat(cli.err())
                .contains("cannot connect to MySQL", "Access denied")
                .doesNotContain("hunter2");
        assertThat(directory).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"lease, lease-expiry", "GATED, GATED_PESSIMISTIC"})
    void completionOffersScenariosAndStrategiesInBash(String prefix, String expectedName) throws IOException {
        Files.writeString(
                directory.resolve("completion"), Cli.runCommand("completion").out());
        String completionScript =
                "source completion; COMP_WORDS=(lockbench show %1$s); COMP_CWORD=2; COMP_LINE='lockbench show %1$s'; _complete_lockbench; echo \"${COMPREPLY[@]}\""
                        .formatted(prefix);
        try (LaunchedProcess bash = new LaunchedProcess(directory, Map.of(), List.of("bash", "-c", completionScript))) {
            bash.awaitOutput(expectedName);
        }
    }

    /** The golden directory was written by version 0.1.0 and must never be edited. */
    @Test
    void reportAndCompareReadFormat1Run() throws IOException {
        Path goldenDirectory = LaunchedProcess.CHECKOUT.resolve("lockbench-app/src/test/resources/format-1/runs/bleed");
        Files.copy(goldenDirectory.resolve("result.json"), directory.resolve("result.json"));

        assertThat(Cli.runCommand("report", directory.toString()).out())
                .contains("both read", "Exhausted pool under PESSIMISTIC");

        // Later versions may append columns after the audit column.
        assertThat(directory.resolve("summary.csv"))
                .content()
                .contains(Files.readAllLines(goldenDirectory.resolve("summary.csv")).stream()
                        .map(line -> line.replaceFirst("(,(audit|pass|fail),).*", "$1"))
                        .toList());
        assertThat(Cli.runCommand(
                                "compare",
                                goldenDirectory.toString(),
                                directory.toString(),
                                "--markdown",
                                directory + "/comment.md")
                        .exitCode())
                .as("the run has too few repeats to rule out a regression")
                .isEqualTo(3);
        assertThat(directory.resolve("comment.md")).content().contains("too few trials", "repeats");
    }

    @Test
    void startedServiceRejectsServerUrlOption(@TempDir Path scenarioDirectory) throws IOException {
        Path file = Files.writeString(
                scenarioDirectory.resolve("started.yaml"),
                "service: {command: [sh, '${port}'], write.path: /a, outcomes.placed: 200}");

        Cli cli = Cli.runCommand("run", file.toString(), "--redis-url", TestServers.getRedisUrl());

        assertThat(cli.exitCode()).isEqualTo(2);
        assertThat(cli.err()).contains("cannot be used with service.command");
    }
}
