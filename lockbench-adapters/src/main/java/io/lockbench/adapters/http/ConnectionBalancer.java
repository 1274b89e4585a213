package io.lockbench.adapters.http;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The connections to each address of each URL of a service. A caller selects a server per operation, not per
 * connection, so that a single writer also reaches every server. For use on the event loop only.
 */
final class ConnectionBalancer {
    /** The connections to one address. */
    record Server(ConnectionGroup connections, String pathPrefix) {}

    private final List<Server> servers;
    private final boolean failsOver;

    ConnectionBalancer(EventLoop loop, List<ServiceEndpoint> endpoints, boolean failsOver) {
        this.failsOver = failsOver;
        this.servers = endpoints.stream()
                .map(endpoint -> new Server(
                        new ConnectionGroup(loop, endpoint.address(), ConnectionGroup.MAX_LOAD_BODY_BYTES),
                        endpoint.pathPrefix()))
                .toList();
    }

    /** Opens an equal share of {@code count} connections to each server, rounded up. The factory takes a path prefix. */
    Future<?> openConnections(
            int count,
            int concurrency,
            Function<String, ConnectionGroup.Request> requestFactory,
            Duration requestTimeout) {
        int countPerServer = Math.ceilDiv(count, servers.size());
        return EventLoop.runForEachIndex(servers.size(), 1, index -> {
            Server server = servers.get(index);
            return server.connections()
                    .openConnections(
                            countPerServer,
                            concurrency,
                            () -> requestFactory.apply(server.pathPrefix()),
                            requestTimeout);
        });
    }

    /** Consecutive sequence numbers select the servers in turn. */
    Server selectServer(long sequenceNumber) {
        return servers.get((int) (sequenceNumber % servers.size()));
    }

    /** Returns whether a request that ended with {@code error}, after {@code failoverCount} failovers, goes to the next server. */
    boolean shouldFailOver(@Nullable Throwable error, int failoverCount) {
        return failsOver
                && error instanceof ConnectionGroup.ConnectFailedException
                && failoverCount + 1 < servers.size();
    }

    void close() {
        servers.forEach(server -> server.connections().close());
    }
}
