package io.lockbench.adapters.proxy;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.explore.service.TrafficListener;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A TCP proxy for one server, which holds each statement or command until its listener releases it. */
public final class HoldingProxy implements AutoCloseable {
    private final ProxyListener listener;
    private final Set<HoldingConnection> connections = ConcurrentHashMap.newKeySet();

    public HoldingProxy(ServerUrl upstream, TrafficListener trafficListener) {
        this.listener = new ProxyListener(upstream);
        listener.startAccepting(client -> {
            HoldingConnection connection =
                    new HoldingConnection(client, upstream, trafficListener, connections::remove);
            connections.add(connection);
            connection.startForwarding();
        });
    }

    public ServerUrl getUrl() {
        return listener.getUrl();
    }

    @Override
    public void close() {
        listener.close();
        connections.forEach(HoldingConnection::close);
    }
}
