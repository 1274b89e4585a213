package io.lockbench.domain.application;

import io.lockbench.domain.experiment.Trial;
import io.lockbench.domain.metrics.Invalidation;
import java.util.List;

/** Finds trials in which other processes used far more CPU than in the variant's other trials. */
final class Disturbances {
    private static final double MIN_EXCESS_SHARE = 0.2;

    /** CPU time is counted in ticks of 10 ms per process, so a smaller excess can be a rounding error. */
    private static final double MIN_EXCESS_SECONDS = 0.15;

    private Disturbances() {}

    /** Returns the disturbed ones among a variant's valid {@code trials}, each as an invalid copy. */
    static List<Trial> findDisturbedTrials(List<Trial> trials) {
        // The CPU time of an external target, or of a process that a fault killed, counts under other processes.
        List<Trial> comparableTrials = trials.stream()
                .filter(trial -> trial.isValid()
                        && trial.faults() == null
                        && trial.cpu().available() > 0
                        && !trial.cpu().mayIncludeTarget())
                .toList();
        double baselineShare = comparableTrials.stream()
                .mapToDouble(trial -> trial.cpu().getOthersShare())
                .min()
                .orElse(0);
        return comparableTrials.stream()
                .filter(trial -> {
                    double excessShare = trial.cpu().getOthersShare() - baselineShare;
                    return excessShare >= MIN_EXCESS_SHARE
                            && excessShare * trial.cpu().available() >= MIN_EXCESS_SECONDS;
                })
                .map(trial -> trial.withInvalidation(
                        new Invalidation.CpuDisturbance(trial.cpu().getOthersShare(), baselineShare)))
                .toList();
    }
}
