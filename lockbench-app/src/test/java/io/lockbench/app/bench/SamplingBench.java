package io.lockbench.app.bench;

import static java.util.stream.Collectors.joining;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.inprocess.DirectTarget;
import io.lockbench.adapters.jdbc.JdbcTransactions;
import io.lockbench.adapters.jdbc.SqlSandbox;
import io.lockbench.app.bootstrap.Databases;
import io.lockbench.domain.activity.ActivitySampler;
import io.lockbench.domain.activity.OrderCounts;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.load.TrialLoad;
import io.lockbench.domain.metrics.Reads;
import io.lockbench.domain.metrics.Writes;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.SqlSpec;
import io.lockbench.domain.workload.mix.ParameterSampler;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.OrderFactory;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.order.OrderProcessor;
import io.lockbench.domain.workload.sql.SqlShop;
import java.util.List;
import java.util.stream.IntStream;

/** Measures what sampling the database's sessions costs a {@code sql} workload. */
final class SamplingBench implements AutoCloseable {
    private static final int ROUND_COUNT = Integer.getInteger("rounds", 60);

    private final Settings settings;
    private final SqlSandbox sandbox;
    private final JdbcTransactions database;
    private final OrderProcessor processor;
    private final DirectTarget target;

    private SamplingBench(ServerUrl url, int sessionCount) {
        this.settings = BenchmarkContext.parseSettings(formatScenario(url.getEngine(), sessionCount, 2 * sessionCount));
        SqlSpec spec = (SqlSpec) settings.workload();
        this.sandbox = new SqlSandbox(Databases.createConnectionFactory(url), spec.listSetupItems(), 0);
        sandbox.createSchemas();
        this.database = new JdbcTransactions(sandbox, spec, url);
        this.processor = new OrderProcessor(spec.hold(), spec.stock(), spec.retry(), spec.admission());
        this.target = new DirectTarget(
                new SqlShop(spec.compileOperations(), new ParameterSampler(spec.parameters()), database, processor),
                settings.getThreads(),
                sessionCount);
    }

    /** No commit waits for the disk, so the storm is CPU-bound. Most samples find a lock wait. */
    private static String formatScenario(DatabaseEngine engine, int sessionCount, int productCount) {
        return """
        database.engine: %1$s
        sql.setup: CREATE %2$s TABLE products (id INT PRIMARY KEY, stock INT); INSERT INTO products VALUES %3$s
        stock.products: %4$s
        pool.size: %5$s
        storm: {writers: %5$s, duration: 1s}
        transaction.steps:
          - SELECT stock FROM products WHERE id = :product FOR UPDATE
          - SELECT COUNT(*) AS available FROM products WHERE stock > 0
        """.formatted(
                        engine.getKey(),
                        engine == DatabaseEngine.POSTGRESQL ? "UNLOGGED" : "",
                        IntStream.rangeClosed(1, productCount)
                                .mapToObj("(%s, 1)"::formatted)
                                .collect(joining(", ")),
                        productCount,
                        sessionCount);
    }

    static void runBenchmark(BenchmarkContext context) {
        for (DatabaseEngine engine : DatabaseEngine.values()) {
            for (int sessionCount : List.of(10, 50)) {
                try (SamplingBench bench =
                        new SamplingBench(context.servers.getDatabase(engine).url(), sessionCount)) {
                    bench.printResults(context, "%s, %s sessions".formatted(engine.getDisplayName(), sessionCount));
                }
            }
        }
    }

    private void printResults(BenchmarkContext context, String label) {

        double[][] goodputs =
                BenchmarkContext.measureInterleaved(ROUND_COUNT, this::measureSampledGoodput, this::measureGoodput);
        context.checkAtLeast(
                "%s: %s orders/s with sampling, %s without"
                        .formatted(
                                label,
                                BenchmarkContext.formatMean(goodputs[0]),
                                BenchmarkContext.formatMean(goodputs[1])),
                BenchmarkContext.estimateRatio(goodputs[0], goodputs[1]),
                "×",
                0.98);
    }

    private double measureSampledGoodput() {
        try (ActivitySampler _ = new ActivitySampler(sandbox.openSessionMonitor(), () -> OrderCounts.NONE)) {
            return measureGoodput();
        }
    }

    private double measureGoodput() {
        TrialLoad load = settings.createLoad(1);
        long startNanos = System.nanoTime();
        Writes writes = load.runStorm(
                        target,
                        new OrderFactory(settings.getStock(), ((SqlSpec) settings.workload()).getMix(), load),
                        new OrderHistory(settings.getStock()),
                        Reads.createEmpty())
                .join()
                .writes();
        if (writes.countByStatus(Status.PLACED) != writes.offered()) {
            throw new IllegalStateException("orders failed: " + writes.reasons());
        }
        return writes.offered() * 1e9 / (System.nanoTime() - startNanos);
    }

    @Override
    public void close() {
        target.close();
        processor.close();
        database.closeConnections();
        sandbox.close();
    }
}
