package io.lockbench.domain.explore;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The steps that were taken in one execution.
 *
 * @param readyActors before each step
 */
record StepSequence(String steps, List<String> readyActors) {
    static final StepSequence EMPTY = new StepSequence("", List.of());

    /** Returns whether choosing {@code actor} at {@code index} switches away from an actor that could continue. */
    boolean isPreemption(int index, char actor) {
        return index > 0
                && actor != steps.charAt(index - 1)
                && readyActors.get(index).indexOf(steps.charAt(index - 1)) >= 0;
    }

    int countPreemptions() {
        return (int) IntStream.range(0, steps.length())
                .filter(index -> isPreemption(index, steps.charAt(index)))
                .count();
    }

    /** Returns whether the same actors were ready before each of the first {@code stepCount} steps. */
    boolean startsLike(StepSequence other, int stepCount) {
        return readyActors.size() >= stepCount
                && readyActors.subList(0, stepCount).equals(other.readyActors.subList(0, stepCount));
    }
}
