package io.lockbench.domain.workload.sql;

import io.lockbench.domain.invariant.Counterexample;

/** Receives what the steps of one order find. */
public interface StepListener {
    void onViolation(Counterexample counterexample);

    /** Called when the condition of the step at {@code stepIndex} is met, or its {@code on-error} matches. */
    default void onBranchTaken(int stepIndex, Step.Then action) {}
}
