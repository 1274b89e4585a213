package io.lockbench.adapters.http;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.net.ConnectOptions;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.SocketAddress;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Opens connections to one host name, trying each of its addresses in turn. For use on the event loop only. */
final class Connector {
    /** A blocking name lookup, such as {@link InetAddress#getAllByName}. */
    interface NameResolver {
        InetAddress[] resolveAll(String host) throws UnknownHostException;
    }

    private static final Duration RESOLUTION_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration REACHABILITY_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration ADDRESS_TTL = Duration.ofSeconds(30);

    private final EventLoop loop;
    private final NameResolver resolver;
    private final String host;
    private @Nullable Future<List<InetAddress>> resolution;
    private long resolvedAtNanos;
    private @Nullable InetAddress lastReachableAddress;

    Connector(EventLoop loop, NameResolver resolver, String host) {
        this.loop = loop;
        this.resolver = resolver;
        this.host = host;
    }

    /**
     * Returns a copy of {@code options} for each address that accepts a connection, with that address as its server.
     * Returns only {@code options} if the host has one address or none is reachable; a request then reports any failure.
     */
    Future<List<ConnectOptions>> findServers(ConnectOptions options) {
        return resolveAddresses()
                .map(addresses -> addresses.stream()
                        .distinct()
                        .map(address -> withServer(options, address))
                        .toList())
                .compose(servers ->
                        servers.size() == 1 ? Future.succeededFuture(List.of(options)) : filterReachable(servers))
                .transform((servers, failure) -> failure instanceof Error
                        ? Future.failedFuture(failure)
                        : Future.succeededFuture(failure != null || servers.isEmpty() ? List.of(options) : servers));
    }

    private Future<List<ConnectOptions>> filterReachable(List<ConnectOptions> servers) {
        List<Future<NetSocket>> attempts = servers.stream()
                .map(server -> loop.withTimeout(
                        loop.getClient().connect(server).onSuccess(NetSocket::close), REACHABILITY_TIMEOUT))
                .toList();
        return Future.join(attempts)
                .transform(_ -> Future.succeededFuture(IntStream.range(0, servers.size())
                        .filter(index -> attempts.get(index).succeeded()
                                || !isUnreachable(attempts.get(index).cause()))
                        .mapToObj(servers::get)
                        .toList()));
    }

    /** Tries the server of {@code options} first or, if it has none, the address that last accepted a connection. */
    Future<NetSocket> openConnection(ConnectOptions options) {
        return resolveAddresses()
                .compose(addresses -> connectToFirstReachable(
                        options,
                        addresses.stream()
                                .sorted(Comparator.comparing(address -> !isPreferred(options, address)))
                                .toList()));
    }

    private boolean isPreferred(ConnectOptions options, InetAddress address) {
        SocketAddress server = options.getRemoteAddress();
        return server != null
                ? address.getHostAddress().equals(server.hostAddress())
                : address.equals(lastReachableAddress);
    }

    /** The copy keeps the host name, for the Host header and for certificate verification. */
    private static ConnectOptions withServer(ConnectOptions options, InetAddress address) {
        return new ConnectOptions(options)
                .setRemoteAddress(SocketAddress.inetSocketAddress(new InetSocketAddress(address, options.getPort())));
    }

    private Future<NetSocket> connectToFirstReachable(ConnectOptions options, List<InetAddress> addresses) {
        InetAddress address = addresses.getFirst();
        return loop.getClient()
                .connect(withServer(options, address))
                .andThen((_, failure) -> {
                    if (failure == null) {
                        lastReachableAddress = address;
                    }
                })
                .recover(failure -> addresses.size() > 1 && isUnreachable(failure)
                        ? connectToFirstReachable(options, addresses.subList(1, addresses.size()))
                        : Future.failedFuture(failure));
    }

    /** A TLS failure shows that the address is reachable, and trying the next address would hide it. */
    private static boolean isUnreachable(Throwable failure) {
        return !(failure instanceof SSLException) && failure instanceof Exception;
    }

    private Future<List<InetAddress>> resolveAddresses() {
        if (resolution == null || resolution.failed() || loop.getNanos() - resolvedAtNanos > ADDRESS_TTL.toNanos()) {
            resolvedAtNanos = loop.getNanos();
            resolution = loop.withTimeout(startResolution(), RESOLUTION_TIMEOUT);
        }
        return resolution;
    }

    private Future<List<InetAddress>> startResolution() {
        Promise<List<InetAddress>> result = Promise.promise();
        Thread.ofPlatform().name("name-resolver").daemon().start(() -> {
            try {
                List<InetAddress> addresses = List.of(resolver.resolveAll(host));
                loop.executeOnLoop(() -> result.complete(addresses));
            } catch (UnknownHostException e) {
                loop.executeOnLoop(() -> result.fail(e));
            }
        });
        return result.future();
    }
}
