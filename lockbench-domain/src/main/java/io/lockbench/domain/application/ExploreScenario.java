package io.lockbench.domain.application;

import io.lockbench.domain.Waits;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.explore.Exploration;
import io.lockbench.domain.explore.ExplorationTarget;
import io.lockbench.domain.explore.Interleaving;
import io.lockbench.domain.explore.InterleavingExplorer;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Explores each variant of a scenario. An interrupt cancels it, and a failure is thrown. */
public final class ExploreScenario {

    private final ExplorationProvider provider;
    private final ProgressListener progress;
    private final Consumer<Result> store;
    private Result result;

    /** {@code store} receives the result each time that it changes. */
    public ExploreScenario(
            ExplorationProvider provider, ProgressListener progress, Result initialResult, Consumer<Result> store) {
        this.provider = provider;
        this.progress = progress;
        this.store = store;
        this.result = initialResult;
    }

    /** Runs only {@code replay}, unless it is null. */
    public void exploreVariants(@Nullable Interleaving replay) {
        result = result.withEnvironment(provider.readEnvironment());
        for (Variant variant : result.scenario().variants()) {
            Waits.checkInterrupted();
            exploreVariant(variant, replay);
        }
    }

    private void exploreVariant(Variant variant, @Nullable Interleaving replay) {
        Settings settings = variant.settings();
        progress.onStepStarted(new ProgressStep.Exploring(variant.getName(), 0), Duration.ZERO);
        long startNanos = System.nanoTime();
        try (ExplorationTarget target = provider.openTarget(settings);
                InterleavingExplorer explorer = new InterleavingExplorer(
                        variant.getName(), settings.workload(), settings.getExploreOrDefault(), target)) {
            InterleavingExplorer.CopyOpener copies = new InterleavingExplorer.CopyOpener(
                    () -> provider.openTarget(settings), Duration.ofNanos(System.nanoTime() - startNanos));
            storeExploration(
                    replay != null
                            ? explorer.replaySchedule(replay)
                            : explorer.exploreSchedules(copies, this::reportProgress));
        }
    }

    private void reportProgress(Exploration partial) {
        storeExploration(partial);
        progress.onStepStarted(
                new ProgressStep.Exploring(
                        partial.variantName(), partial.counts().total()),
                Duration.ZERO);
    }

    private void storeExploration(Exploration exploration) {
        result = result.withExploration(exploration);
        store.accept(result);
    }
}
