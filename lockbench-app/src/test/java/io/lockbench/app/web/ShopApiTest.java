package io.lockbench.app.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lockbench.app.TestServers;
import io.lockbench.domain.Durations;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ShopApiTest {
    private static final String JSON_REQUEST_HEADERS =
            " HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n";

    /** An invalid request, with its path relative to the shop, and the expected status code and problem detail. */
    private record InvalidRequest(String method, String path, String body, int status, String detail) {}

    private static final List<InvalidRequest> INVALID_REQUESTS = List.of(
            new InvalidRequest("POST", "/orders", "{}", 400, "id is required"),
            new InvalidRequest("POST", "/orders", "", 400, "one JSON object"),
            new InvalidRequest("POST", "/orders", "null", 400, "one JSON object"),
            new InvalidRequest("POST", "/orders", "{\"id\": 1", 400, "one JSON object"),
            new InvalidRequest("POST", "/orders", "{\"id\": 1.5}", 400, "id must be an integer"),
            new InvalidRequest("POST", "/orders", "{\"id\": 99999999999999999999}", 400, "id must be an integer"),
            new InvalidRequest("POST", "/orders", "{\"id\": 1, \"qty\": 2}", 400, "unknown field 'qty'"),
            new InvalidRequest("POST", "/orders", "{\"id\": 1, \"quantity\": -5}", 400, "quantity must be from 1"),
            new InvalidRequest("POST", "/orders", "{\"id\": 1, \"product\": 0}", 400, "product must be from 1"),
            new InvalidRequest(
                    "POST", "/orders", "{\"id\": 1, \"deadlineMs\": 9223372036854775807}", 400, "deadlineMs"),
            new InvalidRequest("PUT", "/orders", "{}", 405, "PUT"),
            new InvalidRequest("GET", "/stock/many", "", 400, "product"),
            new InvalidRequest("GET", "/stock/2", "", 404, "product 2 does not exist"),
            new InvalidRequest("GET", "0/stock/1", "", 404, "no such shop"),
            new InvalidRequest("GET", "/nothing", "", 404, "No endpoint"));

    @TempDir
    private static Path resultsDirectory;

    private static TestApp app;

    @BeforeAll
    static void startApp() {
        app = new TestApp(resultsDirectory);
    }

    @AfterAll
    static void stopApp() {
        app.close();
    }

    @AfterEach
    void removeShops() {
        app.get("/api/shops").parseJson().forEach(id -> app.sendRequest("DELETE", "/api/shops/" + id.asString(), ""));
    }

    @Test
    void shopSellsStockPassesAuditAndLeavesNoDataAfterDelete() {
        List<String> contentsBefore = TestServers.listContents();
        String shopPath = app.createShop("{\n\t'strategy': 'redis-distributed',\n\t'stock': {'initial': 3}\n}");

        assertThat(app.post(shopPath + "/orders", "{'id': 7, 'quantity': 2}").status())
                .isEqualTo(201);
        TestApp.Response soldOutResponse = app.post(shopPath + "/orders", "{'id': 8, 'quantity': 2}");
        TestApp.Response duplicateResponse = app.post(shopPath + "/orders", "{'id': 7}");

        assertThat(soldOutResponse.status()).isEqualTo(409);
        assertThat(soldOutResponse.parseJson().path("status").asString()).isEqualTo("sold-out");
        assertThat(duplicateResponse.parseJson().path("reason").asString()).isEqualTo("duplicate-id");
        assertThat(app.get(shopPath + "/stock/1").parseJson().path("quantity").asInt())
                .isEqualTo(1);
        assertThat(app.get(shopPath + "/audit").body()).contains("\"audit\":\"pass\"", "\"storedOrders\":1");
        assertThat(app.sendRequest("DELETE", shopPath, "").status()).isEqualTo(204);
        assertThat(app.get(shopPath).status()).isEqualTo(404);
        assertThat(TestServers.listContents()).isEqualTo(contentsBefore);
    }

    @Test
    void declinedOrderReturns402AndIsCountedInMetrics() {
        String shopPath = app.createShop(
                "{'strategy': 'RESERVE_THEN_CONFIRM', 'hold': {'p50': '1ms', 'p99': '5ms'}, 'stock': {'declined': '100%'}}");

        TestApp.Response response = app.post(shopPath + "/orders", "{'id': 1, 'seed': 5}");

        assertThat(response.status()).isEqualTo(402);
        assertThat(response.parseJson().path("status").asString()).isEqualTo("rejected");
        assertThat(app.get(shopPath).parseJson().at("/definition/hold/p99").asString())
                .isEqualTo("5ms");
        assertThat(app.get("/actuator/prometheus").body())
                .contains("lockbench_orders_total{outcome=\"rejected\",strategy=\"RESERVE_THEN_CONFIRM\"} 1.0");
    }

    @Test
    void auditAndBooksAccountForReservedUnits() {
        String shopPath = app.createShop("{'strategy': 'RESERVE_THEN_CONFIRM'}");
        String tablePrefix = "lockbench_" + shopPath.substring(shopPath.lastIndexOf('/') + 1);
        TestServers.SQL.execute("UPDATE " + tablePrefix + "_products SET quantity = quantity - 3 WHERE id = 1");
        assertThat(app.get(shopPath + "/audit").body()).contains("\"audit\":\"fail\"");

        TestServers.SQL.update("INSERT INTO " + tablePrefix + "_reservations VALUES (9, 7, 1, 3, ?)", Long.MAX_VALUE);

        assertThat(app.get(shopPath + "/audit").body()).contains("\"audit\":\"pass\"");
        assertThat(app.get(shopPath + "/books").body())
                .contains("\"reservations\":[{\"id\":9,\"product\":1,\"quantity\":3}]");
    }

    @Test
    void auditDetectsExternalStockUpdate() {
        String shopPath = app.createShop("{'strategy': 'PESSIMISTIC'}");
        TestServers.SQL.execute("UPDATE lockbench_" + shopPath.substring(shopPath.lastIndexOf('/') + 1)
                + "_products SET quantity = 5 WHERE id = 1");

        assertThat(app.get(shopPath + "/audit").body()).contains("\"audit\":\"fail\"", "no-vanished-stock");
    }

    @Test
    void invalidInputReturnsProblemDetailsWithCause() {
        String shopPath = app.createShop("{'strategy': 'PESSIMISTIC'}");
        for (InvalidRequest invalidRequest : INVALID_REQUESTS) {
            TestApp.Response response =
                    app.sendRequest(invalidRequest.method(), shopPath + invalidRequest.path(), invalidRequest.body());

            assertThat(response.status()).as("%s", invalidRequest).isEqualTo(invalidRequest.status());
            assertThat(response.getHeader("Content-Type")).isEqualTo("application/problem+json");
            assertThat(response.parseJson().path("detail").asString()).contains(invalidRequest.detail());
        }
        assertThat(app.post("/api/shops", "{'strategy': 'PESIMISTIC'}").body()).contains("Did you mean 'PESSIMISTIC'?");
        assertThat(app.post("/api/shops", "{'strategy': 'NO_LOCK', 'via': 'direct'}")
                        .body())
                .contains("unknown key 'via'");
        assertThat(app.post("/api/shops", " ".repeat(300_000)).body()).contains("larger than 256 KiB");
    }

    @Test
    void rejectsForeignOriginAndHostHeaders() throws IOException {
        assertThat(app.get("/api/shops", "Origin", "http://site.example").status())
                .isEqualTo(403);
        assertThat(app.get("/api/shops", "Origin", app.getUrl()).status()).isEqualTo(200);
        assertThat(app.sendRawRequest("GET /api/shops HTTP/1.1\r\nHost: 127.0.0.1.site.example\r\n\r\n"))
                .isEqualTo(403);
        assertThat(app.sendRawRequest("GET /api/shops HTTP/1.1\r\nHost: localhost:1\r\n\r\n"))
                .isEqualTo(200);
    }

    @Test
    void rejectsShopBeyondMaxShopCount() {
        IntStream.range(0, OpenShops.MAX_SHOP_COUNT)
                .forEach(_ -> app.createShop("{'strategy': 'NO_LOCK', 'pool.size': 1}"));

        assertThat(app.post("/api/shops", "{'strategy': 'NO_LOCK'}").status()).isEqualTo(429);
    }

    @Test
    void requiresTokenExceptForHealthAndExpiresIdleShops() {
        try (TestApp appWithToken = new TestApp(resultsDirectory, "sixteen-letters-long", Duration.ofSeconds(1))) {
            List<String> contentsBefore = TestServers.listContents();
            String body = "{\"strategy\": \"NO_LOCK\"}";

            assertThat(appWithToken.get("/actuator/health").body()).contains("UP");
            assertThat(appWithToken.get("/actuator/prometheus").status()).isEqualTo(401);
            assertThat(appWithToken
                            .sendRequest("POST", "/api/shops", body, "Authorization", "Bearer wrong")
                            .status())
                    .isEqualTo(401);
            assertThat(appWithToken
                            .sendRequest("POST", "/api/shops", body, "Authorization", "Bearer sixteen-letters-long")
                            .status())
                    .isEqualTo(201);
            await().until(() -> TestServers.listContents().equals(contentsBefore));
        }
    }

    @Test
    void openApiListsEndpointsAndSerializedEnumValues() {
        JsonNode api = app.get("/api/openapi.json").parseJson();

        assertThat(api.path("paths").propertyNames())
                .contains("/api/shops", "/api/shops/{shop}/orders", "/api/runs/{run}/cancel");
        assertThat(api.at("/components/schemas/Outcome/properties/reason/enum").toString())
                .contains("\"pool-timeout\"");
    }

    @Test
    void mixedValidAndMalformedRequestsCauseNo500AndPassAudit() {
        runSoakTest(50, Duration.ofSeconds(3));
    }

    @Test
    @Tag("full")
    void mixedRequestsOn500ConnectionsForOneMinutePassAudit() {
        runSoakTest(500, Durations.MINUTE);
    }

    private void runSoakTest(int connectionCount, Duration duration) {
        String shopPath = app.createShop("{'strategy': 'PESSIMISTIC', 'hold': '0s'}");
        List<String> malformedRequests = List.of(
                "\u0001\u0002 nonsense\r\n\r\n",
                "GET /api/%zz HTTP/1.1\r\nHost: localhost\r\n\r\n",
                "GET " + shopPath + "/audit?a=%zz HTTP/1.1\r\nHost: localhost\r\nAccept: ;;/\r\n\r\n",
                "GET /error HTTP/1.1\r\nHost: localhost\r\n\r\n",
                "GET /api/runs/%00/report.md HTTP/1.1\r\nHost: localhost\r\n\r\n",
                "POST " + shopPath
                        + "/orders HTTP/1.1\r\nHost: localhost\r\nContent-Type: */*\r\nContent-Length: 2\r\n\r\n{}",
                "POST " + shopPath + "/orders" + JSON_REQUEST_HEADERS + "Content-Length: 50\r\n\r\n{",
                "POST /api/shops" + JSON_REQUEST_HEADERS + "Transfer-Encoding: chunked\r\n\r\nzz\r\n",
                "POST /api/runs" + JSON_REQUEST_HEADERS + "Content-Length: 2000\r\n\r\n" + "[".repeat(2000));
        AtomicLong lastOrderId = new AtomicLong();
        Map<String, Long> countsByStatus = new ConcurrentHashMap<>();
        long endNanos = System.nanoTime() + duration.toNanos();
        try (ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor()) {
            IntStream.range(0, connectionCount)
                    .mapToObj(clientIndex -> clients.submit(() -> {
                        for (int iteration = clientIndex; System.nanoTime() < endNanos; iteration++) {
                            InvalidRequest invalidRequest = INVALID_REQUESTS.get(iteration % INVALID_REQUESTS.size());
                            String rawRequest = malformedRequests.get(iteration % malformedRequests.size());
                            countsByStatus.merge(
                                    "order "
                                            + app.post(
                                                            shopPath + "/orders",
                                                            "{'id': " + lastOrderId.incrementAndGet() + "}")
                                                    .status(),
                                    1L,
                                    Long::sum);
                            assertThat(app.sendRequest(
                                                    invalidRequest.method(),
                                                    shopPath + invalidRequest.path(),
                                                    invalidRequest.body())
                                            .status())
                                    .isEqualTo(invalidRequest.status());
                            assertThat(app.sendRawRequest(rawRequest))
                                    .as(rawRequest)
                                    .isBetween(400, 499);
                        }
                        return true;
                    }))
                    .toList()
                    .forEach(client -> assertThat(client).succeedsWithin(duration.plusMinutes(3)));
        }

        assertThat(countsByStatus.keySet()).isSubsetOf("order 201", "order 503");
        assertThat(app.get(shopPath + "/audit").body())
                .contains("\"audit\":\"pass\"", "\"storedOrders\":" + countsByStatus.get("order 201") + ",");
        System.out.println("Soak: " + countsByStatus + ", and twice as many invalid requests");
    }
}
