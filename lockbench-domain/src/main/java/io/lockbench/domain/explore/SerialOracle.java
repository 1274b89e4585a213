package io.lockbench.domain.explore;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.sql.Branch;
import io.lockbench.domain.workload.sql.Step;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides whether a schedule's final rows and outcomes are those of some serial order, apart from generated values. */
final class SerialOracle {
    /** A random value then agrees by chance, in both the schedule and the serial orders, once in a million times. */
    private static final int RANDOM_RERUN_COUNT = 9;

    private static final int MAX_LISTED_ROW_COUNT = 4;
    private static final int MAX_CACHED_RESULT_COUNT = 10_000;

    /** What serial equivalence compares. {@code isKeyOmitted} selects the expiring Redis keys that it does not. */
    private record Outcome(
            Map<Character, Status> statuses,
            RowChanges changes,
            Map<Character, Branch> rejections,
            Predicate<String> isKeyOmitted) {}

    /** The normalized changes of a schedule and of a serial order, with only the rows that can be compared. */
    private record ComparedChanges(RowChanges actual, RowChanges serial) {}

    private record SerialRun(List<Actor> order, Outcome outcome) {}

    private final ScheduleRunner runner;
    private final GeneratedValues generatedValues;
    private final Map<List<Actor>, List<SerialRun>> runsByActors = new HashMap<>();

    private final Set<List<Actor>> rerunActorSets = new HashSet<>();

    /** The results for which the serial orders have been rerun, and still differ. */
    private final Set<List<?>> confirmedMismatches = new HashSet<>();

    SerialOracle(ScheduleRunner runner, Collection<String> ignoredColumns) {
        this.runner = runner;
        this.generatedValues = new GeneratedValues(ignoredColumns);
    }

    int getRerunCount() {
        return runner.target().mayUseRandomValues() ? RANDOM_RERUN_COUNT : 1;
    }

    List<String> listGeneratedColumns() {
        return generatedValues.listColumnNames();
    }

    List<String> listHiddenColumns(ExecutionResult result) {
        return generatedValues.listHiddenColumns(result);
    }

    /** Returns empty if {@code result} equals that of a serial order. It may run serial orders. */
    Optional<SerialDifference> findDifference(List<Actor> actors, ExecutionResult result) {
        generatedValues.dropColumns(runner.target().getBackgroundColumns());
        Outcome outcome = withoutContentionRejections(actors, toOutcome(result));
        List<List<Actor>> subsets = listPossibleSubsets(actors, outcome);
        if (matchesSerialRun(subsets, outcome)) {
            return Optional.empty();
        }
        if (!confirmedMismatches.contains(createKey(actors, result))) {
            subsets.forEach(this::findGeneratedColumns);
            if (matchesSerialRun(subsets, outcome)) {
                return Optional.empty();
            }
            if (confirmedMismatches.size() < MAX_CACHED_RESULT_COUNT) {
                confirmedMismatches.add(createKey(actors, result));
            }
        }
        return subsets.stream()
                .flatMap(subset -> getSerialRuns(subset).stream())
                .map(run -> compareWithRun(outcome, run))
                .min(comparingInt((SerialDifference difference) ->
                                difference.statuses().size())
                        .thenComparingInt(
                                difference -> difference.unexpectedRows().size()
                                        + difference.missingRows().size()));
    }

    /** Returns a value that is equal for results that this oracle cannot tell apart. */
    private List<?> createKey(List<Actor> actors, ExecutionResult result) {
        return List.of(actors, toOutcome(result).statuses(), generatedValues.normalizeChanges(result.changes()));
    }

    private static Outcome toOutcome(ExecutionResult result) {
        Map<Character, Status> statuses = result.trace().getStatuses();
        statuses.replaceAll((actor, status) -> result.trace().isRefusedByConflict(actor) ? Status.UNKNOWN : status);
        return new Outcome(
                statuses,
                result.changes(),
                result.trace()
                        .streamEvents(TraceEvent.BranchTaken.class)
                        .filter(taken -> taken.branch().action() == Step.Then.REJECTED)
                        .collect(toMap(
                                TraceEvent.BranchTaken::actor, TraceEvent.BranchTaken::branch, (_, last) -> last)),
                selectOmittedKeys(result.trace()));
    }

    /** A forced expiry resets a value. An atomic counter loses no update, but may count retries or cache misses. */
    private static Predicate<String> selectOmittedKeys(Trace trace) {
        return trace.streamEvents(TraceEvent.LeaseExpiry.class).findAny().isPresent()
                ? _ -> true
                : RedisKeyUsage.findIncrementedKeys(trace)::contains;
    }

    /** A rejection that no serial order has, such as that of a stale version, answers contention: it is a clean failure. */
    private Outcome withoutContentionRejections(List<Actor> actors, Outcome outcome) {
        Map<Character, Status> statuses = new TreeMap<>(outcome.statuses());
        outcome.rejections().forEach((actor, branch) -> {
            if (getSerialRuns(actors).stream()
                    .noneMatch(run -> run.outcome().rejections().containsValue(branch))) {
                statuses.replace(actor, Status.REJECTED, Status.FAILED);
            }
        });
        return new Outcome(statuses, outcome.changes(), outcome.rejections(), outcome.isKeyOmitted());
    }

