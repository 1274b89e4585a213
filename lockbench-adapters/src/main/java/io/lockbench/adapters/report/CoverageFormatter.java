package io.lockbench.adapters.report;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.Formats;
import io.lockbench.domain.Names;
import io.lockbench.domain.explore.Coverage;
import io.lockbench.domain.explore.Exploration;
import io.lockbench.domain.workload.sql.Branch;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Formats what an exploration did not cover. */
final class CoverageFormatter {
    private CoverageFormatter() {}

    static String formatUnfinishedSearch(Exploration exploration) {
        return exploration.state() == Exploration.State.TIMED_OUT
                ? "The search stopped at explore.timeout, " + formatCompletedBound(exploration) + "."
                : "";
    }

    private static String formatCompletedBound(Exploration exploration) {
        int bound = requireNonNullElse(exploration.completedBound(), -1);
        return bound < 0
                ? "before it had run every serial order"
                : "after every schedule with at most " + Formats.formatCount(bound, "preemption");
    }

    static String formatGap(Exploration exploration) {
        Coverage coverage = exploration.coverage();
        if (exploration.hasUnconfirmedDifference()) {
            return "a result that no serial order gives could not be repeated. "
                    + (exploration.service() == null
                            ? "If that value is random, add its column to explore.ignore."
                            : "If the service keeps state in memory, set service.restart: true. A check needs no repeat.");
        }
        if (exploration.state() == Exploration.State.REPLAYED) {
            return "the replay diverged: an actor was blocked or had ended when its step was due. Run explore without --replay.";
        }
        if (exploration.state() != Exploration.State.COMPLETED) {
            return exploration.state() == Exploration.State.RUNNING
                    ? "it was stopped %s.".formatted(formatCompletedBound(exploration))
                    : "it ran out of time, %s. Raise explore.timeout, or set explore.preemptions or explore.actors."
                            .formatted(formatCompletedBound(exploration));
        }
        if (!coverage.errorsByOperation().isEmpty()) {
            Map.Entry<String, String> error =
                    coverage.errorsByOperation().entrySet().iterator().next();
            return "%s failed in every one: %s".formatted(error.getKey(), error.getValue());
        }
        if (!coverage.hiddenColumns().isEmpty()) {
            return "it changes values that also differ between identical runs, so a race could hide in %s. The cause can be a random value, a background job, or a write more than a second after the response. Add a check, or use explore.ignore."
                    .formatted(Formats.formatList(coverage.hiddenColumns()));
        }
        if (!coverage.wrote()) {
            return "no actor wrote, so nothing could race. Give the actors data to work on, in explore.setup or explore.actors.";
        }
        Branch branch = coverage.missingRefusals().getFirst();
        return "%s was never %s (%s), so that limit was not tested. Start at it with explore.setup, such as with a stock of 1."
                .formatted(branch.operationName(), Names.toExternalName(branch.action()), branch.condition());
    }

    static String formatUntested(String name, Coverage coverage) {
        List<String> items = Stream.concat(
                        coverage.unplacedOperations().stream().map(operation -> operation + " being placed"),
                        coverage.untestedBranches().stream()
                                .map(branch -> "the %s of %s at step %s (%s)"
                                        .formatted(
                                                Names.toExternalName(branch.action()),
                                                branch.operationName(),
                                                branch.stepIndex() + 1,
                                                branch.condition())))
                .toList();
        return "Not tested for %s, because no schedule got there: %s.".formatted(name, Formats.formatList(items));
    }
}
