package io.lockbench.domain.explore.service;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.lockbench.domain.Secret;
import io.lockbench.domain.Waits;
import io.lockbench.domain.explore.ExplorationTimeoutException;
import io.lockbench.domain.explore.LockWaits;
import io.lockbench.domain.explore.ServiceObservations;
import io.lockbench.domain.explore.TraceEvent;
import io.lockbench.domain.workload.order.OrderResult;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Applies the events of one schedule to its actors, until each is paused, blocked, ended, or taken to be waiting. */
final class ServiceEventLoop {

    private static final long PARALLEL_REQUEST_NANOS = 50_000_000;
    private static final long FAILURE_POLL_NANOS = 100_000_000;

    private final ServiceContext context;
    private final Map<Character, ServiceActor> actors;
    private final RequestAttributor attributor;
    private final long deadlineNanos;
    private final BlockingQueue<ServiceEvent> events = new LinkedBlockingQueue<>();
    private final Consumer<ServiceEvent> observer;
    private LockWaits waits = new LockWaits(Map.of());
    private boolean stalled;

    /** {@code observer} receives each event after it has been applied. */
    ServiceEventLoop(
            ServiceContext context,
            Map<Character, ServiceActor> actors,
            RequestAttributor attributor,
            long deadlineNanos,
            Consumer<ServiceEvent> observer) {
        this.context = context;
        this.actors = actors;
        this.attributor = attributor;
        this.deadlineNanos = deadlineNanos;
        this.observer = observer;
    }

    /** Thread-safe. */
    void addEvent(ServiceEvent event) {
        events.add(event);
    }

    boolean isStalled() {
        return stalled;
    }

    /** Returns the actors that {@code actor} waits for in the database. */
    String getBlockers(ServiceActor actor) {
        return waits.getBlockers(actor.getName());
    }

    /** {@code canYield} tells whether the schedule could go on without the unobserved actors. */
    void waitUntilSettled(BooleanSupplier canYield) {
        while (waitForDatabase()) {
            if (actors.values().stream().anyMatch(actor -> actor.expectsParallelRequest)) {
                if (!applyNextEvent(PARALLEL_REQUEST_NANOS)) {
                    actors.values().forEach(actor -> actor.expectsParallelRequest = false);
                }
                continue;
            }
            List<ServiceActor> unobserved =
                    actors.values().stream().filter(ServiceActor::isUnobserved).toList();
            if (unobserved.isEmpty()) {
                return;
            }
            // With no other actor in the service, there is nothing to wait for there.
            boolean isAlone =
                    actors.values().stream().filter(ServiceActor::isActive).count() == 1;
            boolean hasResponse = unobserved.stream().allMatch(actor -> actor.result != null);
            if (!hasResponse && (isAlone || !canYield.getAsBoolean())) {
                applyNextEvent(FAILURE_POLL_NANOS);
                continue;
            }
            List<?> stateKey = createStateKey();
            boolean silent =
                    !applyNextEvent(context.model().getSilenceTimeout(stateKey).toNanos());
            context.model().recordContinuation(stateKey, silent);
            if (silent) {
                unobserved.forEach(this::assumeWaiting);
                if (!hasResponse || canYield.getAsBoolean()) {
                    return;
                }
            }
        }
    }

    private List<?> createStateKey() {
        return List.of(actors.values().stream().collect(groupingBy(ServiceActor::describePosition, counting())));
    }

    private boolean hasDatabaseWait() {
        return actors.values().stream().anyMatch(ServiceActor::isInDatabase);
    }

    private void assumeWaiting(ServiceActor actor) {
        if (actor.result != null && actor.releasedRequest == null) {
            actor.trailingCount = 0;
        } else if (!actor.shownWaiting) {
            actor.shownWaiting = true;
            actor.events.add(new TraceEvent.HiddenWait(actor.getName()));
            context.model()
                    .addGuess(ServiceObservations.Guess.Kind.SILENT, actor.getOperationName(), actor.getLastShape());
        }
    }

