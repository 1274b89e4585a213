package io.lockbench.app.bench;

import com.sun.net.httpserver.HttpServer;
import io.lockbench.adapters.process.ServerChoice;
import io.lockbench.adapters.process.Servers;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;

/** Measures the time that a whole command spends outside its storms. */
final class OverheadBench {
    private static final String SMALL_STORM = "storm: {orders: 100, writers: 10}\nrepeats: 1\n";

    private OverheadBench() {}

    static void runBenchmark(BenchmarkContext context) {
        measureDefaultRun(context);
        for (DatabaseEngine engine : DatabaseEngine.values()) {
            measureSqlScenario(context, engine);
        }
        measureServiceScenario(context);
    }

    private static void measureDefaultRun(BenchmarkContext context) {
        double[] wallSeconds = new double[3];
        double[] stormSeconds = new double[wallSeconds.length];
        // Creates the caches of a first run.
        context.runCommand(Map.of(), BenchmarkContext.LAUNCHER_PATH, "--set=repeats=1", "--set=storm.orders=10");
        for (int round = 0; round < wallSeconds.length; round++) {
            BenchmarkContext.CommandResult result = context.runCommand(Map.of(), BenchmarkContext.LAUNCHER_PATH);
            wallSeconds[round] = result.seconds();
            stormSeconds[round] = sumStormSeconds(context, result);
        }
        checkRatio(context, "`./lockbench`: wall time ÷ storms", new double[][] {wallSeconds, stormSeconds}, 1.3);
    }

    private static double sumStormSeconds(BenchmarkContext context, BenchmarkContext.CommandResult result) {
        return context.readSummaries(result).stream()
                .mapToDouble(row -> row.getTrialCount()
                        * row.estimateMean(trial -> trial.writes().seconds()).value())
                .sum();
    }

    /** With no warm-up and no probe, the storm has the first request and the last. */
    private static void measureSqlScenario(BenchmarkContext context, DatabaseEngine engine) {
        String scenario = context.writeFile("small-sql.yaml", SMALL_STORM + """
database.engine: %s
warmup: 0s
sql:
  setup: ['CREATE TABLE counters (id INT PRIMARY KEY, n INT)', 'INSERT INTO counters VALUES (1, 0)']
  checks: {counted: {assert: 'SELECT n = :placed FROM counters'}}
transaction: {steps: [UPDATE counters SET n = n + 1 WHERE id = 1]}
""".formatted(engine.getKey()));
        checkRatio(
                context,
                "A small `sql` scenario: overhead ÷ the start of " + engine.getDisplayName(),
                BenchmarkContext.measureInterleaved(
                        () -> measureOverhead(context, scenario), () -> measureServerStart(engine)),
                3);
    }

    private static double measureServerStart(DatabaseEngine engine) {
        try (Servers servers = new Servers(ServerChoice.DEFAULT)) {
            long startNanos = System.nanoTime();
            servers.getDatabase(engine);
            return (System.nanoTime() - startNanos) / 1e9;
        }
    }

    private static void measureServiceScenario(BenchmarkContext context) {
        HttpServer server = startStubService();
        try {
            String scenario = context.writeFile(
                    "small-service.yaml",
                    SMALL_STORM + """
service:
  url: http://127.0.0.1:%s
  write: {path: /orders, body: '{"id": ${order}}'}
  outcomes: {placed: [201]}
""".formatted(server.getAddress().getPort()));
            String java =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            checkRatio(
                    context,
                    "A small `service` scenario: overhead ÷ `java --version`",
                    BenchmarkContext.measureInterleaved(
                            () -> measureOverhead(context, scenario),
                            () -> context.runCommand(Map.of(), java, "--version")
                                    .seconds()),
                    3);
        } finally {
            server.stop(0);
        }
    }

    private static HttpServer startStubService() {
        try {
            HttpServer server = HttpServer.create(
                    new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/", exchange -> {
                        exchange.sendResponseHeaders(201, -1);
                        exchange.close();
                    });
            server.start();
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static double measureOverhead(BenchmarkContext context, String scenario) {
        BenchmarkContext.CommandResult result =
                context.runCommand(Map.of(), BenchmarkContext.LAUNCHER_PATH, "run", scenario);
        return result.seconds() - sumStormSeconds(context, result);
    }

    private static void checkRatio(BenchmarkContext context, String label, double[][] seconds, double target) {
        context.checkAtMost(
                "%s (%s s, %s s)"
                        .formatted(
                                label,
                                BenchmarkContext.formatMean(seconds[0]),
                                BenchmarkContext.formatMean(seconds[1])),
                BenchmarkContext.estimateRatio(seconds[0], seconds[1]),
                "×",
                target);
    }
}
