package io.lockbench.adapters.proxy;

import io.lockbench.adapters.ServerUrl;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/** A TCP proxy for one server. Each method that injects a fault returns an action that removes the fault. */
public final class FaultProxy implements AutoCloseable {
    private final ProxyListener listener;
    private final Set<ProxyConnection> connections = ConcurrentHashMap.newKeySet();
    private final List<Interceptor> interceptors = new CopyOnWriteArrayList<>();
    private volatile ServerUrl upstream;

    /** Callbacks that a connection invokes while it forwards data. */
    interface Interceptor {
        /** May block to delay forwarding. */
        default void beforeForwarding() {}

        default long getDelayNanos() {
            return 0;
        }

        /**
         * Called when the server acknowledges a commit. Returns whether to close the connection instead of forwarding
         * the acknowledgement.
         */
        default boolean interceptCommit() {
            return false;
        }
    }

    public FaultProxy(ServerUrl upstream) {
        this.upstream = upstream;
        this.listener = new ProxyListener(upstream);
        listener.startAccepting(this::acceptConnection);
    }

    public ServerUrl getUrl() {
        return listener.getUrl();
    }

    private void acceptConnection(Socket client) {
        ProxyConnection connection = new ProxyConnection(client, upstream, interceptors, connections::remove);
        connections.add(connection);
        connection.startForwarding();
    }

    /** Routes new connections to {@code newUpstream}, as in an address failover. */
    public Runnable redirectTo(ServerUrl newUpstream) {
        ServerUrl previousUpstream = upstream;
        upstream = newUpstream;
        return () -> upstream = previousUpstream;
    }

    /** Adds {@code delay} to each round trip, and runs {@code onTriggered} for each delayed response. */
    public Runnable addDelay(Duration delay, Runnable onTriggered) {
        return addInterceptor(new Interceptor() {
            @Override
            public long getDelayNanos() {
                onTriggered.run();
                return delay.toNanos();
            }
        });
    }

    /** Blocks all traffic without dropping data, as TCP would retransmit after the partition ends. */
    public Runnable startPartition(Runnable onTriggered) {
        CompletableFuture<Boolean> partitionEnded = new CompletableFuture<>();
        Runnable removalAction = addInterceptor(new Interceptor() {
            @Override
            public void beforeForwarding() {
                onTriggered.run();
                partitionEnded.join();
            }
        });
        return () -> {
            removalAction.run();
            partitionEnded.complete(true);
        };
    }

    /**
     * Forwards commits to the database. If {@code shouldDisconnect} returns true, closes the connection instead of
     * forwarding the acknowledgement.
     */
    public Runnable disconnectAfterCommit(BooleanSupplier shouldDisconnect, Runnable onTriggered) {
        return addInterceptor(new Interceptor() {
            @Override
            public boolean interceptCommit() {
                if (!shouldDisconnect.getAsBoolean()) {
                    return false;
                }
                onTriggered.run();
                return true;
            }
        });
    }

    /** Closes all open connections, and returns whether there were any. */
    public boolean closeConnections() {
        List<ProxyConnection> openConnections = List.copyOf(connections);
        openConnections.forEach(ProxyConnection::close);
        return !openConnections.isEmpty();
    }

    private Runnable addInterceptor(Interceptor interceptor) {
        interceptors.add(interceptor);
        return () -> interceptors.remove(interceptor);
    }

    @Override
    public void close() {
        listener.close();
        closeConnections();
    }
}
