package io.lockbench.domain.application;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import io.lockbench.domain.analysis.Capacity;
import io.lockbench.domain.analysis.VariantSummary;
import io.lockbench.domain.experiment.Plan;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Variant;
import java.util.List;
import java.util.stream.Stream;

/** Finds each variant's highest safe rate. Variants are interleaved, so that performance drift biases none. */
public final class SearchCapacity {
    private SearchCapacity() {}

    public static void runSearch(ScenarioRunner runner) {
        Result initialResult = runner.getResult();
        runner.runPlan(new Plan(initialResult.scenario()).getFirstRound());
        List<String> orderedNames = initialResult.scenario().variants().stream()
                .map(variant -> variant.getNameWithout(Variant.RATE))
                .toList();
        while (true) {
            Result result = runner.getResult();
            List<Plan.Step> steps =
                    Capacity.createAll(result.scenario(), VariantSummary.summarizeVariants(result)).stream()
                            .flatMap(capacity -> capacity.findNextStep().stream())
                            .toList();
            if (steps.isEmpty()) {
                return;
            }
            List<Variant> variants = Stream.concat(
                            result.scenario().variants().stream(),
                            steps.stream().map(Plan.Step::variant))
                    .distinct()
                    .sorted(comparingInt(
                                    (Variant variant) -> orderedNames.indexOf(variant.getNameWithout(Variant.RATE)))
                            .thenComparingDouble(variant ->
                                    requireNonNull(variant.settings().storm().rate())))
                    .toList();
            runner.setVariants(variants);
            runner.runPlan(new Plan(steps));
        }
    }
}
