package io.lockbench.domain.explore;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Runs one schedule of some actors on a target. */
record ScheduleRunner(ExplorationTarget target, long deadlineNanos) {

    /** A schedule that has run. */
    record Run(StepSequence sequence, ExecutionResult result) {}

    /** Follows {@code prefix} where its actor is ready, and otherwise makes no preemption. */
    Run runSchedule(List<Actor> actors, String prefix) {
        return runSteps(
                actors,
                /* shiftsIds= */ false,
                (steps, ready) -> {
                    if (steps.length() < prefix.length() && ready.indexOf(prefix.charAt(steps.length())) >= 0) {
                        return prefix.charAt(steps.length());
                    }
                    boolean canContinue = !steps.isEmpty() && ready.indexOf(steps.charAt(steps.length() - 1)) >= 0;
                    return canContinue ? steps.charAt(steps.length() - 1) : ready.charAt(0);
                });
    }

    /** Runs {@code actors} one after the other, in their order in the list. */
    ExecutionResult runSerially(List<Actor> actors, boolean shiftsIds) {
        return runSteps(
                        actors,
                        shiftsIds,
                        (_, ready) -> actors.stream()
                                .map(Actor::name)
                                .filter(name -> ready.indexOf(name) >= 0)
                                .findFirst()
                                .orElse(ready.charAt(0)))
                .result();
    }

    private Run runSteps(List<Actor> actors, boolean shiftsIds, BiFunction<CharSequence, String, Character> selector) {
        StringBuilder steps = new StringBuilder();
        List<String> readyActors = new ArrayList<>();
        try (Execution execution = target.startExecution(actors, shiftsIds, deadlineNanos)) {
            execution.runSteps(ready -> {
                char actor = selector.apply(steps, ready);
                steps.append(actor);
                readyActors.add(ready.intern());
                return actor;
            });
            return new Run(new StepSequence(steps.toString(), readyActors), execution.finishExecution());
        }
    }
}
