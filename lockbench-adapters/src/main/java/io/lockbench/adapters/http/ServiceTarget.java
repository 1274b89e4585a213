package io.lockbench.adapters.http;

import static java.util.Objects.requireNonNull;

import io.lockbench.domain.load.Clock;
import io.lockbench.domain.load.LoadSpec;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.ReadResult;
import io.lockbench.domain.workload.mix.ParameterSampler;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.order.OrderTarget;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A user's service under one trial's load. Orders and reads have their own connections.
 *
 * <p>In a closed loop they also have their own threads. The order loop is then always busy with a batch of up to one
 * response per writer, and a read would wait for one batch to be sent and for another to be received. Other storms keep
 * one thread, because the lag of an order is measured on the clock's thread and must include the wait to be sent.
 */
public final class ServiceTarget implements OrderTarget, AutoCloseable {
    private static final int PROBE_CONNECTION_COUNT = 8;
    /** A small server may have an accept backlog of only five connections. */
    private static final int CONNECT_CONCURRENCY = 4;

    private static final Duration OPEN_REQUEST_TIMEOUT = Duration.ofSeconds(30);

    private final EventLoop orderLoop;
    private final EventLoop probeLoop;
    private final ServiceSessions sessions;
    private final ServiceRequests requests;
    private final ServiceResults results;
    private final ConnectionBalancer orderConnections;
    private final ConnectionBalancer readConnections;
    private final OperationRunner runner;
    private final long idOffset;
    private long readCount;

    /** Blocks while it finds the hosts' addresses. The id sent to the service is the order's id plus {@code idOffset}. */
    public ServiceTarget(ServiceLoops loops, LoadSpec load, ServiceSessions sessions, long idOffset) {
        this.orderLoop = loops.main();
        this.probeLoop = load instanceof LoadSpec.ClosedLoop ? loops.probe() : loops.main();
        this.sessions = sessions;
        this.idOffset = idOffset;
        this.requests = sessions.requests;
        this.results = new ServiceResults(sessions);

        List<ServiceEndpoint> servers = requests.endpoints.stream()
                .flatMap(endpoint -> findServers(loops.main(), endpoint))
                .toList();
        // A user's URL that is down must show as failures.
        boolean failsOver = requests.settings.isStarted();
        this.orderConnections = new ConnectionBalancer(orderLoop, servers, failsOver);
        this.readConnections = new ConnectionBalancer(probeLoop, servers, failsOver);
        this.runner = new OperationRunner(orderLoop, sessions, results, orderConnections, idOffset);
    }

    private static Stream<ServiceEndpoint> findServers(EventLoop loop, ServiceEndpoint endpoint) {
        return loop
                .callOnLoop(
                        "connect to the service",
                        () -> loop.getConnector(endpoint.address()).findServers(endpoint.address()))
                .stream()
                .map(address -> new ServiceEndpoint(address, endpoint.pathPrefix()));
    }

    /**
     * Opens each connection with a read-only request, because a connection without a request would block a
     * single-threaded server.
     */
    public void openConnections(int expectedInFlight) {
        Stream.concat(
                        Stream.of(requests.read, requests.stock).filter(Objects::nonNull),
                        requests.stateByName.values().stream())
                .findFirst()
                .ifPresent(request -> {
                    openConnections(orderLoop, orderConnections, expectedInFlight, request);
                    openConnections(probeLoop, readConnections, PROBE_CONNECTION_COUNT, request);
                });
    }

    private void openConnections(EventLoop loop, ConnectionBalancer connections, int count, RequestRenderer request) {
        loop.callOnLoop(
                "connect to the service",
                () -> connections
                        .openConnections(
                                count,
                                CONNECT_CONCURRENCY,
                                pathPrefix -> request.renderRequest(sessions.createReadSession(1), pathPrefix),
                                OPEN_REQUEST_TIMEOUT)
                        .recover(requests.secrets.getRedactor()::redactFailure));
    }

    @Override
    public void submitInvocation(Order order, Consumer<OrderResult> callback) {
        if (orderLoop.isCurrentThread()) {
            runner.startOrder(order, callback);
        } else {
            orderLoop.executeOnLoop(() -> runner.startOrder(order, callback));
        }
    }

    /** Sends {@code order} with the values of {@code sampler}, to the instance with {@code instanceIndex}. */
    public void submitActor(Order order, ParameterSampler sampler, int instanceIndex, Consumer<OrderResult> callback) {
        orderLoop.executeOnLoop(() -> runner.startOrder(
                order, sessions.createOrderSession(order, idOffset, sampler), instanceIndex, callback));
    }

    @Override
    public void submitRead(Consumer<ReadResult> callback) {
        sendRead(readCount++, 0, callback);
    }

    private void sendRead(long readIndex, int failoverCount, Consumer<ReadResult> callback) {
        Session session = sessions.createReadSession(0);
        ConnectionBalancer.Server server = readConnections.selectServer(readIndex + failoverCount);
        server.connections()
                .sendRequest(
                        requireNonNull(requests.read).renderRequest(session, server.pathPrefix()),
                        (response, error) -> {
                            if (error == null) {
                                callback.accept(results.createReadResult(session, response));
                            } else if (readConnections.shouldFailOver(error, failoverCount)) {
                                sendRead(readIndex, failoverCount + 1, callback);
                            } else {
                                callback.accept(ReadResult.createFailed(results.describeError(error)));
                            }
                        });
    }

    @Override
    public CompletableFuture<?> getFailure() {
        return runner.getFailure();
    }

    /** Returns whether the service may still be processing an order, because its request has no response yet. */
    public boolean hasPendingOrders() {
        return runner.hasPendingRequests();
    }

    @Override
    public @Nullable PoolCounts getPoolCounts() {
        return null;
    }

    @Override
    public Clock getClock() {
        return probeLoop;
    }

    @Override
    public void close() {
        orderLoop.executeOnLoop(runner::close);
        probeLoop.executeOnLoop(readConnections::close);
    }
}
