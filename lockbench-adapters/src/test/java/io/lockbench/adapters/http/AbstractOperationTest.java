package io.lockbench.adapters.http;

import static io.lockbench.adapters.http.ScriptedServer.respondWith;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.sun.net.httpserver.HttpHandler;
import io.lockbench.adapters.Scenarios;
import io.lockbench.domain.Waits;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderResult;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** Sends single orders of a scenario to a server with scripted responses. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class AbstractOperationTest {
    private static final Duration LONG_DEADLINE = Duration.ofSeconds(20);
    static final String TWO_STEPS = """
            service.outcomes: {placed: [201], rejected: [409]}
            operations.buy.steps:
              - {method: %s, path: /holds, capture: {hold_id: /id}}
              - {path: '/holds/${hold_id}'}
            """;

    private ServiceLoops loops;
    ScriptedServer server;
    private ServiceTarget target;
    private long lastId;

    @BeforeAll
    void openLoops() {
        loops = new ServiceLoops();
    }

    @AfterEach
    void closeServer() {
        if (target != null) {
            target.close();
            target = null;
        }
        server.close();
    }

    @AfterAll
    void closeLoops() {
        loops.close();
    }

    void startTrial(String yaml, HttpHandler... handlers) throws IOException {
        server = new ScriptedServer(handlers);
        lastId = 0;
        Settings settings = Scenarios.parseScenario(((yaml.contains("service.url") ? "" : "service.url: URL\n") + yaml)
                        .replace("URL", "http://127.0.0.1:" + server.getPort()))
                .variants()
                .getFirst()
                .settings();
        ServiceSpec spec = (ServiceSpec) settings.workload();
        ServiceSessions sessions = new ServiceSetupClient(
                        loops.main(),
                        new ServiceRequests(spec.service(), spec.parameters(), Map.of("COUNT", "007")::get))
                .prepareSessions(settings.storm(), 0, _ -> {});
        target = new ServiceTarget(loops, settings.storm().toLoadSpec(), sessions, 0);
    }

    OrderResult sendOrder(Duration timeToDeadline) {
        CompletableFuture<OrderResult> result = new CompletableFuture<>();
        target.submitInvocation(
                new Order(++lastId, 1, 1, System.nanoTime() + timeToDeadline.toNanos()), result::complete);
        return (OrderResult) Waits.waitFor(CompletableFuture.anyOf(result.orTimeout(20, SECONDS), target.getFailure()));
    }

    OrderResult sendOrder() {
        return sendOrder(LONG_DEADLINE);
    }

    static HttpHandler respondWithHeader(int status, String name, String value) {
        return respondWith(status, "{}".getBytes(UTF_8), Map.of(name, value));
    }

    List<String> listHeaders(String name) {
        return server.requestHeaders.stream()
                .map(headers -> String.valueOf(headers.getFirst(name)))
                .toList();
    }
}
