package io.lockbench.domain.explore;

import io.lockbench.domain.workload.sql.Branch;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The code and the data of one variant. */
public interface ExplorationTarget extends AutoCloseable {
    /** A run with shifted ids advances each generator by at least this much, and each by another amount. */
    int MIN_ID_SHIFT = 7;

    /**
     * Restores the initial state, and pauses each of {@code actors} before its first statement. The execution throws
     * {@link ExplorationTimeoutException} if it is still waiting at {@code deadlineNanos}.
     *
     * @param shiftsIds whether the server's id generators start from other values than usual
     */
    Execution startExecution(List<Actor> actors, boolean shiftsIds, long deadlineNanos);

    boolean usesVariable(String operationName, String variableName);

    List<Branch> listBranches(String operationName);

    /** Returns the {@code table.column} name of every column. */
    List<String> listColumnNames();

    /** Returns whether the code may write random values, which two runs can have in common by chance. */
    boolean mayUseRandomValues();

    /** Returns whether another target of the same variant can run at the same time, with no effect on this one. */
    boolean canRunBesideCopy();

    /** Returns the bound of a search whose settings have none. */
    default int getDefaultPreemptionCount() {
        return Integer.MAX_VALUE;
    }

    /** Prepares for a search over {@code actorSets}. */
    default void calibrateActors(List<List<Actor>> actorSets, long deadlineNanos) {}

    /** Returns the {@code table.column} names that change with no actor. */
    default Set<String> getBackgroundColumns() {
        return Set.of();
    }

    /** Returns empty unless the actors are a service's. Thread-safe. */
    default Optional<ServiceObservations> findObservations() {
        return Optional.empty();
    }

    @Override
    void close();
}
