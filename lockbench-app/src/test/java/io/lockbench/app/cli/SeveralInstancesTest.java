package io.lockbench.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.lockbench.adapters.Json;
import io.lockbench.app.LaunchedProcess;
import io.lockbench.app.TestServers;
import io.lockbench.app.web.TestApp;
import io.lockbench.domain.Durations;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.VariantSummary;
import io.lockbench.domain.operation.Status;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests two app instances that share one MySQL server and one Redis server. */
class SeveralInstancesTest {
    private static final String TOKEN = "sixteen-letters-long";

    @TempDir
    private static Path resultsDirectory;

    private static List<TestApp> apps;

    @TempDir
    private Path directory;

    @BeforeAll
    static void startApps() {
        apps = Stream.generate(() -> new TestApp(resultsDirectory, TOKEN, Durations.HOUR))
                .limit(2)
                .toList();
    }

    @AfterAll
    static void stopApps() {
        apps.forEach(TestApp::close);
    }

    private LaunchedProcess startK6(int appIndex, String options) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                LaunchedProcess.findProgram("k6"),
                "run",
                "--quiet",
                "--no-usage-report",
                "--address=",
                LaunchedProcess.CHECKOUT.resolve("k6/capacity.js").toString()));
        command.addAll(List.of(options.split(" ", -1)));
        return new LaunchedProcess(
                directory,
                Map.of(
                        "LOCKBENCH_URL",
                        apps.get(appIndex).getUrl(),
                        "LOCKBENCH_TOKEN",
                        TOKEN,
                        "K6_AUTO_EXTENSION_RESOLUTION",
                        "false",
                        "STRATEGY",
                        "REDIS_LUA",
                        "ORDERS",
                        "601",
                        "WRITERS",
                        "20",
                        "STOCK",
                        "400",
                        "HOLD_MS",
                        "5",
                        "WARMUP_S",
                        "1"),
                command);
    }

    private static String awaitSuccessOutput(LaunchedProcess k6) throws IOException {
        try (k6) {
            assertThat(k6.awaitExit()).as(k6.readOutput()).isZero();
            return k6.readOutput().strip();
        }
    }

    @Test
    void mergedK6SegmentsMatchDatabaseCountsAndExactPercentile() throws IOException {
        Path rawDirectory = Files.createDirectory(directory.resolve("raw"));
        String shopId = awaitSuccessOutput(startK6(0, "-e PHASE=setup"));
        String loadOptions =
                "-e PHASE=load -e SHOP_ID=" + shopId + " --execution-segment-sequence 0,1/3,1 --execution-segment ";
        for (LaunchedProcess segment : List.of(
                startK6(0, loadOptions + "0:1/3 --out json=raw/a.json"),
                startK6(1, loadOptions + "1/3:1 --out json=raw/b.json"))) {
            awaitSuccessOutput(segment);
        }
        long storedOrderCount =
                TestServers.SQL.queryForObject("SELECT COUNT(*) FROM lockbench_" + shopId + "_orders", Long.class);
        assertThat(Cli.runCommand("report", rawDirectory.toString()).err()).contains("has no audit");
        assertThat(awaitSuccessOutput(startK6(1, "-e PHASE=audit -e SHOP_ID=" + shopId + " --out json=raw/audit.json")))
                .contains("audit   pass");

        Path movedSegmentFile = Files.move(rawDirectory.resolve("b.json"), directory.resolve("b.json"));
        assertThat(Cli.runCommand("report", rawDirectory.toString()).err()).contains("the segment 1/3:1", "is missing");
        Files.copy(movedSegmentFile, rawDirectory.resolve("b.json"));
        Files.copy(movedSegmentFile, rawDirectory.resolve("again.json"));
        assertThat(Cli.runCommand("report", rawDirectory.toString()).err()).contains("repeats a segment");
        Files.delete(rawDirectory.resolve("again.json"));
        assertThat(Cli.runCommand("report", rawDirectory.toString()).exitCode()).isZero();

        VariantSummary summary =
                Assessment.of(Cli.readResult(rawDirectory)).rows().getFirst();
        double[] sortedLatencies = Stream.concat(
                        Files.readAllLines(rawDirectory.resolve("a.json")).stream(),
                        Files.readAllLines(movedSegmentFile).stream())
                .map(Json.MAPPER::readTree)
                .filter(line -> line.path("metric").asString("").equals("lockbench_request")
                        && line.path("type").asString().equals("Point"))
                .mapToDouble(line -> line.at("/data/value").asDouble())
                .sorted()
                .toArray();
        assertThat(sortedLatencies).hasSize(601);
        assertThat(summary.countOrders(Status.PLACED))
                .isEqualTo(storedOrderCount)
                .isEqualTo(400);
        assertThat(summary.countOrders(Status.SOLD_OUT)).isEqualTo(201);
        assertThat(summary.getVariant().settings().getInstanceCount()).isEqualTo(2);
        assertThat(summary.getWriteLatency().getPercentileMillis(95).toComparableValue())
                .isCloseTo(sortedLatencies[Math.ceilDiv(601 * 95, 100) - 1], withinPercentage(1));
        if (Boolean.getBoolean("full")) {
            assertTenMillionPointsMergeInSmallHeap(rawDirectory);
        }
    }

    /** Builds the input from the real segments by repeating each one's first placed order with new ids. */
    private void assertTenMillionPointsMergeInSmallHeap(Path rawDirectory) throws IOException {
        Path largeDirectory = Files.createDirectory(directory.resolve("large"));
        for (String name : List.of("a", "b")) {
            List<String> lines = Files.readAllLines(rawDirectory.resolve(name + ".json")).stream()
                    .filter(line -> line.contains("\"lockbench_"))
                    .toList();
            String[] orderLineParts = lines.stream()
                    .filter(line -> line.contains("\\\"placed\\\""))
                    .findFirst()
                    .orElseThrow()
                    .split("(?<=\\{\\\\\"id\\\\\":)\\d+", 2);
            try (Writer out = new OutputStreamWriter(
                    new GZIPOutputStream(Files.newOutputStream(largeDirectory.resolve(name + ".json.gz")), 1 << 16),
                    UTF_8)) {
                out.write(lines.stream()
                        .filter(line -> !line.contains("lockbench_request"))
                        .collect(joining("\n", "", "\n")));
                for (int id = name.equals("a") ? 1 : 2; id <= 10_000_000; id += 2) {
                    out.write(orderLineParts[0] + id + orderLineParts[1] + "\n");
                }
            }
        }
        Files.copy(rawDirectory.resolve("audit.json"), largeDirectory.resolve("audit.json"));
        long startNanos = System.nanoTime();
        try (LaunchedProcess report = new LaunchedProcess(
                directory,
                Map.of("LOCKBENCH_JAVA_OPTS", "-Xmx256m"),
                List.of(LaunchedProcess.CHECKOUT.resolve("lockbench").toString(), "report", "large"))) {
            assertThat(report.awaitExit()).as(report.readOutput()).isEqualTo(1);
            assertThat(report.readOutput().replaceAll("\\s+", " "))
                    .contains("9,999,600 orders acknowledged but not stored");
            System.out.println("Merging 10 million points took " + Duration.ofNanos(System.nanoTime() - startNanos));
        }
    }

    @Test
    void runUsesExistingInstancesOnlyWithTheirToken() throws IOException {
        List<String> contentsBefore = TestServers.listContents();
        List<String> command = List.of(
                LaunchedProcess.CHECKOUT.resolve("lockbench").toString(),
                "run",
                "--instance",
                apps.get(0).getUrl() + "," + apps.get(1).getUrl(),
                "--strategy",
                "SYNCHRONIZED,REDIS_DISTRIBUTED",
                "--set",
                "storm={orders: 6, writers: 2}",
                "--set",
                "hold=200ms",
                "--set",
                "probe.rate=0",
                "--set",
                "repeats=1",
                "--set",
                "warmup=0s");
        try (LaunchedProcess runWithoutToken = new LaunchedProcess(directory, Map.of(), command);
                LaunchedProcess run = new LaunchedProcess(directory, Map.of("LOCKBENCH_TOKEN", TOKEN), command)) {
            assertThat(runWithoutToken.awaitExit())
                    .as(runWithoutToken.readOutput())
                    .isEqualTo(3);
            assertThat(runWithoutToken.readOutput()).contains("send the server's token");
            assertThat(run.awaitExit()).as(run.readOutput()).isZero();
            assertThat(run.readOutput())
                    .contains("2 instances", "SYNCHRONIZED failed its audit", "Choose REDIS_DISTRIBUTED")
                    .doesNotContain("starting the servers");
        }
        assertThat(TestServers.listContents()).isEqualTo(contentsBefore);
    }
}
