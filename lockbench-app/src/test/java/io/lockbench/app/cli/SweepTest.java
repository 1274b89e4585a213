package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.lockbench.app.LaunchedProcess;
import io.lockbench.app.TestServers;
import io.lockbench.app.web.TestApp;
import io.lockbench.domain.Durations;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.VariantSummary;
import io.lockbench.domain.invariant.AuditVerdict;
import io.lockbench.domain.metrics.MetricValue;
import io.lockbench.domain.metrics.Writes;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.StockSpec;
import io.lockbench.domain.workload.order.DatabaseSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests sweep.sh and sweep.ps1 with real k6 and PowerShell. */
class SweepTest {
    private static final String SHORT_RUN_SETTINGS = "WARMUP_S=0 IDLE_S=1 DEADLINE_S=2 HOLD_MS=20 ";
    private static final String TOKEN = "sixteen-letters-long";

    @TempDir
    private static Path resultsDirectory;

    private static TestApp app;

    @TempDir
    private Path directory;

    enum Shell {
        BASH,
        POWERSHELL
    }

    static List<Shell> listShellsOfSlowTests() {
        return Boolean.getBoolean("full") ? List.of(Shell.values()) : List.of(Shell.BASH);
    }

    @BeforeAll
    static void startApp() {
        app = new TestApp(resultsDirectory, TOKEN, Durations.HOUR);
    }

    @AfterAll
    static void stopApp() {
        app.close();
    }

    /** Starts a sweep. {@code options} uses the Bash syntax; for PowerShell, each "--" is replaced with "-". */
    private LaunchedProcess startSweep(Shell shell, String options, String settings) throws IOException {
        Path scriptsDirectory = LaunchedProcess.CHECKOUT.resolve("scripts");
        List<String> command = new ArrayList<>();
        if (shell == Shell.BASH) {
            command.addAll(List.of(scriptsDirectory.resolve("sweep.sh").toString(), "--out", "my out"));
            command.addAll(List.of(options.split(" ", -1)));
            Pattern.compile(" ").splitAsStream(settings).forEach(setting -> command.addAll(List.of("--set", setting)));
        } else {
            command.addAll(List.of(
                    LaunchedProcess.findProgram("pwsh"),
                    "-NoProfile",
                    "-File",
                    scriptsDirectory.resolve("sweep.ps1").toString(),
                    "-Out",
                    "my out"));
            command.addAll(List.of(options.replace("--", "-").split(" ", -1)));
            command.addAll(List.of("-Set", settings.strip().replace(' ', ',')));
        }
        return new LaunchedProcess(
                directory,
                Map.of("LOCKBENCH_TOKEN", TOKEN, "POWERSHELL_TELEMETRY_OPTOUT", "1", "POWERSHELL_UPDATECHECK", "Off"),
                command);
    }

    private List<VariantSummary> awaitSummaries(LaunchedProcess sweep) throws IOException {
        assertThat(sweep.awaitExit()).as(sweep.readOutput()).isZero();
        sweep.awaitNoChildren();
        assertThat(directory.resolve("my out/summary.csv")).content().startsWith("variant,strategy,trials");
        assertThat(directory.resolve("my out/report.md")).content().doesNotContain(TOKEN);
        return Assessment.of(Cli.readResult(directory.resolve("my out"))).rows();
    }

    @ParameterizedTest
    @MethodSource("listShellsOfSlowTests")
    @Tag("full")
    void sweepStartsAppAndReportsEachStrategy(Shell shell) throws IOException {
        try (LaunchedProcess sweep =
                startSweep(shell, "--strategies no-lock,PESSIMISTIC", SHORT_RUN_SETTINGS + "ORDERS=10")) {
            List<VariantSummary> summaries = awaitSummaries(sweep);

            assertThat(summaries).extracting(VariantSummary::getName).containsExactly("NO_LOCK", "PESSIMISTIC");
            assertThat(summaries)
                    .extracting(summary -> summary.getAudits().getMergedAudit().getVerdict())
                    .containsExactly(AuditVerdict.FAIL, AuditVerdict.PASS);
            assertThat(summaries)
                    .allMatch(summary -> summary.sumWrites(Writes::offered) == 10
                            && summary.getReads().getLatency().getCount() < 45);
            assertThat(sweep.readOutput()).contains("audit   FAIL (audit_violations", "audit   pass", "both read");
        }
    }

    @ParameterizedTest
    @EnumSource
    void unknownSettingExitsWith2AndCreatesNoOutputDirectory(Shell shell) throws IOException {
        try (LaunchedProcess sweep = startSweep(shell, "--url " + app.getUrl(), "HOLD=5")) {
            assertThat(sweep.awaitExit()).as(sweep.readOutput()).isEqualTo(2);
            assertThat(sweep.readOutput()).contains("no setting HOLD.", "HOLD_MS");
            assertThat(directory.resolve("my out")).doesNotExist();
        }
    }

