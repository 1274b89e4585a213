package io.lockbench.domain.explore.service;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lockbench.domain.explore.Actor;
import io.lockbench.domain.explore.Execution;
import io.lockbench.domain.explore.ExecutionResult;
import io.lockbench.domain.explore.Trace;
import io.lockbench.domain.explore.TraceEvent;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.mix.ParameterSampler;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One schedule of a service. An actor's steps are the start of its request, and then each statement or command. */
final class ServiceExecution implements Execution {
    private static final int MAX_LEASE_COUNT = 3;

    /** Redis answers within this time unless the command blocks. */
    private static final long REDIS_RESPONSE_NANOS = 100_000_000;

    private final ServiceContext context;
    private final ParameterSampler sampler;
    private final Map<Character, ServiceActor> actors = new TreeMap<>();
    private final RequestAttributor attributor;
    private final ActorReadiness readiness;
    private final ServiceEventLoop loop;
    private final List<TraceEvent> trace = new ArrayList<>();

    /** The keys with a time to live, in the order of their creation, with the actor that had the step. */
    private final Map<String, Character> leases = new LinkedHashMap<>();

    private boolean hasExpiredLease;
    private boolean finished;

    /** {@code isPassed} tells which shapes are not held. {@code observer} receives every event. */
    ServiceExecution(
            ServiceContext context,
            List<Actor> participants,
            long deadlineNanos,
            Predicate<String> isPassed,
            Consumer<ServiceEvent> observer) {
        this.context = context;
        this.sampler = Actor.createSampler(context.spec().parameters(), participants);
        participants.forEach(actor -> actors.put(
                actor.name(),
                new ServiceActor(actor, actor.getInstanceIndex(context.spec().instanceCount()))));
        this.attributor = new RequestAttributor(context.model(), actors.values());
        this.readiness = new ActorReadiness(context.model(), actors.values());
        this.loop = new ServiceEventLoop(context, actors, attributor, deadlineNanos, observer);
        context.gate().startHolding(isPassed, loop::addEvent);
    }

    ServiceActor getActor(char name) {
        return requireNonNull(actors.get(name));
    }

    @Override
    public void runSteps(StepSelector selector) {
        for (String ready = getReadyActors(); !ready.isEmpty(); ready = getReadyActors()) {
            runStep(selector.selectActor(ready));
        }
    }

    String getReadyActors() {
        String names = loop.isStalled()
                ? ""
                : actors.values().stream()
                        .filter(readiness::isReady)
                        .map(actor -> String.valueOf(actor.getName()))
                        .collect(joining());
        int expiryCount = names.isEmpty() || hasExpiredLease || !context.expiresLeases()
                ? 0
                : Math.min(leases.size(), MAX_LEASE_COUNT);
        return names
                + IntStream.range(0, expiryCount)
                        .mapToObj(index -> Character.toString(FIRST_EXPIRY_STEP + index))
                        .collect(joining());
    }

    void runStep(char name) {
        if (name >= FIRST_EXPIRY_STEP) {
            hasExpiredLease = true;
            expireLease(List.copyOf(leases.keySet()).get(name - FIRST_EXPIRY_STEP));
            settleActors(null);
        } else if (getActor(name).started) {
            for (ServiceActor ahead : readiness.listActorsAhead(getActor(name))) {
                releaseRetry(ahead);
            }
            runStatement(getActor(name));
        } else {
            startActor(getActor(name));
        }
        while (!loop.isStalled()
                && getReadyActors().isEmpty()
                && actors.values().stream().anyMatch(ServiceActor::isActive)) {
            advanceWithoutChoice();
        }
        readiness.recordGuesses();
    }

    private void startActor(ServiceActor actor) {
        actor.started = true;
        attributor.recordStep(actor);
        trace.add(new TraceEvent.Start(
                actor.getName(),
                context.getOperation(actor.getOperationName()).listStepLabels().getFirst(),
                actor.instanceIndex + 1));
        context.service()
                .startActor(
                        actor.actor, sampler, result -> loop.addEvent(new ServiceEvent.Ended(actor.getName(), result)));
        settleActors(actor);
    }

    private ServiceEvent.Requested releaseNext(ServiceActor actor) {
        ServiceEvent.Requested next = actor.heldRequests.removeFirst();
        actor.releasedRequest = next;
        actor.recentShapes.add(next.shape());
        attributor.recordStep(actor);
        next.request().releaseRequest();
        return next;
    }

    /** Its next retry is then behind the request that is due. */
    private void releaseRetry(ServiceActor actor) {
        releaseNext(actor);
        settleActors(actor);
    }

