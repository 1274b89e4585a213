package io.lockbench.domain.application;

import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.metrics.Timeline;
import java.time.Duration;
import java.util.function.Supplier;

/** Receives the progress events of a run. */
public interface ProgressListener {
    /**
     * Called before a warm-up or trial starts.
     *
     * @param remaining the estimated remaining time of the run, including this step; zero if it is unknown
     */
    void onStepStarted(ProgressStep step, Duration remaining);

    /** Called when a trial's storm starts. {@code timeline} may be called at any time. */
    default void onStormStarted(Variant variant, Supplier<Timeline> timeline) {}

    /** Called after a trial is added to {@code partialResult}. */
    void onTrialMeasured(Result partialResult);

    /** Reports that a stopped run could not remove its data from the user's servers. */
    default void reportIncompleteCleanup() {}
}
