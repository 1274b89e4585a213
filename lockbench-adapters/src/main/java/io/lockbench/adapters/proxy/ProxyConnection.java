package io.lockbench.adapters.proxy;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.proxy.CommitDetector.Detection;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connection through the proxy. Any error on either side closes both, as it would without a proxy. */
final class ProxyConnection {
    private static final int CONNECT_TIMEOUT_MILLIS = 5_000;

    private final ServerUrl upstream;
    private final Socket client;
    private final Socket server = new Socket();
    private final List<FaultProxy.Interceptor> interceptors;
    private final Consumer<ProxyConnection> onClose;
    /** Responses are queued so that their delays do not accumulate. An empty response marks the end of the stream. */
    private final BlockingQueue<DelayedResponse> responses = new LinkedBlockingQueue<>();

    /** Null on a connection to Redis. */
    private final @Nullable CommitDetector commitDetector;

    @SuppressWarnings("ArrayRecordComponent") // The record is never compared or hashed.
    private record DelayedResponse(long dueNanos, byte[] bytes) {}

    private interface IoTask {
        void run() throws IOException, InterruptedException;
    }

    ProxyConnection(
            Socket client,
            ServerUrl upstream,
            List<FaultProxy.Interceptor> interceptors,
            Consumer<ProxyConnection> onClose) {
        this.upstream = upstream;
        this.commitDetector =
                upstream.scheme().startsWith("redis") ? null : CommitDetector.createDetector(upstream.getEngine());
        this.client = client;
        this.interceptors = interceptors;
        this.onClose = onClose;
    }

    void startForwarding() {
        startThread(() -> {
            server.connect(new InetSocketAddress(upstream.host(), upstream.port()), CONNECT_TIMEOUT_MILLIS);
            server.setTcpNoDelay(true);
            client.setTcpNoDelay(true);
            startThread(this::receiveResponses);
            startThread(this::deliverResponses);
            forwardRequests();
        });
    }

    private void startThread(IoTask task) {
        Thread.ofVirtual().start(() -> {
            try {
                task.run();
            } catch (IOException | InterruptedException e) {
                close();
            }
        });
    }

    private void forwardRequests() throws IOException {
        byte[] buffer = new byte[16_384];
        for (int length = client.getInputStream().read(buffer);
                length > 0;
                length = client.getInputStream().read(buffer)) {
            if (commitDetector != null) {
                commitDetector.observeRequest(buffer, length);
            }
            interceptors.forEach(FaultProxy.Interceptor::beforeForwarding);
            server.getOutputStream().write(buffer, 0, length);
        }
        close();
    }

    private void receiveResponses() throws IOException {
        byte[] buffer = new byte[16_384];
        List<byte[]> withheldReads = new ArrayList<>();
        for (int length = server.getInputStream().read(buffer);
                length > 0;
                length = server.getInputStream().read(buffer)) {
            withheldReads.add(Arrays.copyOf(buffer, length));
            Detection detection =
                    commitDetector == null ? Detection.NO_COMMIT : commitDetector.observeResponse(buffer, length);
            if (detection == Detection.COMMIT
                    && interceptors.stream().anyMatch(FaultProxy.Interceptor::interceptCommit)) {
                withheldReads.clear();
                break;
            }
            if (detection != Detection.UNDECIDED) {
                withheldReads.forEach(this::queueResponse);
                withheldReads.clear();
            }
        }
        withheldReads.forEach(this::queueResponse);
        responses.add(new DelayedResponse(0, new byte[0]));
    }

    private void queueResponse(byte[] bytes) {
        long delayNanos = interceptors.stream()
                .mapToLong(FaultProxy.Interceptor::getDelayNanos)
                .sum();
        responses.add(new DelayedResponse(System.nanoTime() + delayNanos, bytes));
    }

    private void deliverResponses() throws IOException, InterruptedException {
        for (DelayedResponse response = responses.take(); response.bytes().length > 0; response = responses.take()) {
            NANOSECONDS.sleep(response.dueNanos() - System.nanoTime());
            interceptors.forEach(FaultProxy.Interceptor::beforeForwarding);
            client.getOutputStream().write(response.bytes());
        }
        close();
    }

    void close() {
        try (client;
                server) {
            responses.add(new DelayedResponse(0, new byte[0]));
            onClose.accept(this);
        } catch (IOException e) {
            // Both sockets are closed even if close() throws.
        }
    }
}
