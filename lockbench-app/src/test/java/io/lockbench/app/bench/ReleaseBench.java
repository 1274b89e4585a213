package io.lockbench.app.bench;

import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.apache.commons.lang3.ArrayUtils;

/** Compares this checkout with the released commit, which it builds from the repository's history. */
final class ReleaseBench {
    private static final String RELEASED_COMMIT = "1d89200";

    private ReleaseBench() {}

    static void runBenchmark(BenchmarkContext context) {
        String releasedLauncher = buildRelease(context);
        String invalidScenario = context.writeFile("invalid.yaml", "pool: {sise: 5}");
        compareDuration(context, releasedLauncher, "`--help`", "--help");
        compareDuration(context, releasedLauncher, "`list`", "list");
        compareDuration(context, releasedLauncher, "Refusing an invalid scenario", "run", invalidScenario);
        String scenario = context.writeFile(
                "app.yaml", "{strategies: [COMBINING], hold: 0s, repeats: 2, storm: {duration: 3s, writers: 200}}");
        ToDoubleFunction<String> goodput =
                launcher -> context.readSummaries(context.runCommand(Map.of(), launcher, "run", scenario))
                        .getFirst()
                        .getGoodput()
                        .value();
        double[][] rates = BenchmarkContext.measureInterleaved(
                9,
                () -> goodput.applyAsDouble(BenchmarkContext.LAUNCHER_PATH),
                () -> goodput.applyAsDouble(releasedLauncher));
        context.checkAtLeast(
                "`COMBINING` through the HTTP app: orders/s (%s, released %s)"
                        .formatted(BenchmarkContext.formatMean(rates[0]), BenchmarkContext.formatMean(rates[1])),
                BenchmarkContext.estimateRatio(rates[0], rates[1]),
                "×",
                2);
    }

    /** Returns the path of the release's launcher. */
    private static String buildRelease(BenchmarkContext context) {
        String output = context.runCommand(
                        Map.of(),
                        "bash",
                        "-c",
                        "mkdir release && git -C \"$0\" archive $1 | tar -x -C release && release/lockbench --version",
                        System.getProperty("checkout"),
                        RELEASED_COMMIT)
                .output();
        if (!output.contains("\nLockBench ")) {
            throw new IllegalStateException("cannot build commit " + RELEASED_COMMIT + ":\n" + output);
        }
        return context.tempDirectory.resolve("release/lockbench").toString();
    }

    private static void compareDuration(
            BenchmarkContext context, String releasedLauncher, String label, String... arguments) {
        ToDoubleFunction<String> millis = launcher -> 1e3
                * context.runCommand(Map.of(), ArrayUtils.addFirst(arguments, launcher))
                        .seconds();
        double[][] samples = BenchmarkContext.measureInterleaved(
                () -> millis.applyAsDouble(BenchmarkContext.LAUNCHER_PATH),
                () -> millis.applyAsDouble(releasedLauncher));
        context.checkAtMost(
                "%s: ms (%s, released %s)"
                        .formatted(
                                label,
                                BenchmarkContext.formatMean(samples[0]),
                                BenchmarkContext.formatMean(samples[1])),
                BenchmarkContext.estimateRatio(samples[0], samples[1]),
                "×",
                0.5);
    }
}
