package io.lockbench.adapters.http;

import static io.lockbench.adapters.http.ScriptedServer.BY_STATUS;
import static io.lockbench.adapters.http.ScriptedServer.respondWith;
import static io.lockbench.adapters.http.ScriptedServer.respondWithGzip;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpHandler;
import io.lockbench.domain.load.LoadSpec;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.service.Outcomes;
import io.lockbench.domain.workload.service.ResponseMatcher;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ServiceTargetTest {
    private static final Outcomes BY_FIELD = new Outcomes(
            ResponseMatcher.listOf("ok", "200"), ResponseMatcher.listOf("none"), List.of(), List.of(), "/result");
    private static final String SOLD_OUT = "{\"result\": \"none\"}";
    private static final String OVERSIZED_PADDING = " ".repeat(3 * ConnectionGroup.MAX_LOAD_BODY_BYTES);

    private static OrderResult sendOrder(Connector.NameResolver resolver, ServiceRequests requests) {
        try (ServiceLoops loops = new ServiceLoops(new EventLoop(resolver), new EventLoop(resolver));
                ServiceTarget target = new ServiceTarget(
                        loops, new LoadSpec.CountedLoop(1, 2), ServiceSessions.createAnonymous(requests), 0)) {
            CompletableFuture<OrderResult> outcome = new CompletableFuture<>();
            target.submitInvocation(new Order(1, 1, 1, 0), outcome::complete);
            return outcome.orTimeout(20, SECONDS).join();
        }
    }

    private static OrderResult sendOrder(Outcomes outcomes, HttpHandler handler) throws IOException {
        try (ScriptedServer server = new ScriptedServer(handler)) {
            OrderResult outcome = sendOrder(InetAddress::getAllByName, server.createRequests(outcomes));
            assertThat(server.requestHeaders).hasSize(1);
            return outcome;
        }
    }

    @Test
    void readsFieldFromGzipAndBomAndLargeBodies() throws IOException {
        for (HttpHandler handler : List.of(
                respondWithGzip(200, SOLD_OUT),
                respondWith(200, "\uFEFF" + SOLD_OUT),
                respondWith(200, " ".repeat(500_000) + SOLD_OUT))) {
            assertThat(sendOrder(BY_FIELD, handler).getStatus()).isEqualTo(Status.SOLD_OUT);
        }
    }

    @Test
    void classifiesUnreadableBodyAsUnknownIfFieldIsNeeded() throws IOException {
        for (HttpHandler handler : List.of(
                respondWith(200, OVERSIZED_PADDING + SOLD_OUT),
                respondWith(409, OVERSIZED_PADDING + "{\"result\": \"ok\"}"),
                respondWithGzip(200, OVERSIZED_PADDING + SOLD_OUT),
                respondWith(200, new byte[] {1, 2, 3}, Map.of("Content-Encoding", "gzip")),
                respondWith(200, new byte[] {1, 2, 3}, Map.of("Content-Encoding", "br")))) {
            assertThat(sendOrder(BY_FIELD, handler).getStatus()).isEqualTo(Status.UNKNOWN);
        }
    }

    @Test
    void classifiesOversizedBodyByStatusIfNoFieldIsNeeded() throws IOException {
        assertThat(sendOrder(BY_STATUS, respondWith(201, OVERSIZED_PADDING)).getStatus())
                .isEqualTo(Status.PLACED);
    }

    @Test
    void classifiesIncompleteBodyAsUnknown() throws IOException {
        OrderResult outcome = sendOrder(BY_STATUS, exchange -> {
            exchange.sendResponseHeaders(201, 100);
            exchange.getResponseBody().write('{');
            exchange.getResponseBody().flush();
            throw new IOException("drops the connection");
        });
        assertThat(outcome.getStatus()).isEqualTo(Status.UNKNOWN);
    }

    @Test
    void acceptsLargeResponseHeader() throws IOException {
        HttpHandler handler = respondWith(201, new byte[0], Map.of("Content-Security-Policy", "x".repeat(9_000)));
        assertThat(sendOrder(BY_STATUS, handler).getStatus()).isEqualTo(Status.PLACED);
    }

    @Test
    void countsRedirectAsPlacedOnlyIfListed() throws IOException {
        HttpHandler redirect = respondWith(303, new byte[0], Map.of("Location", "/login?session=abc123"));
        OrderResult unlisted = sendOrder(BY_STATUS, redirect);
        assertThat(unlisted.getStatus()).isEqualTo(Status.UNKNOWN);
        assertThat(unlisted.error().toMessage())
                .contains("/login", "service.outcomes.placed")
                .doesNotContain("abc123");
        assertThat(sendOrder(
                                new Outcomes(ResponseMatcher.listOf("303"), List.of(), List.of(), List.of(), null),
                                redirect)
                        .getStatus())
                .isEqualTo(Status.PLACED);
    }

    @Test
    void redactsSampleAfterDecompression() throws IOException {
        OrderResult outcome =
                sendOrder(BY_STATUS, respondWithGzip(400, "bad " + ScriptedServer.TOKEN.substring(0, 12)));
        assertThat(outcome.error().toMessage()).isEqualTo("HTTP 400: bad ***");
    }

    @Test
    void triesEachAddressOfHostWithUnderscoreAndSendsDefaultHeaders() throws IOException {
        try (ScriptedServer server = new ScriptedServer(respondWith(201, ""))) {
            OrderResult outcome = sendOrder(
                    _ -> new InetAddress[] {InetAddress.ofLiteral("::1"), InetAddress.ofLiteral("127.0.0.1")},
                    server.createRequests("my_service", BY_STATUS));
            assertThat(outcome.getStatus()).isEqualTo(Status.PLACED);
            assertThat(server.requestHeaders.getFirst())
                    .containsEntry("Host", List.of("my_service:" + server.getPort()))
                    .containsEntry("User-agent", List.of("LockBench"))
                    .containsEntry("Accept", List.of("*/*"));
        }
    }

    @Test
    void classifiesUnresolvedHostAsFailed() throws IOException {
        try (ScriptedServer server = new ScriptedServer(respondWith(201, ""))) {
            Connector.NameResolver resolver = host -> {
                throw new UnknownHostException(host);
            };
            assertThat(sendOrder(resolver, server.createRequests(BY_STATUS)).getStatus())
                    .isEqualTo(Status.FAILED);
        }
    }

    @Test
    void distinguishesUnlistedResponseFromDroppedConnection() throws IOException {
        OrderResult serverError = sendOrder(BY_STATUS, respondWith(500, ""));
        assertThat(serverError.reason()).isEqualTo(Reason.UNLISTED_RESPONSE);
        assertThat(serverError.getStatus()).isEqualTo(Status.UNKNOWN);
        assertThat(sendOrder(BY_FIELD, respondWith(200, OVERSIZED_PADDING)).reason())
                .isEqualTo(Reason.UNLISTED_RESPONSE);
        assertThat(sendOrder(BY_STATUS, ScriptedServer.DROP_CONNECTION).reason())
                .isEqualTo(Reason.NO_ANSWER);
    }

    @Test
    @DisabledOnOs(value = OS.MAC, disabledReason = "127.0.0.1 is the only IPv4 loopback address")
    void singleWriterSendsEqualShareToEachAddressThatAcceptsConnections() throws IOException {
        InetAddress[] addresses = Stream.of("127.0.0.3", "127.0.0.1", "127.0.0.2")
                .map(InetAddress::ofLiteral)
                .toArray(InetAddress[]::new);
        try (ScriptedServer first = new ScriptedServer(respondWith(201, ""));
                ScriptedServer second =
                        new ScriptedServer(new InetSocketAddress(addresses[2], first.getPort()), respondWith(201, ""));
                ServiceLoops loops = new ServiceLoops(new EventLoop(_ -> addresses), new EventLoop(_ -> addresses));
                ServiceTarget target = new ServiceTarget(
                        loops,
                        new LoadSpec.CountedLoop(1, 2),
                        ServiceSessions.createAnonymous(first.createRequests("shop", BY_STATUS)),
                        0)) {
            target.openConnections(1);
            first.requestHeaders.clear();
            second.requestHeaders.clear();
            for (int id = 1; id <= 6; id++) {
                CompletableFuture<OrderResult> result = new CompletableFuture<>();
                target.submitInvocation(new Order(id, 1, 1, 0), result::complete);
                assertThat(result.orTimeout(20, SECONDS).join().reason()).isEqualTo(Reason.PLACED);
            }

            assertThat(List.of(first, second))
                    .allSatisfy(server -> assertThat(server.requestHeaders)
                            .hasSize(3)
                            .allMatch(headers -> headers.getFirst("Host").equals("shop:" + first.getPort())));
        }
    }
}
