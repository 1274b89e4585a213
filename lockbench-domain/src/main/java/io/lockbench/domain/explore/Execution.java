package io.lockbench.domain.explore;

/** One schedule in progress. */
public interface Execution extends AutoCloseable {
    /** This letter and the next two are steps of no actor: each expires one lease, in the order of their creation. */
    char FIRST_EXPIRY_STEP = 'X';

    /** Chooses each step. It is called when every actor is paused, blocked or has ended, by one thread at a time. */
    interface StepSelector {
        /** {@code readyActors} has the names of those that can start a statement, in order. It is not empty. */
        char selectActor(String readyActors);
    }

    /** Runs steps until no actor is ready. */
    void runSteps(StepSelector selector);

    /** To be called after {@link #runSteps}. */
    ExecutionResult finishExecution();

    /** Stops any actor that has not ended. */
    @Override
    void close();
}
