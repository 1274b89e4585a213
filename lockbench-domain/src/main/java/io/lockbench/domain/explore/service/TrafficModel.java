package io.lockbench.domain.explore.service;

import io.lockbench.domain.explore.ServiceObservations;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What has been learnt about one service: its background traffic, the order of its statements, and where it waits. */
final class TrafficModel {
    /** The positions of an actor before its first statement, and at its HTTP response. No shape equals them. */
    static final String START = "<start>";

    static final String RESPONSE = "<response>";

    /** The time with no traffic after which an actor is taken to be waiting, by what followed the same state key before. */
    private static final Duration KNOWN_SILENCE = Duration.ofMillis(2);

    private static final Duration NEW_SILENCE = Duration.ofMillis(200);
    private static final Duration UNEXPECTED_SILENCE = Duration.ofSeconds(3);

    /** The time with no response after which the server is asked for lock waits. Asking costs more than most statements. */
    private static final Duration KNOWN_LOCK_WAIT = Duration.ofMillis(1);

    private static final Duration NEW_LOCK_WAIT = Duration.ofMillis(20);

    private enum Continuation {
        SILENT,
        ACTIVE,
        EITHER
    }

    private final Set<String> backgroundShapes = ConcurrentHashMap.newKeySet();
    private final Set<String> actorShapes = new HashSet<>();
    private final Set<List<String>> transitions = new HashSet<>();
    private final Map<String, List<String>> serialShapesByOperation = new HashMap<>();
    private final Map<List<?>, Continuation> continuations = new HashMap<>();
    private final Set<ServiceObservations.Guess> guesses = Collections.synchronizedSet(new LinkedHashSet<>());
    private final Set<List<?>> blockedStateKeys = new HashSet<>();
    private final Map<String, Integer> parallelCountsByShape = new HashMap<>();
    private boolean calibrated;
    private Duration maxSerialPause = Duration.ZERO;

    /** Thread-safe. */
    boolean isBackground(String shape) {
        return backgroundShapes.contains(shape);
    }

    void addBackground(String shape) {
        backgroundShapes.add(shape);
    }

    void removeBackground(Collection<String> shapes) {
        backgroundShapes.removeAll(shapes);
    }

    boolean isCalibrated() {
        return calibrated;
    }

    void finishCalibration() {
        calibrated = true;
    }

    boolean isActorShape(String shape) {
        return actorShapes.contains(shape);
    }

    /** {@code shapes} include {@link #RESPONSE}. {@code maxPause} is the longest time between a response and the next request. */
    void addSerialRun(String operationName, List<String> shapes, Duration maxPause) {
        serialShapesByOperation.put(operationName, shapes);
        String previous = START;
        for (String shape : shapes) {
            actorShapes.add(shape);
            transitions.add(List.of(operationName, previous, shape));
            previous = shape;
        }
        maxSerialPause = maxPause.compareTo(maxSerialPause) > 0 ? maxPause : maxSerialPause;
    }

    /** {@code shapes} are those of a pipeline, or of parallel queries. */
    void addParallelShapes(List<String> shapes) {
        shapes.forEach(shape -> parallelCountsByShape.merge(shape, shapes.size(), Math::max));
    }

    /** Returns the number of requests, with that of {@code shape}, that an actor sends before it waits for a response. */
    int countParallelRequests(String shape) {
        return parallelCountsByShape.getOrDefault(shape, 1);
    }

    boolean canFollow(String operationName, String previousShape, String shape) {
        return transitions.contains(List.of(operationName, previousShape, shape));
    }

    private List<String> getSerialShapes(String operationName) {
        return serialShapesByOperation.getOrDefault(operationName, List.of());
    }

    /** Returns the number of statements that the operation sends after its HTTP response, when it runs alone. */
    int countTrailingStatements(String operationName) {
        return Math.max(0, getSerialShapes(operationName).reversed().indexOf(RESPONSE));
    }

    /** {@code recentShapes} are the actor's steps since another actor last used that server. */
    boolean isSpinning(String operationName, List<String> recentShapes, String nextShape) {
        List<String> serial = getSerialShapes(operationName);
        boolean repeatsAtOnce = !recentShapes.isEmpty()
                && recentShapes.getLast().equals(nextShape)
                && Collections.indexOfSubList(serial, List.of(nextShape, nextShape)) < 0;
        return repeatsAtOnce
                || Collections.frequency(recentShapes, nextShape) > Collections.frequency(serial, nextShape) + 1;
    }

    Duration getSilenceTimeout(List<?> stateKey) {
        return switch (continuations.getOrDefault(stateKey, Continuation.EITHER)) {
            case SILENT -> KNOWN_SILENCE;
            case EITHER -> NEW_SILENCE.plus(maxSerialPause.multipliedBy(2));
            case ACTIVE -> UNEXPECTED_SILENCE.plus(maxSerialPause.multipliedBy(2));
        };
    }

    void recordContinuation(List<?> stateKey, boolean silent) {
        continuations.merge(
                stateKey,
                silent ? Continuation.SILENT : Continuation.ACTIVE,
                (earlier, later) -> earlier == later ? earlier : Continuation.EITHER);
    }

    Duration getLockPollInterval(List<?> stateKey) {
        return blockedStateKeys.contains(stateKey) ? KNOWN_LOCK_WAIT : NEW_LOCK_WAIT;
    }

    void recordLockWait(List<?> stateKey) {
        blockedStateKeys.add(stateKey);
    }

    void addGuess(ServiceObservations.Guess.Kind kind, String operationName, String shape) {
        guesses.add(new ServiceObservations.Guess(kind, operationName, shape.equals(START) ? "" : shape));
    }

    /** Thread-safe. */
    List<ServiceObservations.Guess> listGuesses() {
        return List.copyOf(guesses);
    }
}
