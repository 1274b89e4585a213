package io.lockbench.adapters.http;

import static io.lockbench.adapters.http.ScriptedServer.BY_STATUS;
import static io.lockbench.adapters.http.ScriptedServer.DROP_CONNECTION;
import static io.lockbench.adapters.http.ScriptedServer.HANG;
import static io.lockbench.adapters.http.ScriptedServer.respondWith;
import static io.lockbench.adapters.http.ScriptedServer.respondWithGzip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.order.StockSettings;
import io.lockbench.domain.workload.service.OrderLookupResults;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServiceAuditClientTest {
    private static final int MAX_ATTEMPT_COUNT = 6;
    private static final HttpHandler STOCK_OF_7 = respondWith(200, "{\"remaining\": 7}");

    private final EventLoop loop = new EventLoop();

    @AfterEach
    void closeLoop() {
        loop.close();
    }

    private ServiceAuditClient createClient(ScriptedServer server, Duration requestTimeout) {
        return new ServiceAuditClient(
                loop,
                ServiceSessions.createAnonymous(server.createRequests(BY_STATUS)),
                new RetryPolicy(requestTimeout, MAX_ATTEMPT_COUNT, Duration.ofMillis(1), Duration.ofSeconds(30)));
    }

    private ServiceAuditClient createClient(ScriptedServer server) {
        return createClient(server, Duration.ofSeconds(20));
    }

    private void resetService(ScriptedServer server) {
        new ServiceSetupClient(loop, server.createRequests(BY_STATUS))
                .prepareSessions(new StormSettings(1L, 1, null, null, null, null, Duration.ofSeconds(1)), 0, _ -> {});
    }

    private static Map<Integer, Long> readStock(ServiceAuditClient client, int productCount) {
        Map<Integer, Long> levels = new HashMap<>();
        client.readStock(productCount, levels);
        return levels;
    }

    @Test
    void retriesReadAfterTransientFailures() throws IOException {
        try (ScriptedServer server = new ScriptedServer(
                respondWith(503, ""), respondWith(429, ""), respondWith(408, ""), DROP_CONNECTION, STOCK_OF_7)) {
            assertThat(readStock(createClient(server), 1)).isEqualTo(Map.of(1, 7L));
            assertThat(server.requestHeaders).hasSize(5);
        }
    }

    @Test
    void retriesReadAfterTimeout() throws IOException {
        try (ScriptedServer server = new ScriptedServer(HANG, STOCK_OF_7)) {
            assertThat(readStock(createClient(server, Duration.ofMillis(500)), 1))
                    .isEqualTo(Map.of(1, 7L));
        }
    }

    @ParameterizedTest
    @CsvSource({"500, " + MAX_ATTEMPT_COUNT, "401, 1", "302, 1"})
    void boundsAttemptsAndRedactsTheFailure(int status, int expectedAttemptCount) throws IOException {
        try (ScriptedServer server = new ScriptedServer(respondWith(status, ScriptedServer.TOKEN))) {
            assertThatThrownBy(() -> readStock(createClient(server), 1))
                    .isInstanceOf(EnvironmentException.class)
                    .hasMessageEndingWith("HTTP " + status + ": ***");
            assertThat(server.requestHeaders).hasSize(expectedAttemptCount);
        }
    }

    @Test
    void neverResendsReset() throws IOException {
        for (HttpHandler failure : List.of(respondWith(503, ""), DROP_CONNECTION)) {
            try (ScriptedServer server = new ScriptedServer(failure, respondWith(200, ""))) {
                assertThatThrownBy(() -> resetService(server)).isInstanceOf(EnvironmentException.class);
                assertThat(server.requestHeaders).hasSize(1);
            }
        }
    }

    @Test
    void givesEachNonOrderRequestUniqueIdempotencyKey() throws IOException {
        try (ScriptedServer server = new ScriptedServer(STOCK_OF_7)) {
            OrderHistory history = new OrderHistory(new StockSettings(1, 1, 1, StockSettings.Keys.UNIFORM, 1));
            history.recordOrder(1, 1, OrderResult.of(Reason.PLACED, null));
            ServiceAuditClient client = createClient(server);
            resetService(server);
            resetService(server);
            resetService(server);
            readStock(client, 2);
            client.lookUpOrders(history, 1, 100, 0, new OrderLookupResults());
            assertThat(server.requestHeaders)
                    .extracting(headers -> headers.getFirst("Idempotency-Key"))
                    .hasSize(6)
                    .doesNotHaveDuplicates()
                    .doesNotContain("0", "101");
            assertThat(server.requestHeaders.getLast().getFirst("X-Customer")).isEqualTo("101");
        }
    }

    @ParameterizedTest
    @CsvSource({"99.00, 99", "'\"99.000\"', 99", "10000000.0, 10000000", "1e3, 1000", "-2, -2"})
    void readsIntegralStockInAnyNotation(String json, long expectedStock) throws IOException {
        try (ScriptedServer server = new ScriptedServer(respondWithGzip(200, "\uFEFF{\"remaining\": " + json + "}"))) {
            assertThat(readStock(createClient(server), 1)).isEqualTo(Map.of(1, expectedStock));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"99.5", "\"99.5\"", "99.0000000000000000001", "1e999999999", "true", "[1]"})
    void rejectsStockThatIsNotAnInteger(String json) throws IOException {
        try (ScriptedServer server = new ScriptedServer(respondWith(200, "{\"remaining\": " + json + "}"))) {
            assertThatThrownBy(() -> readStock(createClient(server), 1)).isInstanceOf(EnvironmentException.class);
        }
    }

    @Test
    void reportsMalformedJsonAndNotAMissingField() throws IOException {
        try (ScriptedServer server = new ScriptedServer(respondWith(200, "{\"remaining\": 7}<!-- 3ms -->"))) {
            assertThatThrownBy(() -> readStock(createClient(server), 1)).hasMessageContaining("valid JSON");
        }
    }

    @Test
    void rejectsOversizedStockResponse() throws IOException {
        try (ScriptedServer server = new ScriptedServer(respondWith(200, "{\"remaining\": 7}" + " ".repeat(9 << 20)))) {
            assertThatThrownBy(() -> readStock(createClient(server), 1)).isInstanceOf(EnvironmentException.class);
        }
    }

    @Test
    void doesNotTruncateLargeAdminResponse() throws IOException {
        try (ScriptedServer server =
                new ScriptedServer(respondWith(200, " ".repeat(9 << 20) + "{\"environment\": {\"a\": \"b\"}}"))) {
            RemoteAdmin admin = new RemoteAdmin(loop, Instance.createOnLoopback(server.getPort(), "token"));
            assertThat(admin.fetchInfo(List.of(DatabaseEngine.MYSQL)).environment())
                    .isEqualTo(Map.of("a", "b"));
        }
    }

    @Test
    void interruptCancelsReadsAndStopsRetries() throws IOException {
        Thread caller = Thread.currentThread();
        try (ScriptedServer server = new ScriptedServer(_ -> caller.interrupt(), HANG)) {
            try {
                assertThatThrownBy(() -> readStock(createClient(server), 1_000))
                        .isInstanceOf(CancellationException.class);
            } finally {
                assertThat(Thread.interrupted()).isTrue();
            }
            // Any retry of the aborted requests would be due within this time.
            loop.callOnLoop(
                    "wait", () -> loop.startTimer(Duration.ofMillis(200)).compose(_ -> Future.succeededFuture(true)));
            assertThat(server.requestHeaders).hasSizeBetween(1, 4);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            null | false
            false | false
            0 | false
            0.0 | false
            "0" | false
            "" | false
            [] | false
            {} | false
            true | true
            1 | true
            "paid" | true
            [0] | true
            {"id": 0} | true
            """)
    void lookupFindsOrderUnlessFieldIsFalseZeroOrEmpty(String json, boolean expectedFound) throws IOException {
        try (ScriptedServer server = new ScriptedServer(respondWith(200, "{\"order\": " + json + "}"))) {
            OrderHistory history = new OrderHistory(new StockSettings(1, 1, 1, StockSettings.Keys.UNIFORM, 1));
            history.recordOrder(1, 1, OrderResult.of(Reason.NO_ANSWER, null));
            OrderLookupResults results = new OrderLookupResults();

            new ServiceAuditClient(
                            loop,
                            ServiceSessions.createAnonymous(server.createRequests("127.0.0.1", BY_STATUS, "/order")))
                    .lookUpOrders(history, 1, 0, 0, results);

            assertThat(results.hasFoundAny()).isEqualTo(expectedFound);
        }
    }
}
