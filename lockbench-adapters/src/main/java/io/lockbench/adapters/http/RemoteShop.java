package io.lockbench.adapters.http;

import io.lockbench.adapters.ErrorMessages;
import io.lockbench.adapters.Json;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.ReadResult;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.order.StockSettings;
import io.netty.handler.codec.http.HttpResponse;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.parsetools.RecordParser;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.ObjectReader;

/** An API client for one shop on one instance. Orders, reads and admin requests use separate connections. */
final class RemoteShop {
    private static final ObjectReader ORDER_RESULT_READER = Json.MAPPER.readerFor(OrderResult.class);
    private static final ObjectReader READ_RESULT_READER = Json.MAPPER.readerFor(ReadResult.class);
    private static final Set<Integer> ORDER_RESULT_STATUSES = Set.of(201, 402, 409, 503, 504);

    private final ConnectionGroup orderConnections;
    private final ConnectionGroup readConnections;
    private final ConnectionGroup adminConnections;
    private final String path;
    private final String ordersPath;
    private final MultiMap headers;
    private final ConnectionGroup.Request probeRequest;

    private PoolCounts poolCounts = PoolCounts.IDLE;

    RemoteShop(EventLoop loop, Instance instance, ShopId id) {

        this.orderConnections = loop.getConnections(instance, "orders");
        this.readConnections = loop.getConnections(instance, "reads");
        this.adminConnections = new ConnectionGroup(loop, instance.getAddress());
        this.headers = instance.createHeaders();
        this.path = "/api/shops/" + id;
        this.ordersPath = path + "/orders";
        this.probeRequest = createRequest(HttpMethod.GET, path + "/stock/" + StockSettings.PROBED_PRODUCT);
    }

    /** Requests the shop, which makes the instance fill its database pool, and then opens the connections. */
    Future<?> openConnections(int writerCount, int readerCount) {
        return sendAdminRequest(HttpMethod.GET, path)
                .compose(_ -> Future.all(
                        orderConnections.openConnections(writerCount, 64, probeRequest),
                        readConnections.openConnections(readerCount, readerCount, probeRequest)))
                // Subscribe last, or queueing caused by these requests could be attributed to the storm.
                .compose(_ -> subscribeToPoolCounts());
    }

    /** Streams the pool counts, because a polling request would block while the server's threads are exhausted. */
    Future<?> subscribeToPoolCounts() {
        Promise<Boolean> subscribed = Promise.promise();
        RecordParser lines = RecordParser.newDelimited(
                "\n", line -> poolCounts = Json.MAPPER.readValue(line.getBytes(), PoolCounts.class));
        adminConnections.streamResponse(
                createRequest(HttpMethod.GET, path + "/pool"), new HttpConnection.ResponseListener() {
                    @Override
                    public void acceptChunk(Buffer chunk) {
                        lines.handle(chunk);
                        subscribed.tryComplete(true);
                    }

                    @Override
                    public void completeResponse(HttpResponse head) {
                        subscribed.tryComplete(true);
                    }

                    @Override
                    public void failResponse(Throwable failure) {
                        poolCounts = PoolCounts.IDLE;
                        subscribed.tryFail(failure);
                    }
                });
        return subscribed.future();
    }

    /** Passes the result to {@code callback}, or to {@code connectFailureCallback} if the connection attempt fails. */
    void sendOrder(Order order, Consumer<OrderResult> callback, Consumer<OrderResult> connectFailureCallback) {
        long deadlineMs = Math.max(1, (order.deadlineNanos() - System.nanoTime()) / 1_000_000);
        Buffer body = Buffer.buffer(Json.MAPPER.writeValueAsBytes(new OrderRequest(
                order.id(),
                order.product(),
                order.quantity(),
                deadlineMs,
                order.firstHoldNanos() == 0 ? null : Math.ceilDiv(order.firstHoldNanos(), 1_000_000),
                order.seed())));
        orderConnections.sendRequest(
                new ConnectionGroup.Request(HttpMethod.POST, ordersPath, headers, body), (response, error) -> {
                    if (error instanceof ConnectionGroup.ConnectFailedException) {
                        connectFailureCallback.accept(createFailedOrder(Reason.ERROR, response, error));
                    } else {
                        callback.accept(
                                error == null && ORDER_RESULT_STATUSES.contains(response.status())
                                        ? parseOrderResult(response)
                                        : createFailedOrder(
                                                error == null ? Reason.UNLISTED_RESPONSE : Reason.NO_ANSWER,
                                                response,
                                                error));
                    }
                });
    }

    private static OrderResult parseOrderResult(ConnectionGroup.Response response) {
        try {
            return ORDER_RESULT_READER.readValue(response.body().getBytes());
        } catch (JacksonException e) {
            return createFailedOrder(Reason.UNLISTED_RESPONSE, response, null);
        }
    }

    private static OrderResult createFailedOrder(
            Reason reason, ConnectionGroup.Response response, @Nullable Throwable error) {
        return OrderResult.of(reason, ErrorMessages.parseMessage(describeFailure(response, error)));
    }

    void sendRead(Consumer<ReadResult> callback) {
        readConnections.sendRequest(
                probeRequest,
                (response, error) -> callback.accept(
                        error == null && response.status() == 200
                                ? READ_RESULT_READER.readValue(response.body().getBytes())
                                : ReadResult.createFailed(describeFailure(response, error))));
    }

    PoolCounts getPoolCounts() {
        return poolCounts;
    }

    Future<?> collectGarbage() {
        return sendAdminRequest(HttpMethod.POST, "/collect-garbage");
    }

    Future<?> drainShop() {
        return sendAdminRequest(HttpMethod.POST, path + "/drain");
    }

    Future<?> removeShop() {
        orderConnections.closeBusyConnections();
        readConnections.closeBusyConnections();
        return sendAdminRequest(HttpMethod.DELETE, path).onComplete(_ -> adminConnections.close());
    }

    private ConnectionGroup.Request createRequest(HttpMethod method, String requestPath) {
        return new ConnectionGroup.Request(method, requestPath, headers, null);
    }

    private Future<?> sendAdminRequest(HttpMethod method, String requestPath) {
        return adminConnections
                .sendRequest(createRequest(method, requestPath))
                .compose(response -> response.status() < 300
                        ? Future.succeededFuture()
                        : Future.failedFuture(describeFailure(response, null)));
    }

    static String describeFailure(ConnectionGroup.Response response, @Nullable Throwable error) {
        if (error != null) {
            return ConnectionGroup.describeError(error);
        }
        try {
            return Json.MAPPER
                    .readTree(response.body().getBytes())
                    .path("detail")
                    .asString("HTTP " + response.status());
        } catch (JacksonException e) {
            return "HTTP " + response.status();
        }
    }
}
