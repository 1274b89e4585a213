package io.lockbench.domain.explore.service;

import io.lockbench.domain.explore.Obstacle;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which of a service's requests are held. Between schedules, none is. One gate serves all variants of a process. */
public final class TrafficGate implements TrafficListener {
    private final StatementShapes shapes;

    /** The connections whose open transaction has had a step. */
    private final Set<ServerRequest.Channel> transactionChannels = ConcurrentHashMap.newKeySet();

    private final Set<ServerRequest> heldRequests = ConcurrentHashMap.newKeySet();
    private volatile Obstacle.@Nullable Kind unframedTraffic;
    private @Nullable Subscription subscription;

    /** {@code isPassed} may count the shapes that it is asked about. */
    private record Subscription(Predicate<String> isPassed, Consumer<ServiceEvent> listener) {}

    public TrafficGate(DatabaseEngine engine) {
        this.shapes = new StatementShapes(engine);
    }

    /** Holds each step whose shape does not satisfy {@code isPassed}, until {@link #stopHolding}. */
    synchronized void startHolding(Predicate<String> isPassed, Consumer<ServiceEvent> listener) {
        subscription = new Subscription(isPassed, listener);
    }

    /** Releases every held request. */
    void stopHolding() {
        synchronized (this) {
            subscription = null;
        }
        heldRequests.forEach(ServerRequest::releaseRequest);
        heldRequests.clear();
        transactionChannels.clear();
    }

    @Override
    public void onRequest(ServerRequest request) {
        if (!tryHoldRequest(request)) {
            request.releaseRequest();
        }
    }

    private synchronized boolean tryHoldRequest(ServerRequest request) {
        if (subscription == null) {
            return false;
        }
        String shape = shapes.getShape(request);
        boolean inTransaction = transactionChannels.contains(request.getChannel());
        boolean isStep = request.getChannel().server() == ServerRequest.Server.REDIS
                || StatementShapes.isStep(shape, inTransaction);
        if (!isStep || (!inTransaction && subscription.isPassed().test(shape))) {
            return false;
        }
        heldRequests.add(request);
        subscription.listener().accept(new ServiceEvent.Requested(request, shape, System.nanoTime()));
        return true;
    }

    @Override
    public synchronized void onResponse(ServerRequest request, ServerRequest.Response response) {
        boolean wasHeld = heldRequests.remove(request);
        if (!response.inTransaction()) {
            transactionChannels.remove(request.getChannel());
        } else if (wasHeld) {
            transactionChannels.add(request.getChannel());
        }
        if (wasHeld && subscription != null) {
            subscription.listener().accept(new ServiceEvent.Answered(request, response, System.nanoTime()));
        }
    }

    /** Disconnects each connection with an open transaction, or with an unanswered step if {@code includesHeld}. */
    void closeBusyChannels(boolean includesHeld) {
        Stream.concat(
                        transactionChannels.stream(),
                        heldRequests.stream().filter(_ -> includesHeld).map(ServerRequest::getChannel))
                .distinct()
                .toList()
                .forEach(channel -> channel.closer().run());
    }

    @Override
    public void onUnframedTraffic(Obstacle.Kind kind) {
        unframedTraffic = kind;
    }

    public Optional<Obstacle> findUnframedTraffic() {
        return Optional.ofNullable(unframedTraffic).map(Obstacle::of);
    }
}
