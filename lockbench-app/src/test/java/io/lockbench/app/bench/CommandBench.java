package io.lockbench.app.bench;

import io.lockbench.domain.Formats;
import io.lockbench.domain.analysis.VariantSummary;
import io.lockbench.domain.metrics.Estimate;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Measures complete commands through the launcher, as a user would time them. */
final class CommandBench {
    private CommandBench() {}

    static void measureCombining(BenchmarkContext context) {
        for (DatabaseEngine engine : DatabaseEngine.values()) {
            String label = "`COMBINING` on `throughput`, " + engine.getDisplayName();
            List<VariantSummary> summaries =
                    runThroughput(context, "PESSIMISTIC", "database.engine=" + engine.getKey());
            checkGoodputRatio(context, label, summaries, 100);
            context.checkAtMost(
                    label + ": read p95",
                    Estimate.meanOf(summaries.getFirst().getReads().getP95().toComparableValue()),
                    " ms",
                    5);
        }
        checkGoodputRatio(
                context,
                "`COMBINING` on Zipf keys",
                runThroughput(context, "ATOMIC_UPDATE", "stock.products=100000", "stock.keys=zipf"),
                5);
    }

    /** Returns the summaries of {@code COMBINING} and of {@code baseline}. */
    private static List<VariantSummary> runThroughput(BenchmarkContext context, String baseline, String... settings) {
        List<String> command = new ArrayList<>(List.of(
                BenchmarkContext.LAUNCHER_PATH,
                "run",
                "throughput",
                "--strategy",
                "COMBINING," + baseline,
                "--set",
                "repeats=" + BenchmarkContext.ROUND_COUNT));
        Stream.of(settings).forEach(setting -> command.add("--set=" + setting));
        return context.readSummaries(context.runCommand(Map.of(), command.toArray(String[]::new)));
    }

    private static void checkGoodputRatio(
            BenchmarkContext context, String label, List<VariantSummary> summaries, double target) {
        Estimate goodput = summaries.getFirst().getGoodput();
        Estimate baseline = summaries.getLast().getGoodput();
        double ratio = goodput.value() / baseline.value();
        double standardError = ratio
                * Math.hypot(goodput.standardError() / goodput.value(), baseline.standardError() / baseline.value());
        context.checkAtLeast(
                "%s: orders/s (%s, `%s` %s)"
                        .formatted(
                                label,
                                Formats.formatRounded(goodput.value()),
                                summaries.getLast().getName(),
                                Formats.formatRounded(baseline.value())),
                new Estimate(ratio, standardError, BenchmarkContext.ROUND_COUNT),
                "×",
                target);
    }

    /** Measures from a trial's first progress line to the report, which includes the audit but not server startup. */
    static void measureScaling(BenchmarkContext context) {
        ToDoubleFunction<Integer> microsPerOrder = orderCount -> {
            AtomicLong startNanos = new AtomicLong();
            BenchmarkContext.CommandResult result = context.runCommand(
                    Map.of("LOCKBENCH_JAVA_OPTS", "-Xmx256m"),
                    line -> startNanos.compareAndSet(0, line.contains("round 1") ? System.nanoTime() : 0),
                    BenchmarkContext.LAUNCHER_PATH,
                    "run",
                    "throughput",
                    "--strategy",
                    "COMBINING",
                    "--set",
                    "repeats=1",
                    "--set",
                    "storm.orders=" + orderCount);
            long elapsedNanos = System.nanoTime() - startNanos.get();
            return elapsedNanos / 1e3 / context.readSummaries(result).getFirst().countOrders(Status.PLACED);
        };
        double firstSmallRunMicros = microsPerOrder.applyAsDouble(1_000_000);
        double largeRunMicros = microsPerOrder.applyAsDouble(10_000_000);
        double smallRunMicros = (firstSmallRunMicros + microsPerOrder.applyAsDouble(1_000_000)) / 2;
        context.checkAtMost(
                "10 million orders in a 256 MB heap: µs per order, audit included (%s, and %s for 1 million)"
                        .formatted(
                                BenchmarkContext.formatMean(largeRunMicros),
                                BenchmarkContext.formatMean(smallRunMicros)),
                Estimate.meanOf(largeRunMicros / smallRunMicros),
                "×",
                1.2);
    }
}
