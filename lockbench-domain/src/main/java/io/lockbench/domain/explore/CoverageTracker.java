package io.lockbench.domain.explore;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.Names;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.sql.Branch;
import io.lockbench.domain.workload.sql.Step;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Records the outcomes and the branches of all schedules. */
final class CoverageTracker {
    private final Map<String, Set<Status>> statusesByOperation = new LinkedHashMap<>();
    private final Map<String, String> errorsByOperation = new LinkedHashMap<>();
    private final Set<String> refusingOperations = new HashSet<>();
    private final Set<Branch> takenBranches = new HashSet<>();
    private final Set<String> hiddenColumns = new TreeSet<>();
    private boolean wrote;

    void recordSchedule(List<Actor> actors, ExecutionResult result, List<String> newHiddenColumns) {
        wrote |= result.wrote();
        hiddenColumns.addAll(newHiddenColumns);
        result.trace()
                .streamEvents(TraceEvent.BranchTaken.class)
                .map(TraceEvent.BranchTaken::branch)
                .forEach(branch -> {
                    takenBranches.add(branch);
                    if (branch.isRefusal()) {
                        refusingOperations.add(branch.operationName());
                    }
                });
        result.trace().streamEvents(TraceEvent.End.class).forEach(end -> {
            String operationName = actors.get(end.actor() - 'A').operationName();
            statusesByOperation
                    .computeIfAbsent(operationName, _ -> EnumSet.noneOf(Status.class))
                    .add(end.reason().getStatus());
            if (!end.reason().getStatus().isCompleted()) {
                errorsByOperation.putIfAbsent(
                        operationName, requireNonNullElse(end.error(), Names.toExternalName(end.reason())));
            }
        });
    }

    Coverage toCoverage(ExplorationTarget target) {
        Map<String, String> errors = new LinkedHashMap<>(errorsByOperation);
        errors.keySet()
                .removeIf(name ->
                        requireNonNull(statusesByOperation.get(name)).stream().anyMatch(Status::isCompleted));
        List<Branch> untakenBranches = statusesByOperation.keySet().stream()
                .flatMap(name -> target.listBranches(name).stream())
                .filter(branch -> branch.action() != Step.Then.WRONG_RESULT && !takenBranches.contains(branch))
                .toList();
        return new Coverage(
                wrote,
                List.copyOf(hiddenColumns),
                errors,
                statusesByOperation.entrySet().stream()
                        .filter(entry -> refusingOperations.contains(entry.getKey())
                                && !entry.getValue().contains(Status.PLACED))
                        .map(Map.Entry::getKey)
                        .toList(),
                untakenBranches.stream().filter(this::isMissingRefusal).toList(),
                untakenBranches.stream()
                        .filter(branch -> !isMissingRefusal(branch))
                        .toList());
    }

    private boolean isMissingRefusal(Branch branch) {
        return branch.isRefusal()
                && takenBranches.stream()
                        .noneMatch(taken -> taken.operationName().equals(branch.operationName())
                                && taken.action() == branch.action());
    }
}
