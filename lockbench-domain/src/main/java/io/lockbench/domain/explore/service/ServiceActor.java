package io.lockbench.domain.explore.service;

import io.lockbench.domain.explore.Actor;
import io.lockbench.domain.explore.TraceEvent;
import io.lockbench.domain.workload.order.OrderResult;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of one actor in one schedule of a service. */
final class ServiceActor {
    final Actor actor;
    final int instanceIndex;

    /** The requests that it has sent and that are held, oldest first. */
    final Deque<ServiceEvent.Requested> heldRequests = new ArrayDeque<>();

    /** The shapes of its steps since another actor last used that server. */
    final List<String> recentShapes = new ArrayList<>();

    /** The shape of each request that it has sent, and {@link TrafficModel#RESPONSE}. */
    final List<String> sentShapes = new ArrayList<>();

    /** The events of the current step. */
    final List<TraceEvent> events = new ArrayList<>();

    boolean started;
    ServiceEvent.@Nullable Requested releasedRequest;

    @Nullable
    OrderResult result;

    /** The number of statements that it is still expected to send after its HTTP response. */
    int trailingCount;

    /** Whether another request is expected before any of the held ones is answered. */
    boolean expectsParallelRequest;

    boolean wrote;

    /** Whether the trace already shows that it waits. */
    boolean shownWaiting;

    ServiceActor(Actor actor, int instanceIndex) {
        this.actor = actor;
        this.instanceIndex = instanceIndex;
    }

    char getName() {
        return actor.name();
    }

    String getOperationName() {
        return actor.operationName();
    }

    String getLastShape() {
        return sentShapes.isEmpty() ? TrafficModel.START : sentShapes.getLast();
    }

    boolean isActive() {
        return started && (result == null || trailingCount > 0 || releasedRequest != null || !heldRequests.isEmpty());
    }

    boolean isInDatabase() {
        return releasedRequest != null
                && releasedRequest.request().getChannel().server() == ServerRequest.Server.DATABASE;
    }

    /** Returns whether it is running, or waiting where no database shows it. */
    boolean isUnobserved() {
        return isActive() && (releasedRequest != null ? !isInDatabase() : heldRequests.isEmpty());
    }

    boolean isPaused() {
        return releasedRequest == null && !heldRequests.isEmpty();
    }

    /** Returns a value that is equal for actors that would behave alike from here. */
    List<?> describePosition() {
        return List.of(
                actor.operationIndex(),
                actor.product(),
                actor.selections(),
                instanceIndex,
                getLastShape(),
                started,
                isActive(),
                isPaused(),
                releasedRequest != null);
    }
}