    private void runStatement(ServiceActor actor) {
        if (actor.heldRequests.isEmpty()) {
            return;
        }
        // Two spinners would otherwise wake each other forever.
        boolean wakesSpinners = !readiness.isRepeating(actor);
        ServerRequest.Server server = releaseNext(actor).request().getChannel().server();
        readiness.resetSpinners(other -> wakesSpinners && !other.equals(actor), server);
        if (server == ServerRequest.Server.REDIS) {
            // A short lease must not expire while the service computes its next request.
            loop.applyNextEvent(REDIS_RESPONSE_NANOS);
            updateLeases(actor);
        }
        settleActors(actor);
    }

    private void updateLeases(ServiceActor actor) {
        List<String> keys = context.service().freezeLeases();
        leases.keySet().retainAll(new HashSet<>(keys));
        keys.forEach(key -> leases.putIfAbsent(key, actor.getName()));
    }

    private void expireLease(String key) {
        context.service().expireLease(key);
        trace.add(new TraceEvent.LeaseExpiry(
                requireNonNull(leases.remove(key)), context.service().redactSecrets(key)));
        readiness.resetSpinners(_ -> true, ServerRequest.Server.REDIS);
    }

    /** No actor is ready, so time passes: spinners retry, and the leases of actors that have ended expire. */
    private void advanceWithoutChoice() {
        ServiceActor spinner = actors.values().stream()
                .filter(actor ->
                        actor.isPaused() && readiness.listActorsAhead(actor).isEmpty())
                .findFirst()
                .orElse(null);
        if (spinner == null) {
            loop.applyNextEvent(REDIS_RESPONSE_NANOS);
            settleActors(null);
            return;
        }
        Map.copyOf(leases).forEach((key, owner) -> {
            if (!getActor(owner).isActive()) {
                expireLease(key);
            }
        });
        if (!readiness.isReady(spinner)) {
            releaseRetry(spinner);
        }
    }

    private void settleActors(@Nullable ServiceActor stepped) {
        loop.waitUntilSettled(() -> actors.values().stream().anyMatch(actor -> !actor.started || actor.isPaused()));
        if (stepped != null) {
            ServiceEvent.Requested blocked = stepped.releasedRequest;
            if (blocked != null && stepped.isInDatabase()) {
                trace.add(new TraceEvent.Wait(
                        stepped.getName(),
                        context.service().redactSecrets(blocked.request().getText()),
                        loop.getBlockers(stepped)));
            }
            flushEvents(stepped);
        }
        actors.values().forEach(this::flushEvents);
    }

    private void flushEvents(ServiceActor actor) {
        trace.addAll(actor.events);
        actor.events.clear();
    }

    /** Waits until no request has arrived for {@code timeout}, and learns which were sent with no response between. */
    void recordParallelRequests(Duration timeout) {
        boolean received = true;
        while (received) {
            received = loop.applyNextEvent(timeout.toNanos());
        }
        actors.values()
                .forEach(actor -> context.model()
                        .addParallelShapes(actor.heldRequests.stream()
                                .map(ServiceEvent.Requested::shape)
                                .toList()));
    }

    /** Waits for any request that follows the last response. Returns whether an actor is then ready. */
    boolean waitForTrailingRequest(Duration timeout) {
        return loop.applyNextEvent(timeout.toNanos()) && !getReadyActors().isEmpty();
    }

    @Override
    public ExecutionResult finishExecution() {
        if (loop.isStalled()) {
            return ExecutionResult.createStalled(new Trace(trace));
        }
        finished = true;
        // A transaction that the service left open would block the restore.
        close();
        Map<Order, OrderResult> results = new LinkedHashMap<>();
        actors.values()
                .forEach(actor -> results.put(
                        actor.actor.createOrder(context.spec().stock().quantity()), requireNonNull(actor.result)));
        return new ExecutionResult(
                new Trace(trace),
                context.service().runChecks(sampler, results),
                context.service()
                        .readChanges(StatementShapes.listSqlWrites(
                                actors.values().stream().flatMap(actor -> actor.sentShapes.stream()))),
                actors.values().stream()
                        .anyMatch(actor -> actor.wrote
                                && Set.of(Status.PLACED, Status.UNKNOWN)
                                        .contains(requireNonNull(actor.result).getStatus())),
                /* stalled= */ false);
    }

    @Override
    public void close() {
        context.gate().closeBusyChannels(/* includesHeld= */ !finished);
        context.gate().stopHolding();
    }
}
