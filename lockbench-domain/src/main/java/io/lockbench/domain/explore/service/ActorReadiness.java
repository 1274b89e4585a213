package io.lockbench.domain.explore.service;

import io.lockbench.domain.explore.ServiceObservations;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides which actors of a schedule may take a step: not one that spins, or that is behind another on its connection. */
final class ActorReadiness {
    private final TrafficModel model;
    private final Collection<ServiceActor> actors;

    ActorReadiness(TrafficModel model, Collection<ServiceActor> actors) {
        this.model = model;
        this.actors = actors;
    }

    boolean isReady(ServiceActor actor) {
        return !actor.started
                || (actor.isPaused()
                        && !isSpinning(actor)
                        && listActorsAhead(actor).stream().allMatch(this::isRepeating));
    }

    private boolean isSpinning(ServiceActor actor) {
        return actor.isPaused()
                && model.isSpinning(
                        actor.getOperationName(),
                        actor.recentShapes,
                        actor.heldRequests.getFirst().shape());
    }

    /** Returns whether its held request is a retry, which may be let through to clear a shared connection. */
    boolean isRepeating(ServiceActor actor) {
        int count = actor.sentShapes.size();
        return actor.isPaused()
                && count > 1
                && model.isSpinning(
                        actor.getOperationName(), actor.sentShapes.subList(0, count - 1), actor.getLastShape());
    }

    /** Responses must keep the order of a connection's requests, so an earlier one of another actor must go first. */
    List<ServiceActor> listActorsAhead(ServiceActor actor) {
        ServiceEvent.Requested next = actor.heldRequests.getFirst();
        return actors.stream()
                .filter(other -> !other.equals(actor)
                        && Stream.concat(Stream.ofNullable(other.releasedRequest), other.heldRequests.stream())
                                .anyMatch(held -> held.request()
                                                .getChannel()
                                                .equals(next.request().getChannel())
                                        && held.nanos() - next.nanos() < 0))
                .toList();
    }

    void resetSpinners(Predicate<ServiceActor> isAffected, ServerRequest.Server server) {
        actors.stream()
                .filter(isAffected)
                .filter(other -> !isSpinning(other)
                        || other.heldRequests.getFirst().request().getChannel().server() == server)
                .forEach(other -> other.recentShapes.clear());
    }

    void recordGuesses() {
        for (ServiceActor actor : actors) {
            if (actor.isPaused() && !isReady(actor)) {
                model.addGuess(
                        isSpinning(actor)
                                ? ServiceObservations.Guess.Kind.SPINNING
                                : ServiceObservations.Guess.Kind.SHARED_CONNECTION,
                        actor.getOperationName(),
                        actor.heldRequests.getFirst().shape());
            }
        }
    }
}
