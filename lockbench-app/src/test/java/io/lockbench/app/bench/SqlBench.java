package io.lockbench.app.bench;

import io.lockbench.adapters.Resources;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.inprocess.DirectTarget;
import io.lockbench.adapters.jdbc.ShopTables;
import io.lockbench.app.bootstrap.DatabaseRoute;
import io.lockbench.app.bootstrap.Routes;
import io.lockbench.app.bootstrap.ShopRepository;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.workload.Deployment;
import io.lockbench.domain.workload.StockSpec;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.stock.shop.Shop;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.DoubleStream;

/** Checks the baseline: a strategy must not be slower than the same statements sent by sysbench or pgbench. */
final class SqlBench {
    private static final int SAMPLE_SECONDS = 2;

    /** The disk's commit time drifts by more than the target's margin, so the ratio needs many short rounds. */
    private static final int ROUND_COUNT = 15;

    private SqlBench() {}

    static void compareWithSysbench(BenchmarkContext context) {
        ServerUrl url = context.servers.getDatabase(DatabaseEngine.MYSQL).url();
        String configPath = context.writeFile(
                "sysbench.conf",
                "mysql-host=%s\nmysql-port=%s\nmysql-user=%s\nmysql-password=%s\nmysql-db=%s\n"
                        .formatted(url.host(), url.port(), url.user(), url.password(), url.database()));
        compareStrategies(
                context,
                DatabaseEngine.MYSQL,
                "sysbench",
                (strategy, id) -> context.runCommand(
                                Map.of("TABLES", ShopTables.PREFIX + id, "STRATEGY", strategy),
                                "sysbench",
                                context.extractScript("orders-sysbench.lua"),
                                "--config-file=" + configPath,
                                "--threads=10",
                                "--time=" + SAMPLE_SECONDS,
                                "run")
                        .parseNumber("transactions: +\\d+ +\\((\\S+) per sec"));
    }

    static void compareWithPgbench(BenchmarkContext context) {
        ServerUrl url = context.servers.getDatabase(DatabaseEngine.POSTGRESQL).url();
        compareStrategies(context, DatabaseEngine.POSTGRESQL, "pgbench", (strategy, id) -> {
            String script = Resources.readText(
                    SqlBench.class,
                    "/bench/pgbench-" + strategy.toLowerCase(Locale.ROOT).replace('_', '-') + ".sql");
            return context.runCommand(
                            Map.of(
                                    "PGHOST",
                                    url.host(),
                                    "PGPORT",
                                    "" + url.port(),
                                    "PGUSER",
                                    url.user(),
                                    "PGPASSWORD",
                                    url.password(),
                                    "PGDATABASE",
                                    url.database()),
                            System.getProperty("pgbench"),
                            "--no-vacuum",
                            "--protocol=prepared",
                            "--client=10",
                            "--jobs=2",
                            "--time=" + SAMPLE_SECONDS,
                            "--define=order_count=0",
                            "--file="
                                    + context.writeFile(
                                            "pgbench.sql", script.replace("TABLES", ShopTables.PREFIX + id)))
                    .parseNumber("(?s)failed transactions: 0 .*tps = (\\S+)");
        });
    }

    /** {@code tool} returns its transactions per second for a strategy's statements on a shop's tables. */
    private static void compareStrategies(
            BenchmarkContext context, DatabaseEngine engine, String toolName, ToDoubleBiFunction<String, ShopId> tool) {
        try (ShopRepository shops = new Routes(
                        List.of(DatabaseRoute.createDirect(
                                context.servers.getDatabase(engine).url())),
                        List.of())
                .createShopRepository()) {
            for (String strategy : List.of("PESSIMISTIC", "ATOMIC_UPDATE")) {
                Settings settings = BenchmarkContext.parseSettings(
                        "{strategy: %s, database.engine: %s, hold: 0s, probe.rate: 0, storm: {duration: %ss, writers: 10}}"
                                .formatted(strategy, engine.getKey(), SAMPLE_SECONDS));
                DoubleSupplier lockBench = () -> BenchmarkContext.measureOnNewShop(shops, settings, id -> {
                    try (Shop shop = shops.openShop(id, ((StockSpec) settings.workload()).shop());
                            DirectTarget target = new DirectTarget(shop, Deployment.Threads.PLATFORM, 10)) {
                        return BenchmarkContext.runAuditedStorm(shops, id, settings, target)
                                .getGoodputPerSecond();
                    }
                });
                // Warms up the JIT.
                var _ = DoubleStream.generate(lockBench).limit(3).sum();
                double[][] rates = BenchmarkContext.measureInterleaved(
                        ROUND_COUNT,
                        lockBench,
                        () -> BenchmarkContext.measureOnNewShop(
                                shops, settings, id -> tool.applyAsDouble(strategy, id)));
                context.checkAtLeast(
                        "`%s`, direct, 10 platform threads: orders/s (LockBench %s, %s %s)"
                                .formatted(
                                        strategy,
                                        BenchmarkContext.formatMean(rates[0]),
                                        toolName,
                                        BenchmarkContext.formatMean(rates[1])),
                        BenchmarkContext.estimateRatio(rates[0], rates[1]),
                        "× " + toolName,
                        0.95);
            }
        }
    }
}
