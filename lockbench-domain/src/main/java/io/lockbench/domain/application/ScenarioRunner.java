package io.lockbench.domain.application;

import static java.util.Objects.requireNonNull;

import io.lockbench.domain.Waits;
import io.lockbench.domain.experiment.Plan;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.experiment.Trial;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.fault.Fault;
import io.lockbench.domain.load.ProbeSettings;
import io.lockbench.domain.metrics.Distribution;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs a plan's warm-ups and trials. An interrupt cancels it, and a failure is thrown. */
public final class ScenarioRunner {
    private final TrialExecutor executor;
    private final ProgressListener progress;
    private final Consumer<Result> store;

    /** The step of each trial, in the order of the trial numbers. */
    private final Map<String, List<Plan.Step>> stepsByVariantName = new HashMap<>();

    private Result result;
    /** Whether an instance was restarted and therefore lost its JIT-compiled code. */
    private boolean needsWarmUp;

    /** {@code store} receives the result each time that it changes, so that no later failure can lose it. */
    public ScenarioRunner(
            WorkloadProvider workload,
            CpuMeter meter,
            ProgressListener progress,
            Result initialResult,
            Consumer<Result> store) {
        this.executor = new TrialExecutor(workload, meter, progress);
        this.progress = progress;
        this.store = store;
        this.result = initialResult;
        store.accept(initialResult);
    }

    public Result getResult() {
        return result;
    }

    /** Replaces the scenario's variants. A rate search adds one for each rate that it tries. */
    public void setVariants(List<Variant> variants) {
        result = result.withVariants(variants);
    }

    public void runPlan(Plan plan) {
        for (Optional<Plan.Step> next = plan.getCurrentStep(); next.isPresent(); next = plan.getCurrentStep()) {
            Plan.Step step = next.get();
            long startNanos = System.nanoTime();
            Settings settings = step.variant().settings();
            if (step.isWarmUp()
                    || (settings.needsWarmUp()
                            && (needsWarmUp || executor.workload().isCold(settings)))) {
                runWarmUp(step.variant(), plan);
            }
            if (!step.isWarmUp()) {
                runTrial(step, plan);
            }
            plan.completeStep(Duration.ofNanos(System.nanoTime() - startNanos));
        }
    }

    private void runWarmUp(Variant variant, Plan plan) {
        Waits.checkInterrupted();
        executor.runWarmUp(
                variant,
                () -> progress.onStepStarted(new ProgressStep.WarmUp(variant.getName()), plan.estimateRemainingTime()),
                audit -> {
                    if (audit.hasViolations()) {
                        updateResult(result.withWarmUpAudit(variant, audit));
                    }
                });
    }

    private void runTrial(Plan.Step step, Plan plan) {
        Waits.checkInterrupted();
        Scenario scenario = result.scenario();
        Variant variant = step.variant();
        needsWarmUp = variant.settings().hasFault(Fault.Kind::killsInstance);
        progress.onStepStarted(
                scenario.isSearch()
                        ? new ProgressStep.SearchTrial(variant.getName(), step.round())
                        : new ProgressStep.Round(variant.getName(), step.round(), scenario.repeats()),
                plan.estimateRemainingTime());
        int number = result.getTrials(variant).size() + 1;
        stepsByVariantName
                .computeIfAbsent(variant.getName(), _ -> new ArrayList<>())
                .add(step);
        boolean mayRepeat = canRepeatTrial(variant);
        // All variants of a round use the same arrival times and products.
        long seed = scenario.seed() * 1_000 + step.round();
        executor.runTrial(variant, number, seed, needsIdleReads(variant), trial -> {
            updateResult(result.withTrial(trial));
            progress.onTrialMeasured(result);
            if (mayRepeat && trial.measurement().findExcessiveLag().isPresent()) {
                plan.repeatLater(step);
            }
        });
        repeatDisturbedTrials(variant, plan);
    }

    private boolean needsIdleReads(Variant variant) {
        return result.getTrials(variant).stream()
                        .filter(Trial::isValid)
                        .mapToLong(trial -> Distribution.of(
                                        trial.measurement().idleReads().latency())
                                .getCount())
                        .sum()
                < ProbeSettings.IDLE_READ_COUNT;
    }

    /** A disturbed trial that cannot be repeated stays valid, and the report then warns about the machine. */
    private void repeatDisturbedTrials(Variant variant, Plan plan) {
        for (Trial disturbed : Disturbances.findDisturbedTrials(result.getTrials(variant))) {
            if (canRepeatTrial(variant)) {
                updateResult(result.withReplacedTrial(disturbed));
                plan.repeatLater(requireNonNull(stepsByVariantName.get(variant.getName()))
                        .get(disturbed.number() - 1));
            }
        }
    }

    private boolean canRepeatTrial(Variant variant) {
        long invalidCount = result.getTrials(variant).stream()
                .filter(trial -> !trial.isValid())
                .count();
        return variant.settings().workload().canReset()
                && invalidCount < result.scenario().computeMaxRepeatedTrialCount();
    }

    private void updateResult(Result updated) {
        result = updated;
        store.accept(updated);
    }
}
