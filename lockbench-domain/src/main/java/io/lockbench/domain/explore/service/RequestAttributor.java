package io.lockbench.domain.explore.service;

import static java.util.Comparator.comparing;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides which actor a request belongs to. A wrong answer changes which schedules run, and never what they did. */
final class RequestAttributor {
    private final TrafficModel model;
    private final Collection<ServiceActor> actors;

    /** The actor whose transaction is open on each connection. */
    private final Map<ServerRequest.Channel, ServiceActor> owners = new HashMap<>();

    /** The actor that last used each database connection, which may hold a session lock for it. */
    private final Map<Long, ServiceActor> usersBySessionId = new HashMap<>();

    private @Nullable ServiceActor lastStepped;

    RequestAttributor(TrafficModel model, Collection<ServiceActor> actors) {
        this.model = model;
        this.actors = actors;
    }

    void recordStep(ServiceActor actor) {
        lastStepped = actor;
    }

    /** Adds {@code requested} to the held requests of its actor, or releases it as background traffic. */
    void assignRequest(ServiceEvent.Requested requested) {
        ServiceActor actor = findActor(requested).orElse(null);
        if (actor == null) {
            model.addBackground(requested.shape());
            requested.request().releaseRequest();
            return;
        }
        if (model.isActorShape(requested.shape())) {
            releaseStrayRequest(actor, requested);
        }
        addRequest(actor, requested);
    }

    private Optional<ServiceActor> findActor(ServiceEvent.Requested requested) {
        String shape = requested.shape();
        List<ServiceActor> active = actors.stream()
                .filter(ServiceActor::isActive)
                .sorted(comparing(actor -> !actor.equals(lastStepped)))
                .toList();
        List<ServiceActor> unobserved = active.stream()
                .filter(actor -> actor.isUnobserved() && actor.releasedRequest == null)
                .toList();
        Predicate<ServiceActor> isExpected =
                actor -> model.canFollow(actor.getOperationName(), actor.getLastShape(), shape);
        return Optional.ofNullable(owners.get(requested.request().getChannel()))
                .or(() -> active.stream()
                        .filter(actor -> actor.expectsParallelRequest && model.countParallelRequests(shape) > 1)
                        .findFirst())
                .or(() -> unobserved.stream().filter(isExpected).findFirst())
                .or(() -> unobserved.stream()
                        .filter(actor -> actor.getLastShape().equals(shape))
                        .findFirst())
                // A pipeline, or parallel queries.
                .or(() -> active.stream()
                        .filter(isExpected)
                        .filter(actor -> actor.equals(lastStepped))
                        .findFirst())
                .or(() -> unobserved.stream().findFirst())
                .or(() -> Optional.ofNullable(lastStepped)
                        .filter(_ -> model.isActorShape(shape) || !model.isCalibrated()));
    }

    /** An unknown request that came just before the actor's expected one was a rare background job's. */
    private void releaseStrayRequest(ServiceActor actor, ServiceEvent.Requested expected) {
        ServiceEvent.Requested stray = actor.heldRequests.peekLast();
        if (stray != null
                && model.isCalibrated()
                && !model.isActorShape(stray.shape())
                && !stray.request().getChannel().equals(expected.request().getChannel())
                && !owners.containsKey(stray.request().getChannel())) {
            actor.heldRequests.removeLast();
            actor.sentShapes.removeLast();
            model.addBackground(stray.shape());
            stray.request().releaseRequest();
        }
    }

    private void addRequest(ServiceActor actor, ServiceEvent.Requested requested) {
        actor.heldRequests.add(requested);
        actor.sentShapes.add(requested.shape());
        actor.expectsParallelRequest = actor.heldRequests.size() < model.countParallelRequests(requested.shape());
        actor.trailingCount = Math.max(0, actor.trailingCount - 1);
        actor.shownWaiting &= actor.releasedRequest != null;
        if (requested.request().getChannel().server() == ServerRequest.Server.DATABASE) {
            usersBySessionId.put(requested.request().getChannel().serverSessionId(), actor);
        }
    }

    void recordResponse(ServiceActor actor, ServiceEvent.Answered answered) {
        if (answered.response().inTransaction()) {
            owners.put(answered.request().getChannel(), actor);
        } else {
            owners.remove(answered.request().getChannel());
        }
    }

    /** An actor that has its HTTP response was not waiting for its held requests, so they are those of a waiter that woke. */
    void reassignRequests(ServiceActor ended) {
        actors.stream()
                .filter(ServiceActor::isUnobserved)
                .filter(other -> !other.equals(ended))
                .findFirst()
                .ifPresent(waiter -> {
                    while (!ended.heldRequests.isEmpty()
                            && !owners.containsKey(
                                    ended.heldRequests.getFirst().request().getChannel())) {
                        ended.sentShapes.removeLast();
                        addRequest(waiter, ended.heldRequests.removeFirst());
                    }
                });
    }

    Map<Long, ServiceActor> getUsersBySessionId() {
        return usersBySessionId;
    }
}
