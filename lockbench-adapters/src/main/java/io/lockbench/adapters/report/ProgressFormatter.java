package io.lockbench.adapters.report;

import io.lockbench.domain.Formats;
import io.lockbench.domain.application.ProgressStep;

/** Formats a {@link ProgressStep}, for the terminal and the HTTP API. */
public final class ProgressFormatter {
    private ProgressFormatter() {}

    public static String formatStep(ProgressStep step) {
        return switch (step) {
            case ProgressStep.ServerStart _ -> "starting the servers";
            case ProgressStep.WarmUp(var name) -> "warm-up: " + name;
            case ProgressStep.Round(var name, int round, int roundCount) ->
                "round %s of %s: %s".formatted(round, roundCount, name);
            case ProgressStep.Exploring(var name, long scheduleCount) ->
                "exploring: " + name
                        + (scheduleCount == 0 ? "" : ", " + Formats.formatCount(scheduleCount, "schedule"));
            case ProgressStep.SearchTrial(var name, int trialNumber) ->
                "searching: %s, trial %s".formatted(name, trialNumber);
        };
    }
}
