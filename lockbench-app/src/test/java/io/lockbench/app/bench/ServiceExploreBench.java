package io.lockbench.app.bench;

import io.lockbench.adapters.result.RunDirectory;
import io.lockbench.domain.explore.Exploration;
import io.lockbench.domain.metrics.Estimate;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;

/** Explores the unlocked endpoint of the Spring example, in a newly started service. */
final class ServiceExploreBench {
    private static final int ROUND_COUNT = 3;
    private static final Path EXAMPLE_DIRECTORY = Path.of(System.getProperty("checkout"), "examples", "spring-shop");

    private final BenchmarkContext context;
    private int runCount;

    private ServiceExploreBench(BenchmarkContext context) {
        this.context = context;
    }

    static void runBenchmark(BenchmarkContext context) {
        ServiceExploreBench bench = new ServiceExploreBench(context);
        for (DatabaseEngine engine : DatabaseEngine.values()) {
            double[][] samples = BenchmarkContext.measureInterleaved(
                    ROUND_COUNT, () -> bench.exploreOrders(engine, 2).seconds(), () -> {
                        Exploration exploration = bench.exploreOrders(engine, 3);
                        return exploration.counts().total() / exploration.seconds();
                    });
            String label = "explore a service on " + engine.getDisplayName();
            context.checkAtMost(label + ": two actors, to the verdict", Estimate.meanOf(samples[0]), " s", 10);
            context.checkAtLeast(label + ": three actors, schedules", Estimate.meanOf(samples[1]), "/s", 50);
        }
    }

    private Exploration exploreOrders(DatabaseEngine engine, int actorCount) {
        Path outputDirectory = context.tempDirectory.resolve("explore-service-" + ++runCount);
        BenchmarkContext.CommandResult result = context.runCommand(
                Map.of(),
                EXAMPLE_DIRECTORY.resolve("run").toString(),
                "explore-unlocked",
                "--set",
                "database.engine=" + engine.getKey(),
                "--set",
                "explore.actors=" + Collections.nCopies(actorCount, "order"),
                "--out",
                outputDirectory.toString());
        if (!result.output().contains("a lost update")) {
            throw new IllegalStateException(result.output());
        }
        return new RunDirectory(outputDirectory).readResult().listExplorations().getFirst();
    }
}
