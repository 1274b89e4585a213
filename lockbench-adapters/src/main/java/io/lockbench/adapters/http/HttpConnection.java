package io.lockbench.adapters.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.internal.net.NetSocketInternal;
import io.vertx.core.net.ConnectOptions;
import io.vertx.core.net.NetSocket;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP/1.1 connection with at most one request in flight. It uses Netty's decoder directly, which avoids the futures,
 * queues and header copies of Vert.x's HTTP client. For use on the event loop only.
 */
final class HttpConnection extends SimpleChannelInboundHandler<HttpObject> {
    /** Receives one response. No method is called within {@link #sendRequest}. */
    interface ResponseListener {
        void acceptChunk(Buffer chunk);

        void completeResponse(HttpResponse head);

        void failResponse(Throwable failure);
    }

    private static final int MAX_HEADER_BYTES = 64 * 1024;

    private final EventLoop loop;
    private final Channel channel;
    private final String hostLine;
    private final Consumer<HttpConnection> idleListener;
    private @Nullable ResponseListener listener;
    private @Nullable HttpResponse head;
    private @Nullable Throwable failure;

    /** {@code idleListener} is called whenever a response has ended and the connection can take another request. */
    HttpConnection(EventLoop loop, NetSocket socket, ConnectOptions address, Consumer<HttpConnection> idleListener) {
        ChannelHandlerContext socketContext = ((NetSocketInternal) socket).channelHandlerContext();
        this.loop = loop;
        this.channel = socketContext.channel();
        this.hostLine = "host: " + address.getHost()
                + (address.getPort() == (address.isSsl() ? 443 : 80) ? "" : ":" + address.getPort()) + "\r\n";
        this.idleListener = idleListener;
        channel.pipeline()
                .addBefore(
                        socketContext.name(),
                        null,
                        new HttpResponseDecoder(new HttpDecoderConfig()
                                .setMaxHeaderSize(MAX_HEADER_BYTES)
                                .setValidateHeaders(false)))
                .addBefore(socketContext.name(), null, this);
    }

    boolean isOpen() {
        return channel.isActive();
    }

    /** Requires that the connection is open and idle. */
    void sendRequest(ConnectionGroup.Request request, ResponseListener responseListener) {
        listener = responseListener;

        var _ = channel.writeAndFlush(encodeRequest(request), channel.voidPromise());
    }

    /** The path is percent-encoded. Vert.x has validated the headers, which have one character per byte. */
    private ByteBuf encodeRequest(ConnectionGroup.Request request) {
        StringBuilder text = new StringBuilder(256)
                .append(request.method().name())
                .append(' ')
                .append(request.path())
                .append(" HTTP/1.1\r\n");
        if (!request.headers().contains(HttpHeaders.HOST)) {
            text.append(hostLine);
        }
        request.headers()
                .forEach((name, value) ->
                        text.append(name).append(": ").append(value).append("\r\n"));
        byte[] body = request.body() == null ? new byte[0] : request.body().getBytes();
        if (request.body() != null) {
            text.append("content-length: ").append(body.length).append("\r\n");
        }
        byte[] requestHead = text.append("\r\n").toString().getBytes(ISO_8859_1);
        return channel.alloc()
                .directBuffer(requestHead.length + body.length)
                .writeBytes(requestHead)
                .writeBytes(body);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        if (message.decoderResult().isFailure()) {
            exceptionCaught(context, message.decoderResult().cause());
        } else if (listener == null) {
            // An unrequested response, such as a 408, must not be taken for the next request's.
            close();
        } else {
            ResponseListener currentListener = listener;
            loop.dispatchInContext(() -> acceptMessage(message, currentListener));
        }
    }

    private void acceptMessage(HttpObject message, ResponseListener currentListener) {
        if (message instanceof HttpResponse response) {
            // An interim response, such as 103, precedes the final one.
            head = response.status().code() / 100 == 1 ? null : response;
        }
        if (head == null) {
            return;
        }
        if (message instanceof HttpContent chunk && chunk.content().isReadable()) {
            currentListener.acceptChunk(Buffer.buffer(ByteBufUtil.getBytes(chunk.content())));
        }
        if (message instanceof LastHttpContent) {
            HttpResponse response = head;
            head = null;
            listener = null;
            if (response.protocolVersion().isKeepAliveDefault() && HttpUtil.isKeepAlive(response)) {
                idleListener.accept(this);
            } else {
                close();
            }
            currentListener.completeResponse(response);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (ErrorForwarder.reportIfFatal(cause)) {
            listener = null;
        } else if (failure == null) {
            failure = cause;
        }
        close();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        context.fireChannelInactive();
        ResponseListener currentListener = listener;
        listener = null;
        if (currentListener != null) {
            loop.dispatchInContext(() ->
                    currentListener.failResponse(failure == null ? new IOException("Connection was closed") : failure));
        }
    }

    /** Fails the request in flight. */
    void close() {
        var _ = channel.close();
    }
}
