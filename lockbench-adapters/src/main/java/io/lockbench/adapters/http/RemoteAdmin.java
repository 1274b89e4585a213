package io.lockbench.adapters.http;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.adapters.Json;
import io.lockbench.domain.workload.Deployment;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.stock.StockSnapshot;
import io.lockbench.domain.workload.stock.StockSnapshotData;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Creates and audits shops through a {@code serve} instance, for a run without access to its database. */
public record RemoteAdmin(EventLoop loop, Instance instance) {
    /** The instance's thread mode and environment. */
    public record Info(
            @JsonProperty("threads") Deployment.Threads threads,
            @JsonProperty("environment") Map<String, String> environment) {}

    private record CreateShopResponse(String id) {}

    /** The environment includes the databases of {@code engines} only, which the instance starts if necessary. */
    public Info fetchInfo(List<DatabaseEngine> engines) {
        String query =
                engines.stream().map(engine -> "engine=" + engine.getKey()).collect(joining("&"));
        return sendRequest(HttpMethod.GET, "/api/info?" + query, null, Info.class);
    }

    public ShopId createShop(ShopDefinition definition) {
        return new ShopId(sendRequest(
                        HttpMethod.POST,
                        "/api/shops",
                        Buffer.buffer(Json.MAPPER.writeValueAsBytes(definition)),
                        CreateShopResponse.class)
                .id());
    }

    public StockSnapshot fetchSnapshot(ShopId id) {
        return sendRequest(HttpMethod.GET, "/api/shops/" + id + "/books", null, StockSnapshotData.class);
    }

    private <T> T sendRequest(HttpMethod method, String path, @Nullable Buffer body, Class<T> type) {
        ConnectionGroup connections = new ConnectionGroup(loop, instance.getAddress());
        return loop.callOnLoop(
                "call the app at " + instance,
                () -> connections
                        .sendRequest(new ConnectionGroup.Request(method, path, instance.createHeaders(), body))
                        .onComplete(_ -> connections.close())
                        .compose(response -> response.isSuccess()
                                ? Future.succeededFuture(
                                        Json.MAPPER.readValue(response.body().getBytes(), type))
                                : Future.failedFuture(RemoteShop.describeFailure(response, null))));
    }
}
