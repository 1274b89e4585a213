package io.lockbench.adapters.http;

import io.lockbench.domain.EnvironmentException;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.vertx.core.Completable;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.net.ConnectOptions;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An unbounded pool of connections to one server, with one request in flight per connection. It opens a new connection
 * when all are busy, because client-side queueing would be measured as bleed. It never resends a request. For use on
 * the event loop only.
 */
final class ConnectionGroup {
    /** Sending does not modify {@code headers}, so requests can share one instance. */
    record Request(
            HttpMethod method,
            String path,
            MultiMap headers,
            @Nullable Buffer body) {}

    /** A fully received response. If {@code truncated}, {@code body} is only a prefix. */
    record Response(int status, HttpHeaders headers, Buffer body, boolean truncated) {
        boolean isSuccess() {
            return status / 100 == 2;
        }
    }

    /** The connection attempt failed, so the request was not sent. */
    static final class ConnectFailedException extends RuntimeException {
        private final boolean permanent;

        ConnectFailedException(Throwable cause) {
            super("could not connect: " + describeError(cause), null, false, false);
            this.permanent = isCertificateFailure(cause);
        }

        private static boolean isCertificateFailure(@Nullable Throwable failure) {
            return failure != null
                    && (failure instanceof CertificateException || isCertificateFailure(failure.getCause()));
        }

        /** Returns whether the server's certificate was rejected, which a retry cannot change. */
        boolean isPermanent() {
            return permanent;
        }
    }

    /** The body limit for requests under load. */
    static final int MAX_LOAD_BODY_BYTES = 1 << 20;
    /** An instance's audit data grows with the number of orders. */
    private static final int MAX_ADMIN_BODY_BYTES = 1 << 30;

    private final EventLoop loop;
    private final Connector connector;
    private final BodyBuffer.Budget bodyBudget;
    private final ConnectOptions address;
    private final Set<HttpConnection> openedConnections = new HashSet<>();
    private final Deque<HttpConnection> idleConnections = new ArrayDeque<>();
    /**
     * The number of {@link #closeBusyConnections} calls. A connection requested before such a call must not be used.
     */
    private int abortCount;

    private boolean closed;

    /** For the administrative API of a LockBench instance. */
    ConnectionGroup(EventLoop loop, ConnectOptions address) {
        this(loop, address, MAX_ADMIN_BODY_BYTES);
    }

    ConnectionGroup(EventLoop loop, ConnectOptions address, int maxBodyBytes) {
        this.loop = loop;
        this.connector = loop.getConnector(address);
        this.bodyBudget = BodyBuffer.Budget.createForHeap(maxBodyBytes);
        this.address = address;
    }

    /** Returns the root cause's message, without the system call name that Netty prepends. */
    static String describeError(Throwable error) {
        return EnvironmentException.getRootMessage(error).replaceFirst("^\\w+\\(\\.\\.\\) failed[^:]*: ", "");
    }

    /**
     * Opens or closes connections until {@code count} are idle. Sends {@code request} once on each new connection, so
     * that the server has also initialised it before timing starts.
     */
    Future<?> openConnections(int count, int concurrency, Request request) {
        return openConnections(count, concurrency, () -> request, EventLoop.CALL_TIMEOUT);
    }

    Future<?> openConnections(int count, int concurrency, Supplier<Request> requests, Duration requestTimeout) {
        while (idleConnections.size() > count) {
            idleConnections.removeFirst().close();
        }
        return EventLoop.runForEachIndex(
                count - idleConnections.size(),
                concurrency,
                _ -> sendWithTimeout(openConnection(), requests.get(), requestTimeout));
    }

    Future<Response> sendRequest(Request request) {
        return Future.future(result -> sendRequest(request, result));
    }

    /**
     * Fails with a {@link TimeoutException} and closes the connection if the response is not complete within
     * {@code timeout}.
     */
    Future<Response> sendRequest(Request request, Duration timeout) {
        return sendWithTimeout(acquireConnection(), request, timeout);
    }

    void sendRequest(Request request, Completable<Response> result) {
        sendWhenConnected(acquireConnection(), request, new ResponseCollector(result));
    }

    /** Passes the body to {@code listener} as it arrives, without a limit. */
    void streamResponse(Request request, HttpConnection.ResponseListener listener) {
        sendWhenConnected(acquireConnection(), request, listener);
    }

    private Future<Response> sendWithTimeout(Future<HttpConnection> connection, Request request, Duration timeout) {
        return loop.withTimeout(
                        Future.<Response>future(
                                result -> sendWhenConnected(connection, request, new ResponseCollector(result))),
                        timeout)
                .onFailure(_ -> connection.onSuccess(HttpConnection::close));
    }

    private static void sendWhenConnected(
            Future<HttpConnection> futureConnection, Request request, HttpConnection.ResponseListener listener) {
        futureConnection.onComplete((connection, failure) -> {
            if (failure == null) {
                connection.sendRequest(request, listener);
            } else if (!ErrorForwarder.reportIfFatal(failure)) {
                listener.failResponse(new ConnectFailedException(failure));
            }
        });
    }

    private final class ResponseCollector implements HttpConnection.ResponseListener {
        private final BodyBuffer body = new BodyBuffer(bodyBudget);
        private final Completable<Response> result;

        ResponseCollector(Completable<Response> result) {
            this.result = result;
        }

        @Override
        public void acceptChunk(Buffer chunk) {
            body.appendChunk(chunk);
        }

        @Override
        public void completeResponse(HttpResponse head) {
            body.releaseReservation();
            result.succeed(new Response(head.status().code(), head.headers(), body.getContent(), body.isTruncated()));
        }

        @Override
        public void failResponse(Throwable failure) {
            body.releaseReservation();
            result.fail(failure);
        }
    }

    private Future<HttpConnection> acquireConnection() {
        HttpConnection connection = idleConnections.pollLast();
        return connection != null && connection.isOpen() ? Future.succeededFuture(connection) : openConnection();
    }

    private void releaseConnection(HttpConnection connection) {
        if (!closed && connection.isOpen()) {
            idleConnections.addLast(connection);
        }
    }

    private Future<HttpConnection> openConnection() {
        if (closed) {
            return Future.failedFuture("the trial has ended");
        }
        int initialAbortCount = abortCount;
        return connector.openConnection(address).compose(socket -> {
            if (initialAbortCount != abortCount) {
                return socket.close().compose(_ -> Future.failedFuture("the trial has ended"));
            }
            HttpConnection connection = new HttpConnection(loop, socket, address, this::releaseConnection);
            openedConnections.add(connection);
            socket.closeHandler(_ -> {
                openedConnections.remove(connection);
                idleConnections.remove(connection);
            });
            return connection.isOpen()
                    ? Future.succeededFuture(connection)
                    : Future.failedFuture("the server closed the connection");
        });
    }

    /** Aborts the in-flight requests by closing their connections. */
    void closeBusyConnections() {
        abortCount++;
        Set<HttpConnection> busyConnections = new HashSet<>(openedConnections);
        idleConnections.forEach(busyConnections::remove);
        busyConnections.forEach(HttpConnection::close);
    }

    boolean isClosed() {
        return closed;
    }

    /** Closes every connection. Any later request fails without being sent. */
    void close() {
        closed = true;
        idleConnections.clear();
        closeBusyConnections();
    }
}
