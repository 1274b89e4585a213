package io.lockbench.domain.metrics;

import io.lockbench.domain.operation.Completion;
import io.lockbench.domain.operation.OperationInfo;
import io.lockbench.domain.operation.RaceRole;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.operation.StepTrace;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.IntegerRange;
import org.jspecify.annotations.Nullable;

/** Detects the {@link Overlap} that each operation's {@link RaceRole} needs. */
final class GroupOverlapDetector {
    private static final OperationInfo BUILT_IN_OPERATION =
            new OperationInfo("", List.of(), null, RaceRole.WRITER, null);

    private final List<OperationInfo> operations;
    private final List<OverlapDetector> ownDetectors;
    private final List<CrossOverlapDetector> crossDetectors;

    /** {@code operations} is empty for a built-in workload. */
    GroupOverlapDetector(List<OperationInfo> operations) {
        this.operations = operations.isEmpty() ? List.of(BUILT_IN_OPERATION) : operations;
        this.ownDetectors =
                this.operations.stream().map(_ -> new OverlapDetector()).toList();
        this.crossDetectors =
                this.operations.stream().map(_ -> new CrossOverlapDetector()).toList();
    }

    void recordInterval(int operationIndex, int lockKey, Interval inFlight, Completion completion) {
        OperationInfo operation = operations.get(operationIndex);
        Interval interval = findRaceInterval(operation, inFlight, completion.stepTrace());
        if (interval == null) {
            return;
        }
        ownDetectors.get(operationIndex).recordInterval(lockKey, interval, mayHaveWritten(completion.getStatus()));
        if (operations.size() > 1) {
            recordCrossInterval(operationIndex, interval);
        }
    }

    private void recordCrossInterval(int operationIndex, Interval interval) {
        boolean isTimed = operations.get(operationIndex).raceRole() == RaceRole.TIMED_WRITER;
        for (int index = 0; index < operations.size(); index++) {
            // A timed write is no evidence for an operation with a weight.
            if (!isTimed || operations.get(index).raceRole() == RaceRole.TIMED_WRITER) {
                crossDetectors.get(index).recordInterval(interval, index == operationIndex);
            }
        }
    }

    /** Returns the part of {@code inFlight} during which an overlap counts, or null if there is none. */
    private static @Nullable Interval findRaceInterval(
            OperationInfo operation, Interval inFlight, @Nullable StepTrace trace) {
        IntegerRange steps = operation.raceSteps();
        if (operation.raceRole() == RaceRole.NON_WRITER) {
            return null;
        }
        if (steps == null || trace == null) {
            return inFlight;
        }
        return trace.getLastStepIndex() < steps.getMinimum()
                ? null
                : new Interval(
                        inFlight.startNanos() + trace.sumStepNanos(0, steps.getMinimum()),
                        inFlight.endNanos()
                                - trace.sumStepNanos(
                                        steps.getMaximum() + 1,
                                        operation.stepLabels().size()));
    }

    private static boolean mayHaveWritten(Status status) {
        return status == Status.PLACED || status == Status.UNKNOWN;
    }

    /** Returns null if the operation, whose requests ended with {@code reasons}, needs no overlap. */
    @Nullable
    Overlap getOverlap(int operationIndex, Set<Reason> reasons) {
        CrossOverlapDetector cross = crossDetectors.get(operationIndex);
        Overlap weightedOverlap = cross.hasOtherRequest() && !cross.hasOverlap()
                ? Overlap.NONE
                : ownDetectors.get(operationIndex).getOverlap();
        boolean isAlwaysRefused = !reasons.isEmpty()
                && reasons.stream().map(Reason::getStatus).noneMatch(GroupOverlapDetector::mayHaveWritten);
        return switch (operations.get(operationIndex).raceRole()) {
            case WRITER -> isAlwaysRefused ? null : weightedOverlap;
            case POSSIBLE_WRITER -> weightedOverlap;
            // A timed write, such as a migration, can touch every key.
            case TIMED_WRITER -> cross.hasOverlap() ? Overlap.SAME_KEY : Overlap.NONE;
            case NON_WRITER -> null;
        };
    }
}
