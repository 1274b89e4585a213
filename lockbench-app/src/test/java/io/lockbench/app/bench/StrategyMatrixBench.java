package io.lockbench.app.bench;

import io.lockbench.domain.Formats;
import io.lockbench.domain.analysis.VariantSummary;
import io.lockbench.domain.workload.stock.strategy.Strategies;
import io.lockbench.domain.workload.stock.strategy.StrategyType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Measures every strategy under loads that were not used for tuning. It has no target and serves to find the largest
 * performance gap.
 */
final class StrategyMatrixBench {
    private static final Map<String, String> LOADS = new TreeMap<>(Map.of(
            "1 product, 10 writers", "storm.writers: 10",
            "1 product, 5,000 writers", "storm.writers: 5000",
            "100,000 products, Zipf, quantity 3",
                    "storm.writers: 100\nstock: {products: 100000, keys: zipf, quantity: 3}"));

    private StrategyMatrixBench() {}

    static void runBenchmark(BenchmarkContext context) {
        Map<String, StringBuilder> rowsByStrategy = new LinkedHashMap<>();
        StringBuilder tableHeader = new StringBuilder("\n| Orders/s (share completed, if not all) |");
        for (String via : List.of("direct", "http")) {
            LOADS.forEach((name, load) -> {
                String file = context.writeFile(
                        "wide.yaml",
                        "strategies: %s\nvia: %s\nhold: 0s\nrepeats: 1\nwarmup: 500ms\nprobe.rate: 0\nstorm.duration: 1s\nstorm.deadline: 10s\n%s"
                                .formatted(
                                        Strategies.ALL.stream()
                                                .map(StrategyType::name)
                                                .toList(),
                                        via,
                                        load));
                tableHeader.append(" ").append(via).append(": ").append(name).append(" |");
                for (VariantSummary summary : context.readSummaries(
                        context.runCommand(Map.of(), BenchmarkContext.LAUNCHER_PATH, "run", file))) {
                    rowsByStrategy
                            .computeIfAbsent(
                                    summary.getName(), _ -> new StringBuilder("| `" + summary.getName() + "` |"))
                            .append(" ")
                            .append(Formats.formatRounded(summary.getGoodput().value()))
                            .append(
                                    summary.getCompletedShare() < 1
                                            ? " (" + Formats.formatPercent(summary.getCompletedShare()) + ") |"
                                            : " |");
                }
            });
        }
        System.out.println(tableHeader + "\n" + "|---".repeat(2 * LOADS.size() + 1) + "|");
        rowsByStrategy.values().forEach(System.out::println);
    }
}
