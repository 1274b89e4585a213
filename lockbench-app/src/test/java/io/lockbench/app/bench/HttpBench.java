package io.lockbench.app.bench;

import io.lockbench.adapters.Json;
import io.lockbench.adapters.Secrets;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.http.EventLoop;
import io.lockbench.adapters.http.HttpTarget;
import io.lockbench.adapters.http.Instance;
import io.lockbench.adapters.process.AppProcess;
import io.lockbench.adapters.process.ProcessCpuMeter;
import io.lockbench.app.bootstrap.DatabaseRoute;
import io.lockbench.app.bootstrap.InstanceSetup;
import io.lockbench.app.bootstrap.Routes;
import io.lockbench.app.bootstrap.ShopRepository;
import io.lockbench.app.web.InstanceMain;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.metrics.CpuUse;
import io.lockbench.domain.metrics.Distribution;
import io.lockbench.domain.metrics.Estimate;
import io.lockbench.domain.metrics.Writes;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.OrderTarget;
import io.lockbench.domain.workload.order.ShopId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;

/** Measures the requests per CPU-second of three load generators that place real orders on one app instance. */
final class HttpBench implements AutoCloseable {
    private static final int SAMPLE_SECONDS = 4;
    private static final int REQUESTS_PER_SECOND = 5_000;

    private final BenchmarkContext context;
    private final Settings settings;
    private final ShopRepository shops;
    private final AppProcess app = new AppProcess(InstanceMain.class.getName(), "VIRTUAL");
    private final EventLoop loop = new EventLoop();
    private final Instance instance;
    private final List<Double> lagsMillis = new ArrayList<>();

    private HttpBench(BenchmarkContext context, String stormYaml) {
        String token = Secrets.generateSecret();
        this.context = context;
        this.settings = BenchmarkContext.parseSettings(
                "{strategy: COMBINING, hold: 0s, probe.rate: 0, storm: {duration: %ss, %s}}"
                        .formatted(SAMPLE_SECONDS, stormYaml));
        this.shops = new ShopRepository(context.servers);
        ServerUrl mysql = context.servers.getDatabase(DatabaseEngine.MYSQL).url();
        app.sendLine(Json.MAPPER.writeValueAsString(
                new InstanceSetup(token, new Routes(List.of(DatabaseRoute.createDirect(mysql)), List.of()), Map.of())));
        this.instance = Instance.createOnLoopback(app.awaitPort(), token);
        // On shared cores, JIT warm-up takes three runs, both in the app and in this JVM.
        IntStream.range(0, 3).forEach(_ -> measureLockBench());
    }

    static void measureUnthrottled(BenchmarkContext context) {
        try (HttpBench bench = new HttpBench(context, "writers: 64")) {
            double[][] rates = BenchmarkContext.measureInterleaved(
                    bench::measureLockBench, () -> bench.measureK6(0), bench::measureWrk);
            String label = "HTTP, 64 connections, unthrottled: requests per CPU-second (LockBench %s, k6 %s, wrk %s)"
                    .formatted(
                            BenchmarkContext.formatMean(rates[0]),
                            BenchmarkContext.formatMean(rates[1]),
                            BenchmarkContext.formatMean(rates[2]));
            context.checkAtLeast(label, BenchmarkContext.estimateRatio(rates[0], rates[1]), "× k6", 5);
            context.checkAtLeast(label, BenchmarkContext.estimateRatio(rates[0], rates[2]), "× wrk", 0.85);
        }
    }

    static void measureFixedRate(BenchmarkContext context) {
        try (HttpBench bench = new HttpBench(context, "writers: 256, rate: " + REQUESTS_PER_SECOND)) {
            double[][] rates = BenchmarkContext.measureInterleaved(
                    bench::measureLockBench, () -> bench.measureK6(REQUESTS_PER_SECOND));
            context.checkAtLeast(
                    "HTTP at 5,000/s: requests per CPU-second (LockBench %s, k6 %s)"
                            .formatted(BenchmarkContext.formatMean(rates[0]), BenchmarkContext.formatMean(rates[1])),
                    BenchmarkContext.estimateRatio(rates[0], rates[1]),
                    "× k6",
                    2);
            double[] lags = bench.lagsMillis.reversed().stream()
                    .limit(BenchmarkContext.ROUND_COUNT)
                    .mapToDouble(lag -> lag)
                    .toArray();
            context.checkAtMost("HTTP at 5,000/s: p99 schedule lag", Estimate.meanOf(lags), " ms", 1.5);
        }
    }

    /** Measures the CPU time of the whole process, including recording, the audit, garbage collection and the JIT. */
    private double measureLockBench() {
        return measureOnOpenShop(settings.storm().getExpectedInFlight(), (id, target) -> {
            Supplier<CpuUse> cpuUse = new ProcessCpuMeter(false).startMeasurement();
            Writes writes = BenchmarkContext.runAuditedStorm(shops, id, settings, target);
            double rate = writes.offered() / cpuUse.get().generator();
            lagsMillis.add(Distribution.of(writes.lag()).getPercentileMillis(99).toComparableValue());
            return rate;
        });
    }

    private double measureK6(int rate) {
        return measureOnOpenShop(
                0,
                (id, _) -> context.measureK6(
                        "orders.js",
                        Map.of("URL", getOrdersUrl(id), "TOKEN", instance.token(), "RATE", "" + rate),
                        SAMPLE_SECONDS));
    }

    private double measureWrk() {
        return measureOnOpenShop(0, (id, _) -> {
            BenchmarkContext.CommandResult result = context.runCommand(
                    Map.of("TOKEN", instance.token()),
                    "wrk",
                    "-t1",
                    "-c64",
                    "-d" + SAMPLE_SECONDS,
                    "-s",
                    context.extractScript("orders-wrk.lua"),
                    getOrdersUrl(id));
            return result.parseNumber("placed (\\d+)") / result.cpuSeconds();
        });
    }

    private double measureOnOpenShop(int connectionCount, ToDoubleBiFunction<ShopId, OrderTarget> benchmark) {
        return BenchmarkContext.measureOnNewShop(shops, settings, id -> {
            try (HttpTarget target = new HttpTarget(loop, List.of(instance), id)) {
                target.openConnections(connectionCount);
                return benchmark.applyAsDouble(id, target);
            }
        });
    }

    private String getOrdersUrl(ShopId id) {
        return "http://" + instance + "/api/shops/" + id + "/orders";
    }

    @Override
    public void close() {
        loop.close();
        app.close();
        shops.close();
    }
}
