package io.lockbench.adapters.proxy;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.EnvironmentException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Accepts the connections of a proxy, on loopback. */
final class ProxyListener implements AutoCloseable {
    private static final long ACCEPT_RETRY_NANOS = 10_000_000;

    private final ServerSocket socket;
    private final ServerUrl url;

    ProxyListener(ServerUrl upstream) {
        try {
            this.socket = new ServerSocket(0, 1_000, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new EnvironmentException("cannot start the proxy", e);
        }
        this.url = upstream.withAddress(socket.getInetAddress().getHostAddress(), socket.getLocalPort());
    }

    /** Returns the upstream URL with the proxy's address. */
    ServerUrl getUrl() {
        return url;
    }

    void startAccepting(Consumer<Socket> handler) {
        Thread.ofVirtual().name("proxy").start(() -> {
            while (!socket.isClosed()) {
                try {
                    handler.accept(socket.accept());
                } catch (IOException _) {
                    // The proxy was closed, or no file descriptor is available at the moment.
                    LockSupport.parkNanos(ACCEPT_RETRY_NANOS);
                }
            }
        });
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
