package io.lockbench.adapters.process;

import io.lockbench.domain.workload.service.Readiness;
import java.io.IOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;

/** Tests whether an instance on a loopback port is ready. */
record ReadinessProbe(int port, Readiness readiness) {
    private static final int CONNECT_TIMEOUT_MILLIS = 1_000;
    private static final Duration MAX_RESPONSE_TIMEOUT = Duration.ofSeconds(10);

    /** Returns why the instance is not ready, or empty if it is. */
    Optional<String> findProblem() {
        try {
            if (readiness.path() == null) {
                openAndCloseConnection();
                return Optional.empty();
            }
            int status = requestStatus(readiness.path());
            return status / 100 == 2
                    ? Optional.empty()
                    : Optional.of("GET %s returned HTTP %s".formatted(readiness.path(), status));
        } catch (ConnectException e) {
            return Optional.of("nothing listens on %s:%s, the value of ${port}".formatted(Server.LOOPBACK, port));
        } catch (IOException e) {
            return Optional.of("port %s did not respond: %s".formatted(port, e.getMessage()));
        }
    }

    /** A timeout is no refusal: an overloaded service may have a full accept queue. */
    boolean isRefusingConnections() {
        try {
            openAndCloseConnection();
            return false;
        } catch (IOException e) {
            return e instanceof ConnectException;
        }
    }

    private void openAndCloseConnection() throws IOException {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(InetAddress.ofLiteral(Server.LOOPBACK), port), CONNECT_TIMEOUT_MILLIS);
        }
    }

    private int requestStatus(String path) throws IOException {
        HttpURLConnection connection = (HttpURLConnection)
                URI.create(ServiceInstance.formatUrl(port) + path).toURL().openConnection(Proxy.NO_PROXY);
        connection.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
        connection.setReadTimeout((int) Math.min(readiness.timeout().toMillis(), MAX_RESPONSE_TIMEOUT.toMillis()));
        connection.setInstanceFollowRedirects(false);
        connection.setRequestProperty("Accept", "*/*");
        connection.setRequestProperty("Connection", "close");
        try {
            return connection.getResponseCode();
        } finally {
            connection.disconnect();
        }
    }
}
