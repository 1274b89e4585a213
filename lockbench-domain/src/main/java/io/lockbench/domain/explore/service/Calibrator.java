package io.lockbench.domain.explore.service;

import io.lockbench.domain.Waits;
import io.lockbench.domain.explore.Actor;
import io.lockbench.domain.explore.Obstacle;
import io.lockbench.domain.explore.RowChanges;
import io.lockbench.domain.explore.ServiceObservations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;

/** Learns a service's traffic: first while it is idle, and then with each operation alone. */
final class Calibrator {
    /** Longer than the period of a job that runs every second. A rarer job is learnt when it first appears. */
    private static final Duration IDLE_DURATION = Duration.ofMillis(1_100);

    /** The wait for a statement that follows the response. The first run waits longest, and the others by what it saw. */
    private static final Duration MIN_TRAILING_TIMEOUT = Duration.ofMillis(50);

    private static final Duration MAX_TRAILING_TIMEOUT = Duration.ofSeconds(1);

    /** The wait for more requests of an actor whose first one is held. The runs that are timed do not wait. */
    private static final Duration PARALLEL_TIMEOUT = Duration.ofMillis(10);

    /** The first run may load classes, scripts and caches. */
    private static final int MIN_RUN_COUNT = 3;

    private static final int MAX_RUN_COUNT = 8;

    private final ServiceContext context;
    private final long deadlineNanos;
    private final Map<String, Long> idleCounts = new ConcurrentHashMap<>();
    private final List<ServiceObservations.SerialTrace> traces = new ArrayList<>();

    /** One actor's run. {@code passedShapes} are the background shapes that were too rare to be seen in it by chance. */
    private record SerialRun(List<String> shapes, Set<String> passedShapes, SerialRunRecorder recorder) {}

    Calibrator(ServiceContext context, long deadlineNanos) {
        this.context = context;
        this.deadlineNanos = deadlineNanos;
    }

    List<ServiceObservations.SerialTrace> getTraces() {
        return traces;
    }

    /** Returns the changes that the idle service made. */
    RowChanges observeIdleService() {
        context.service().restoreState(/* shiftsIds= */ false);
        context.gate().startHolding(shape -> idleCounts.merge(shape, 1L, Long::sum) > 0, _ -> {});
        try {
            Waits.sleep(IDLE_DURATION);
        } finally {
            context.gate().stopHolding();
        }
        idleCounts.keySet().forEach(context.model()::addBackground);
        return context.service().readChanges(StatementShapes.listSqlWrites(idleCounts.keySet().stream()));
    }

    /** Runs one of {@code actors} for each operation and instance. Returns what prevents an exploration. */
    Optional<Obstacle> observeActors(List<Actor> actors) {
        if (context.gate().findUnframedTraffic().isPresent()) {
            return context.gate().findUnframedTraffic();
        }
        Map<List<?>, Actor> actorsByRoute = new LinkedHashMap<>();
        actors.forEach(actor -> actorsByRoute.putIfAbsent(
                List.of(
                        actor.operationName(),
                        actor.getInstanceIndex(context.spec().instanceCount())),
                actor));
        for (Actor actor : actorsByRoute.values()) {
            Optional<Obstacle> obstacle = observeActor(actor);
            if (obstacle.isPresent()) {
                return obstacle;
            }
        }
        context.model().finishCalibration();
        return context.gate()
                .findUnframedTraffic()
                .or(() -> traces.stream().allMatch(trace -> trace.statements().isEmpty())
                        ? Optional.of(Obstacle.of(Obstacle.Kind.NO_STATEMENTS))
                        : Optional.empty());
    }

    private Optional<Obstacle> observeActor(Actor actor) {
        List<SerialRun> runs = new ArrayList<>();
        while (runs.size() < MAX_RUN_COUNT) {
            Duration trailingTimeout = runs.isEmpty()
                    ? MAX_TRAILING_TIMEOUT
                    : ObjectUtils.min(
                            MAX_TRAILING_TIMEOUT,
                            MIN_TRAILING_TIMEOUT.plus(runs.getLast()
                                    .recorder()
                                    .getMaxTrailingPause()
                                    .multipliedBy(2)));
            runs.add(runAlone(actor, trailingTimeout, /* findsParallelRequests= */ runs.size() < MIN_RUN_COUNT - 1));
            if (runs.size() < MIN_RUN_COUNT) {
                continue;
            }
            SerialRun last = runs.getLast();
            SerialRun previous = runs.get(runs.size() - 2);
            Set<String> sharedShapes = new HashSet<>(last.passedShapes());
            sharedShapes.retainAll(previous.passedShapes());
            if (!sharedShapes.isEmpty()) {
                // The operation and a background job have a statement in common. Passing it would hide a race.
                context.model().removeBackground(sharedShapes);
            } else if (listStatementShapes(last).equals(listStatementShapes(previous))) {
                context.model()
                        .addSerialRun(
                                actor.operationName(),
                                last.shapes(),
                                last.recorder().getMaxPause());
                if (traces.stream().noneMatch(trace -> trace.operationName().equals(actor.operationName()))) {
                    traces.add(last.recorder().toTrace(actor.operationName(), context.service()::redactSecrets));
                }
                return Optional.empty();
            }
        }
        return Optional.of(new Obstacle(
                Obstacle.Kind.UNSTABLE_STATEMENTS,
                actor.operationName(),
                findFirstDifference(
                        listStatementShapes(runs.get(runs.size() - 2)), listStatementShapes(runs.getLast()))));
    }

    private static List<String> listStatementShapes(SerialRun run) {
        return run.shapes().stream()
                .filter(shape -> !shape.equals(TrafficModel.RESPONSE))
                .toList();
    }

    private static List<String> findFirstDifference(List<String> first, List<String> second) {
        int index = Math.max(0, Arrays.mismatch(first.toArray(), second.toArray()));
        return Stream.of(first, second)
                .map(shapes -> index < shapes.size() ? shapes.get(index) : "")
                .toList();
    }

    private SerialRun runAlone(Actor actor, Duration trailingTimeout, boolean findsParallelRequests) {
        context.service().restoreState(/* shiftsIds= */ false);
        Set<String> passedShapes = ConcurrentHashMap.newKeySet();
        SerialRunRecorder recorder = new SerialRunRecorder();
        long startNanos = System.nanoTime();
        Predicate<String> isPassed = shape -> {
            boolean isBackground = context.model().isBackground(shape);
            if (isBackground) {
                passedShapes.add(shape);
            }
            return isBackground;
        };
        try (ServiceExecution execution =
                new ServiceExecution(context, List.of(actor), deadlineNanos, isPassed, recorder)) {
            do {
                while (!execution.getReadyActors().isEmpty()) {
                    execution.runStep(actor.name());
                    if (findsParallelRequests) {
                        execution.recordParallelRequests(PARALLEL_TIMEOUT);
                    }
                }
            } while (execution.waitForTrailingRequest(
                    trailingTimeout.plus(context.spec().service().settle())));
            double idleShare = (double) (System.nanoTime() - startNanos) / IDLE_DURATION.toNanos();
            passedShapes.removeIf(shape -> idleCounts.getOrDefault(shape, 0L) * idleShare > 0.5);
            execution.finishExecution();
            return new SerialRun(execution.getActor(actor.name()).sentShapes, passedShapes, recorder);
        }
    }
}