    @ParameterizedTest
    @EnumSource
    void ctrlCExitsWith130AndRemovesTheShop(Shell shell) throws IOException {
        List<String> contentsBefore = TestServers.listContents();
        try (LaunchedProcess sweep = startSweep(shell, "--url " + app.getUrl(), "WARMUP_S=0 IDLE_S=60")) {
            sweep.awaitCondition(() -> app.get("/actuator/prometheus", "Authorization", "Bearer " + TOKEN)
                    .body()
                    .contains("NO_LOCK-1"));
            long initialReadCount = countReadRequests();
            sweep.awaitCondition(() -> countReadRequests() > initialReadCount);

            sweep.sendSignal("INT", true);

            assertThat(sweep.awaitExit()).as(sweep.readOutput()).isEqualTo(130);
            sweep.awaitNoChildren();
            assertThat(TestServers.listContents()).isEqualTo(contentsBefore);
        }
    }

    private static long countReadRequests() {
        return app.get("/actuator/prometheus", "Authorization", "Bearer " + TOKEN)
                .body()
                .lines()
                .filter(line -> line.startsWith("http_server_requests_seconds_count") && line.contains("/stock/"))
                .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }

    @Test
    @Tag("full")
    void capacityScriptSellsExactlyInitialStock() throws IOException {
        try (LaunchedProcess sweep = startSweep(
                Shell.BASH, "--script capacity --strategies PESSIMISTIC --url " + app.getUrl(), "WARMUP_S=1")) {
            VariantSummary summary = awaitSummaries(sweep).getFirst();

            assertThat(summary.countOrders(Status.PLACED)).isEqualTo(5);
            assertThat(summary.countOrders(Status.SOLD_OUT)).isEqualTo(1_995);
            assertThat(summary.getReads().getP95()).isEqualTo(MetricValue.Text.EMPTY);
        }
    }

    @Test
    @Tag("full")
    void countsDroppedK6IterationsAsFailed() throws IOException {
        try (LaunchedProcess sweep = startSweep(
                Shell.BASH,
                "--script spike --strategies PESSIMISTIC --url " + app.getUrl(),
                SHORT_RUN_SETTINGS + "STAGE_S=1 HOLD_MS=100 MOST_VUS=3 POOL_SIZE=1")) {
            VariantSummary summary = awaitSummaries(sweep).getFirst();

            assertThat(summary.sumWrites(Writes::offered)).isCloseTo(145, within(2L));
            assertThat(summary.countOrders(Reason.DROPPED)).isGreaterThan(50);
            assertThat(summary.getReads().getP95()).isEqualTo(MetricValue.Text.FAILED);
            assertThat(sweep.readOutput()).contains(summary.countOrders(Reason.DROPPED) + " dropped");
        }
    }

    @Test
    void acknowledgedButMissingOrderFailsBothAudits() throws IOException {
        try (LaunchedProcess sweep = startSweep(
                Shell.BASH, "--strategies PESSIMISTIC --url " + app.getUrl(), SHORT_RUN_SETTINGS + "ORDERS=3")) {
            // Deletes an order and restores its stock, so that the database alone remains consistent.
            sweep.awaitCondition(() -> TestServers.listContents().stream()
                    .filter(table -> table.endsWith("_orders"))
                    .anyMatch(ordersTable -> TestServers.SQL.update("DELETE FROM " + ordersTable + " WHERE id = 2") == 1
                            && TestServers.SQL.update("UPDATE " + ordersTable.replace("_orders", "_products")
                                            + " SET quantity = quantity + 1 WHERE id = 1")
                                    == 1));

            assertThat(sweep.awaitExit()).as(sweep.readOutput()).isEqualTo(1);
            assertThat(sweep.readOutput()).contains("FAIL (acknowledged_not_stored 1)", "1 order acknowledged but not");
        }
    }

    @ParameterizedTest
    @EnumSource
    void enginesAreVariantsWithTheirOwnIsolationAndEnvironment(Shell shell) throws IOException {
        try (LaunchedProcess sweep = startSweep(
                shell,
                "--script capacity --strategies PESSIMISTIC --engines mysql,postgresql --url " + app.getUrl(),
                "WARMUP_S=0 ORDERS=20 WRITERS=5")) {
            List<VariantSummary> summaries = awaitSummaries(sweep);

            assertThat(summaries)
                    .extracting(VariantSummary::getName)
                    .containsExactly("PESSIMISTIC database.engine=mysql", "PESSIMISTIC database.engine=postgresql");
            assertThat(summaries)
                    .extracting(summary -> ((StockSpec)
                                    summary.getVariant().settings().workload())
                            .shop()
                            .database()
                            .isolation())
                    .containsExactly(
                            DatabaseSettings.Isolation.REPEATABLE_READ, DatabaseSettings.Isolation.READ_COMMITTED);
            assertThat(Cli.readResult(directory.resolve("my out")).environment())
                    .containsKeys("mysql.version", "postgresql.version");
        }
    }
}
