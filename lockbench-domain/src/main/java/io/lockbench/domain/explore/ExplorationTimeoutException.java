package io.lockbench.domain.explore;

/** A schedule was still running at its deadline. */
public final class ExplorationTimeoutException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ExplorationTimeoutException() {
        super("the schedule did not end before explore.timeout");
    }
}
