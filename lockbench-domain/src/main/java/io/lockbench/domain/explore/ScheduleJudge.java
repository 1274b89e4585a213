package io.lockbench.domain.explore;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs schedules on one target, and judges each. One thread uses it at a time. */
final class ScheduleJudge {
    private final ScheduleRunner runner;
    private final List<List<Actor>> actorSets;

    /** Null if the scenario has checks. */
    private final @Nullable SerialOracle oracle;

    /** A schedule that has run. {@code generatedColumns} are those that serial equivalence has found so far, and {@code hiddenColumns} those of them that may hide a race. */
    record Judgement(
            ScheduleRunner.Run run, ScheduleReport report, List<String> generatedColumns, List<String> hiddenColumns) {}

    /** {@code ignoredColumns} is null unless serial equivalence applies. */
    ScheduleJudge(ScheduleRunner runner, List<List<Actor>> actorSets, @Nullable List<String> ignoredColumns) {
        this.runner = runner;
        this.actorSets = actorSets;
        this.oracle = ignoredColumns == null ? null : new SerialOracle(runner, ignoredColumns);
    }

    Judgement judgeSchedule(int actorSetIndex, String prefix) {
        List<Actor> actors = actorSets.get(actorSetIndex);
        ScheduleRunner.Run run = runner.runSchedule(actors, prefix);
        ExecutionResult result = run.result();
        ScheduleReport report = new ScheduleReport(
                new Interleaving(actorSetIndex + 1, run.sequence().steps(), null),
                run.sequence().countPreemptions(),
                result.trace(),
                result.violations(),
                oracle != null && result.violations().isEmpty() && !result.stalled()
                        ? oracle.findDifference(actors, result).orElse(null)
                        : null,
                result.hasUncuredDeadlock(),
                null,
                /* diverged= */ false);
        return new Judgement(
                run,
                report,
                oracle == null ? List.of() : oracle.listGeneratedColumns(),
                oracle == null ? List.of() : oracle.listHiddenColumns(result));
    }

    /** Returns whether replays take the same steps as {@code original}, and have the same verdict. */
    boolean isRepeatable(Judgement original) {
        ScheduleReport report = original.report();
        int replayCount = oracle != null && report.difference() != null ? oracle.getRerunCount() : 1;
        return IntStream.range(0, replayCount).allMatch(_ -> {
            Judgement replay = judgeSchedule(
                    report.schedule().actorSetNumber() - 1, report.schedule().steps());
            return replay.run().sequence().equals(original.run().sequence())
                    && replay.report().findSeverityRank().equals(report.findSeverityRank());
        });
    }
}
