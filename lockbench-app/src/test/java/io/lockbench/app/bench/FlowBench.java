package io.lockbench.app.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.lockbench.adapters.http.ServiceLoops;
import io.lockbench.adapters.http.ServiceRequests;
import io.lockbench.adapters.http.ServiceSessions;
import io.lockbench.adapters.http.ServiceTarget;
import io.lockbench.adapters.process.ProcessCpuMeter;
import io.lockbench.adapters.scenario.Overrides;
import io.lockbench.adapters.scenario.ScenarioSource;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.load.TrialLoad;
import io.lockbench.domain.metrics.CpuUse;
import io.lockbench.domain.metrics.Reads;
import io.lockbench.domain.metrics.Writes;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.order.OrderFactory;
import io.lockbench.domain.workload.order.OrderHistory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Measures the flows per CPU-second of LockBench and k6, on three requests with a capture and a feed. */
final class FlowBench {
    private static final int SAMPLE_SECONDS = 3;
    private static final int USER_COUNT = 1_000;

    private final BenchmarkContext context;
    private final ServiceLoops loops;
    private final String url;
    private final String feedPath;
    private final Settings settings;

    private FlowBench(BenchmarkContext context, ServiceLoops loops, String url) {
        this.context = context;
        this.loops = loops;
        this.url = url;
        this.feedPath = context.writeFile(
                "users.csv",
                IntStream.rangeClosed(1, USER_COUNT)
                        .mapToObj(id -> id + ",token-" + new UUID(id, id))
                        .collect(joining("\n", "id,token\n", "")));
        this.settings = ScenarioSource.readFile(Path.of(context.extractScript("flow.yaml")))
                .resolveScenario(Overrides.fromOptions(
                        List.of(), List.of("service.url=" + url, "storm.duration=" + SAMPLE_SECONDS + "s"), List.of()))
                .variants()
                .getFirst()
                .settings();
    }

    static void runBenchmark(BenchmarkContext context) {
        try (ServiceLoops loops = new ServiceLoops()) {
            Process server = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-XX:TieredStopAtLevel=1",
                            "-cp",
                            System.getProperty("java.class.path"),
                            FlowServer.class.getName())
                    .start();
            try {
                new FlowBench(
                                context,
                                loops,
                                "http://127.0.0.1:" + server.inputReader(UTF_8).readLine())
                        .compareTools();
            } finally {
                server.destroy();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void compareTools() {
        // On shared cores, the optimising compiler is busy for about six runs.
        IntStream.range(0, 6).forEach(_ -> measureLockBench());
        double[][] rates = BenchmarkContext.measureInterleaved(this::measureLockBench, this::measureK6);
        context.checkAtLeast(
                "HTTP, three steps with a capture and a feed: flows per CPU-second (LockBench %s, k6 %s)"
                        .formatted(BenchmarkContext.formatMean(rates[0]), BenchmarkContext.formatMean(rates[1])),
                BenchmarkContext.estimateRatio(rates[0], rates[1]),
                "× k6",
                4);
    }

    /** Measures the CPU time of the whole process, including recording, garbage collection and the JIT. */
    private double measureLockBench() {
        ServiceSpec spec = (ServiceSpec) settings.workload();
        TrialLoad load = settings.createLoad(1);
        ServiceSessions sessions =
                ServiceSessions.createAnonymous(new ServiceRequests(spec.service(), spec.parameters(), _ -> null));
        try (ServiceTarget target = new ServiceTarget(loops, load.storm().toLoadSpec(), sessions, 0)) {
            Supplier<CpuUse> cpuUse = new ProcessCpuMeter(false).startMeasurement();
            Writes writes = load.runStorm(
                            target,
                            new OrderFactory(spec.stock(), spec.getMix(), load),
                            new OrderHistory(spec.stock()),
                            Reads.createEmpty())
                    .join()
                    .writes();
            if (writes.countByStatus(Status.PLACED) != writes.offered()) {
                throw new IllegalStateException("not every flow was placed: " + writes.reasons());
            }
            return writes.offered() / cpuUse.get().generator();
        }
    }

    private double measureK6() {
        return context.measureK6("flow.js", Map.of("URL", url, "FEED", feedPath), SAMPLE_SECONDS);
    }
}
