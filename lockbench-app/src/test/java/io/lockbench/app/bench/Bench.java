package io.lockbench.app.bench;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The entry point of {@code scripts/bench}. Prints a Markdown table and exits with 1 if a target was missed. */
final class Bench {
    private Bench() {}

    public static void main(String[] arguments) {
        boolean allTargetsMet;
        try (BenchmarkContext context = new BenchmarkContext()) {
            Map<String, Consumer<BenchmarkContext>> benchmarks = new LinkedHashMap<>();
            benchmarks.put("http", HttpBench::measureUnthrottled);
            benchmarks.put("paced", HttpBench::measureFixedRate);
            benchmarks.put("flow", FlowBench::runBenchmark);
            benchmarks.put("sql", SqlBench::compareWithSysbench);
            benchmarks.put("pgbench", SqlBench::compareWithPgbench);
            benchmarks.put("combining", CommandBench::measureCombining);
            benchmarks.put("engine", EngineBench::runBenchmark);
            benchmarks.put("scale", CommandBench::measureScaling);
            benchmarks.put("history", HistoryBench::runBenchmark);
            benchmarks.put("sampling", SamplingBench::runBenchmark);
            benchmarks.put("explore", ExploreBench::runBenchmark);
            benchmarks.put("explore-service", ServiceExploreBench::runBenchmark);
            benchmarks.put("overhead", OverheadBench::runBenchmark);
            benchmarks.put("release", ReleaseBench::runBenchmark);
            benchmarks.put("wide", StrategyMatrixBench::runBenchmark);
            List<String> names = arguments.length == 0
                    ? List.copyOf(benchmarks.keySet())
                    : Stream.of(arguments)
                            .map(name -> Names.resolveName("benchmark", name, benchmarks.keySet()))
                            .toList();
            System.out.println("| What | Measured, with its 95% interval | Target |\n|---|---|---|");
            names.forEach(name -> benchmarks.get(name).accept(context));
            allTargetsMet = context.allTargetsMet;
        } catch (InvalidInputException e) {
            System.err.println("bench: " + e.getMessage());
            allTargetsMet = false;
        }
        System.exit(allTargetsMet ? 0 : 1);
    }
}
