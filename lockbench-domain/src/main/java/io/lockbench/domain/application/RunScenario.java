package io.lockbench.domain.application;

import io.lockbench.domain.experiment.Plan;
import io.lockbench.domain.experiment.Result;
import java.util.function.Consumer;

/** The use case of {@code lockbench run}: all trials of a scenario, or a rate search if it has limits. */
public record RunScenario(WorkloadProvider provider, CpuMeter meter, ProgressListener progress) {
    /** Passes each new state of the result to {@code store}. An interrupt cancels the run, and a failure is thrown. */
    public void runScenario(Result initialResult, Consumer<Result> store) {
        ScenarioRunner runner = new ScenarioRunner(
                provider, meter, progress, initialResult.withEnvironment(provider.readEnvironment()), store);
        if (initialResult.scenario().isSearch()) {
            SearchCapacity.runSearch(runner);
        } else {
            runner.runPlan(new Plan(initialResult.scenario()));
        }
    }
}
