package io.lockbench.domain.explore;

import io.lockbench.domain.invariant.Violation;
import java.util.List;

/**
 * What one schedule did.
 *
 * @param violations those of the checks and of the steps
 * @param wrote whether an actor wrote, and neither failed nor was refused
 * @param stalled whether the actors were left in a cycle of waits that the server does not detect
 */
public record ExecutionResult(
        Trace trace, List<Violation> violations, RowChanges changes, boolean wrote, boolean stalled) {

    /** Creates the result of a schedule whose actors did not end, and whose data is therefore not read. */
    public static ExecutionResult createStalled(Trace trace) {
        return new ExecutionResult(trace, List.of(), RowChanges.NONE, /* wrote= */ false, /* stalled= */ true);
    }

    boolean hasUncuredDeadlock() {
        return stalled || trace.hasUncuredDeadlock();
    }
}
