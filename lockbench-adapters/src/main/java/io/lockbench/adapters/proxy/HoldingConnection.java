package io.lockbench.adapters.proxy;

import static java.util.Objects.requireNonNull;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.explore.Obstacle;
import io.lockbench.domain.explore.service.ServerRequest;
import io.lockbench.domain.explore.service.TrafficListener;
import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connection through a {@link HoldingProxy}. Any error on either side closes both, as it would without a proxy. */
final class HoldingConnection implements ProtocolDecoder.Listener {
    private static final int CONNECT_TIMEOUT_MILLIS = 5_000;

    /** The start of a larger request is forwarded before its end has arrived, which bounds the memory. */
    private static final int MAX_UNFRAMED_BYTES = 4 << 20;

    private final Socket client;
    private final Socket server = new Socket();
    private final ServerUrl upstream;
    private final TrafficListener listener;
    private final Consumer<HoldingConnection> onClose;
    private final ProtocolDecoder decoder;

    /** The requests that have no response yet. */
    private final Set<HeldRequest> openRequests = ConcurrentHashMap.newKeySet();

    /** The requests in the current read. The listener receives them outside the decoder's lock, since a release may block. */
    private final List<HeldRequest> newRequests = new ArrayList<>();

    private @Nullable RequestQueue queue;
    private ServerRequest.@Nullable Channel channel;
    private volatile boolean unframed;

    private interface IoTask {
        void run() throws IOException;
    }

    HoldingConnection(
            Socket client, ServerUrl upstream, TrafficListener listener, Consumer<HoldingConnection> onClose) {
        this.client = client;
        this.upstream = upstream;
        this.listener = listener;
        this.onClose = onClose;
        this.decoder = ProtocolDecoder.createDecoder(upstream, this);
    }

    void startForwarding() {
        startThread(() -> {
            server.connect(new InetSocketAddress(upstream.host(), upstream.port()), CONNECT_TIMEOUT_MILLIS);
            server.setTcpNoDelay(true);
            client.setTcpNoDelay(true);
            queue = new RequestQueue(server.getOutputStream());
            startThread(() -> {
                forwardResponses();
                close();
            });
            forwardRequests();
        });
    }

    /** A platform thread's socket read needs no poller, which halves the proxy's latency. */
    private void startThread(IoTask task) {
        Thread.ofPlatform().daemon().name("proxy").start(() -> runOrClose(task));
    }

    private void runOrClose(IoTask task) {
        try {
            task.run();
        } catch (IOException _) {
            close();
        }
    }

    private RequestQueue getQueue() {
        return requireNonNull(queue);
    }

    private void forwardRequests() throws IOException {
        byte[] buffer = new byte[16_384];
        for (int length = client.getInputStream().read(buffer);
                length > 0;
                length = client.getInputStream().read(buffer)) {
            getQueue().appendBytes(buffer, length);
            int readLength = length;
            decodeBytes(() -> decoder.appendRequestBytes(buffer, readLength));
            if (unframed || getQueue().countUnframedBytes() > MAX_UNFRAMED_BYTES) {
                getQueue().passBytes(Long.MAX_VALUE);
            }
            newRequests.forEach(listener::onRequest);
            newRequests.clear();
            getQueue().forwardBytes();
        }
        decodeBytes(decoder::handleClientClose);
        // What the client sent before it closed still reaches the server, which then closes the connection.
        getQueue().passBytes(Long.MAX_VALUE);
        openRequests.forEach(HeldRequest::releaseRequest);
        getQueue().forwardBytes();
        server.shutdownOutput();
    }

    private void forwardResponses() throws IOException {
        byte[] buffer = new byte[16_384];
        for (int length = server.getInputStream().read(buffer);
                length > 0;
                length = server.getInputStream().read(buffer)) {
            int readLength = length;
            decodeBytes(() -> decoder.appendResponseBytes(buffer, readLength));
            if (unframed) {
                getQueue().passBytes(Long.MAX_VALUE);
                Thread.startVirtualThread(() -> runOrClose(getQueue()::forwardBytes));
            }
            client.getOutputStream().write(buffer, 0, length);
        }
    }

    /** A message that contradicts its protocol ends the framing, and not the connection. */
    private void decodeBytes(Runnable decoding) {
        synchronized (decoder) {
            try {
                if (!unframed) {
                    decoding.run();
                }
            } catch (RuntimeException _) {
                onUnframedTraffic(Obstacle.Kind.UNKNOWN_PROTOCOL);
            }
        }
    }

    @Override
    public Consumer<ServerRequest.Response> onRequest(long endOffset, String text) {
        if (channel == null) {
            channel = new ServerRequest.Channel(
                    decoder instanceof RedisDecoder ? ServerRequest.Server.REDIS : ServerRequest.Server.DATABASE,
                    decoder.getSessionId(),
                    this::close);
        }
        HeldRequest request = new HeldRequest(channel, text, getQueue().holdBytes(endOffset));
        openRequests.add(request);
        newRequests.add(request);
        return request::completeRequest;
    }

    @Override
    public void onOtherBytes(long endOffset) {
        getQueue().passBytes(endOffset);
    }

    @Override
    public void onUnframedTraffic(Obstacle.Kind kind) {
        unframed = true;
        listener.onUnframedTraffic(kind);
    }

    void close() {
        try (client;
                server) {
            onClose.accept(this);
        } catch (IOException _) {
            // Both sockets are closed even if close() throws.
        }
        ServerRequest.Response response = new ServerRequest.Response(
                null,
                Map.of(),
                new ServerRequest.ServerError(0, "", "the connection was closed"),
                /* inTransaction= */ false);
        openRequests.forEach(request -> request.completeRequest(response));
    }

    private final class HeldRequest implements ServerRequest {
        private final Channel requestChannel;
        private final String text;
        private final long key;

        HeldRequest(Channel requestChannel, String text, long key) {
            this.requestChannel = requestChannel;
            this.text = text;
            this.key = key;
        }

        @Override
        public Channel getChannel() {
            return requestChannel;
        }

        @Override
        public String getText() {
            return text;
        }

        @Override
        public void releaseRequest() {
            getQueue().releaseBytes(key);
            runOrClose(getQueue()::forwardBytes);
        }

        void completeRequest(Response response) {
            if (openRequests.remove(this)) {
                listener.onResponse(this, response);
            }
        }
    }
}