    /** An actor that failed cleanly did not happen. One whose outcome is unknown may have. */
    private static List<List<Actor>> listPossibleSubsets(List<Actor> actors, Outcome outcome) {
        List<List<Actor>> subsets = new ArrayList<>(List.of(List.of()));
        for (Actor actor : actors) {
            Status status = requireNonNull(outcome.statuses().get(actor.name()));
            if (status != Status.FAILED) {
                List<List<Actor>> extended = subsets.stream()
                        .map(subset -> appendActor(subset, actor))
                        .toList();
                if (status.isCompleted()) {
                    subsets.clear();
                }
                subsets.addAll(0, extended);
            }
        }
        return subsets;
    }

    private boolean matchesSerialRun(List<List<Actor>> subsets, Outcome outcome) {
        RowChanges actual = normalizeChanges(outcome.changes(), outcome);
        return subsets.stream()
                .flatMap(subset -> getSerialRuns(subset).stream())
                .filter(run -> findOtherStatuses(outcome, run).isEmpty())
                .map(run -> selectComparedChanges(
                        actual, normalizeChanges(run.outcome().changes(), outcome)))
                .anyMatch(compared -> compared.actual().equals(compared.serial()));
    }

    /** Omits the expiring keys that are not compared for a schedule with {@code outcome}. */
    private RowChanges normalizeChanges(RowChanges changes, Outcome outcome) {
        // A request that failed may leave its lock or its idempotency key.
        Predicate<String> isOmitted =
                outcome.statuses().values().stream().allMatch(Status::isCompleted) ? outcome.isKeyOmitted() : _ -> true;
        return generatedValues.normalizeChanges(changes.withoutExpiringKeys(isOmitted));
    }

    private static ComparedChanges selectComparedChanges(RowChanges actual, RowChanges serial) {
        return new ComparedChanges(actual.withoutKeysAbsentFrom(actual), serial.withoutKeysAbsentFrom(actual));
    }

    private List<SerialRun> getSerialRuns(List<Actor> actors) {
        return runsByActors.computeIfAbsent(
                actors,
                _ -> listPermutations(actors).stream()
                        .map(order ->
                                new SerialRun(order, toOutcome(runner.runSerially(order, /* shiftsIds= */ false))))
                        .collect(toCollection(ArrayList::new)));
    }

    /**
     * Reruns the serial orders later, first with the same ids and then with others. A rerun with other outcomes becomes one
     * more serial result. After the first call, only the time can show a new column, which one rerun does.
     */
    private void findGeneratedColumns(List<Actor> actors) {
        List<SerialRun> runs = getSerialRuns(actors);
        int shiftedRunCount = rerunActorSets.add(actors) ? getRerunCount() : 0;
        for (List<Actor> order : listPermutations(actors)) {
            for (int count = 0; count <= shiftedRunCount; count++) {
                boolean shiftsIds = count > 0;
                Outcome rerun = toOutcome(runner.runSerially(order, shiftsIds));
                runs.stream()
                        .filter(run -> run.order().equals(order)
                                && run.outcome().statuses().equals(rerun.statuses()))
                        .findFirst()
                        .ifPresentOrElse(
                                run -> generatedValues.compareRuns(run.outcome().changes(), rerun.changes(), shiftsIds),
                                () -> runs.add(new SerialRun(order, rerun)));
            }
        }
    }

    private static Map<Character, Status> findOtherStatuses(Outcome outcome, SerialRun run) {
        Map<Character, Status> statuses = new TreeMap<>(run.outcome().statuses());
        statuses.entrySet().removeIf(serial -> {
            Status status = outcome.statuses().get(serial.getKey());
            return status == Status.UNKNOWN || status == serial.getValue();
        });
        return statuses;
    }

    private SerialDifference compareWithRun(Outcome outcome, SerialRun run) {
        ComparedChanges compared = selectComparedChanges(
                normalizeChanges(outcome.changes(), outcome),
                normalizeChanges(run.outcome().changes(), outcome));
        return new SerialDifference(
                run.order().stream().map(actor -> String.valueOf(actor.name())).collect(joining()),
                findOtherStatuses(outcome, run),
                generatedValues.restoreRows(
                        outcome.changes(),
                        compared.actual().listRowsNotIn(compared.serial()).stream()
                                .limit(MAX_LISTED_ROW_COUNT)
                                .toList()),
                generatedValues.restoreRows(
                        run.outcome().changes(),
                        compared.serial().listRowsNotIn(compared.actual()).stream()
                                .limit(MAX_LISTED_ROW_COUNT)
                                .toList()));
    }

    private static List<List<Actor>> listPermutations(List<Actor> actors) {
        if (actors.isEmpty()) {
            return List.of(List.of());
        }
        return actors.reversed().stream()
                .flatMap(last ->
                        listPermutations(actors.stream()
                                        .filter(actor -> !actor.equals(last))
                                        .toList())
                                .stream()
                                .map(order -> appendActor(order, last)))
                .toList();
    }

    private static List<Actor> appendActor(List<Actor> actors, Actor actor) {
        return Stream.concat(actors.stream(), Stream.of(actor)).toList();
    }
}
