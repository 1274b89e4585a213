package io.lockbench.domain.explore;

import static java.util.stream.Collectors.joining;

import io.lockbench.domain.Origin;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.SqlSpec;
import io.lockbench.domain.workload.SqlSpecs;
import io.lockbench.domain.workload.mix.Parameter;
import io.lockbench.domain.workload.sql.Branch;
import io.lockbench.domain.workload.sql.SqlOperation;
import io.lockbench.domain.workload.sql.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;

/** Actors with a fixed number of steps. Each adds 1 to a counter: it reads at its first step, and writes at its last. */
final class SimulatedActors implements ExplorationTarget {
    final List<String> executedSchedules = new ArrayList<>();

    /** Whether an actor holds a lock from its first step to its last. */
    boolean locks;

    /** Returns the step count of an actor, given the number of earlier executions. */
    IntUnaryOperator stepCounter = _ -> 3;

    /** Returns a second column, given the number of earlier executions. */
    IntFunction<String> stampGenerator = _ -> "0";

    List<Branch> branches = List.of();

    /** Returns whether a schedule's actors end in a deadlock, given its steps so far. */
    Predicate<String> isDeadlocked = _ -> false;

    static SqlSpec createSpec(Map<String, Parameter> parameters, String... operationNames) {
        Map<String, SqlOperation> operations = new LinkedHashMap<>();
        for (String name : operationNames) {
            operations.put(
                    name,
                    new SqlOperation(
                            null, null, null, null, List.of(new Step("DO 0", null, null)), List.of(), Origin.UNKNOWN));
        }
        return SqlSpecs.createSpec(operations, parameters);
    }

    @Override
    public Execution startExecution(List<Actor> actors, boolean shiftsIds, long deadlineNanos) {
        int executionIndex = executedSchedules.size();
        int stepCount = stepCounter.applyAsInt(executionIndex);
        return new Execution() {
            private final StringBuilder steps = new StringBuilder();
            private final Map<Character, Integer> readValues = new HashMap<>();
            private final List<TraceEvent> events = new ArrayList<>();
            private int counter;

            @Override
            public void runSteps(StepSelector selector) {
                for (String ready = getReadyActors(); !ready.isEmpty(); ready = getReadyActors()) {
                    runStep(selector.selectActor(ready));
                }
            }

            private String getReadyActors() {
                if (locks && !readValues.isEmpty()) {
                    return readValues.keySet().iterator().next().toString();
                }
                return actors.stream()
                        .map(Actor::name)
                        .sorted()
                        .filter(name -> StringUtils.countMatches(steps, name) < stepCount)
                        .map(String::valueOf)
                        .collect(joining());
            }

            private void runStep(char actor) {
                steps.append(actor);
                readValues.putIfAbsent(actor, counter);
                if (StringUtils.countMatches(steps, actor) == stepCount) {
                    counter = readValues.remove(actor) + 1;
                    Reason reason = isDeadlocked.test(steps.toString()) ? Reason.DEADLOCK : Reason.PLACED;
                    if (reason == Reason.DEADLOCK) {
                        events.add(new TraceEvent.Statement(
                                actor, "UPDATE counters", null, Map.of(), new TraceEvent.Failure(reason, "deadlock")));
                    }
                    events.add(new TraceEvent.End(actor, reason, null));
                }
            }

            @Override
            public ExecutionResult finishExecution() {
                executedSchedules.add(steps.toString());
                RowChanges.Row row = new RowChanges.Row(
                        "counters",
                        Map.of("total", String.valueOf(counter), "stamp", stampGenerator.apply(executionIndex)));
                return new ExecutionResult(
                        new Trace(events),
                        List.of(),
                        new RowChanges(Map.of(row, 1)),
                        /* wrote= */ true,
                        /* stalled= */ false);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public boolean usesVariable(String operationName, String variableName) {
        return false;
    }

    @Override
    public List<Branch> listBranches(String operationName) {
        return branches;
    }

    @Override
    public List<String> listColumnNames() {
        return List.of("counters.total", "counters.stamp");
    }

    @Override
    public boolean canRunBesideCopy() {
        return true;
    }

    @Override
    public boolean mayUseRandomValues() {
        return false;
    }

    @Override
    public void close() {}
}
