package io.lockbench.adapters;

import io.lockbench.adapters.scenario.Overrides;
import io.lockbench.adapters.scenario.ScenarioSource;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.TrialBuilder;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Parses YAML scenarios and builds results for tests. */
public final class Scenarios {
    private Scenarios() {}

    public static Scenario parseScenario(String yaml, String... overrides) {
        return ScenarioSource.ofBuiltIn("test", yaml)
                .resolveScenario(Overrides.fromOptions(List.of(), List.of(overrides), List.of()));
    }

    /** Builds a finished result of the scenario {@code yaml}. See {@link TrialBuilder#buildResult}. */
    public static Result buildResult(String yaml, Map<String, Consumer<TrialBuilder>> customizers) {
        return TrialBuilder.buildResult(parseScenario(yaml), customizers);
    }
}