    /** Waits until each statement in flight is answered or seen waiting. Returns false for a deadlock that the server does not end. */
    private boolean waitForDatabase() {
        long progressNanos = System.nanoTime();
        while (hasDatabaseWait()) {
            List<?> stateKey = createStateKey();
            if (applyNextEvent(context.model().getLockPollInterval(stateKey).toNanos())) {
                progressNanos = System.nanoTime();
                continue;
            }
            waits = findLockWaits();
            if (!events.isEmpty()
                    || actors.values().stream()
                            .anyMatch(actor ->
                                    actor.isInDatabase() && getBlockers(actor).isEmpty())) {
                progressNanos = System.nanoTime();
            } else if (!waits.hasCycle()) {
                context.model().recordLockWait(stateKey);
                break;
            } else if (System.nanoTime() - progressNanos
                    > context.service()
                            .getDeadlockTimeout()
                            .plus(LockWaits.STALL_MARGIN)
                            .toNanos()) {
                stalled = true;
                break;
            }
        }
        return !stalled;
    }

    private LockWaits findLockWaits() {
        Map<Long, ServiceActor> users = attributor.getUsersBySessionId();
        return LockWaits.fromSessions(
                context.service().findLockWaits(users.keySet()),
                users.entrySet().stream()
                        .collect(
                                toMap(Map.Entry::getKey, user -> user.getValue().getName())));
    }

    /** Returns whether an event arrived within {@code timeoutNanos}. */
    boolean applyNextEvent(long timeoutNanos) {
        long remainingNanos = deadlineNanos - System.nanoTime();
        ServiceEvent event;
        try {
            event = events.poll(Math.min(timeoutNanos, remainingNanos), NANOSECONDS);
        } catch (InterruptedException _) {
            throw Waits.createCancellation();
        }
        if (remainingNanos <= 0 || (event == null && remainingNanos <= timeoutNanos)) {
            throw new ExplorationTimeoutException();
        }
        switch (event) {
            case null -> {
                if (context.service().getFailure().isDone()) {
                    Waits.waitFor(context.service().getFailure());
                }
                return false;
            }
            case ServiceEvent.Requested requested -> attributor.assignRequest(requested);
            case ServiceEvent.Answered answered -> applyResponse(answered);
            case ServiceEvent.Ended(char name, OrderResult result) ->
                applyEnd(requireNonNull(actors.get(name)), result);
        }
        observer.accept(event);
        return true;
    }

    private void applyResponse(ServiceEvent.Answered answered) {
        for (ServiceActor actor : actors.values()) {
            // The service may have closed the connection of a held request.
            actor.heldRequests.removeIf(held -> held.request().equals(answered.request()));
            ServiceEvent.Requested released = actor.releasedRequest;
            if (released != null && released.request().equals(answered.request())) {
                ServerRequest.Response response = answered.response();
                actor.releasedRequest = null;
                actor.shownWaiting = false;
                actor.wrote |= response.error() == null
                        && !Objects.equals(response.rowCount(), 0)
                        && StatementShapes.mayWrite(
                                released.request().getChannel().server(), released.shape());
                actor.events.add(createStatement(actor, released.request(), response));
                attributor.recordResponse(actor, answered);
            }
        }
    }

    private TraceEvent createStatement(ServiceActor actor, ServerRequest request, ServerRequest.Response response) {
        ExploredService service = context.service();
        Map<String, String> row = new LinkedHashMap<>(response.firstRow());
        row.replaceAll((column, value) ->
                Secret.NAME_PATTERN.matcher(column).find() ? Secret.MASK : service.redactSecrets(value));
        ServerRequest.ServerError error = response.error();
        return new TraceEvent.Statement(
                actor.getName(),
                service.redactSecrets(request.getText()),
                response.rowCount(),
                row,
                error == null
                        ? null
                        : new TraceEvent.Failure(service.classifyError(error), service.redactSecrets(error.message())));
    }

    private void applyEnd(ServiceActor actor, OrderResult result) {
        actor.result = result;
        actor.trailingCount = Math.max(
                0, context.model().countTrailingStatements(actor.getOperationName()) - actor.heldRequests.size());
        if (context.model().countTrailingStatements(actor.getOperationName()) == 0) {
            attributor.reassignRequests(actor);
        }
        // A request that is not awaited may arrive just before the response, or just after it.
        actor.sentShapes.add(actor.sentShapes.size() - actor.heldRequests.size(), TrafficModel.RESPONSE);
        context.listBranches(actor.getOperationName()).stream()
                .filter(branch ->
                        branch.action().name().equals(result.getStatus().name()))
                .forEach(branch -> actor.events.add(new TraceEvent.BranchTaken(actor.getName(), branch)));
        actor.events.add(new TraceEvent.End(
                actor.getName(),
                result.reason(),
                result.error() == null ? null : result.error().toMessage()));
    }
}
