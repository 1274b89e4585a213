package io.lockbench.adapters.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.lockbench.domain.Origin;
import io.lockbench.domain.Secret;
import io.lockbench.domain.workload.service.OrderLookup;
import io.lockbench.domain.workload.service.Outcomes;
import io.lockbench.domain.workload.service.RequestTemplate;
import io.lockbench.domain.workload.service.ResetStep;
import io.lockbench.domain.workload.service.ResponseMatcher;
import io.lockbench.domain.workload.service.ServiceSettings;
import io.lockbench.domain.workload.service.StockSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** A loopback server that uses its handlers in order, one per request, and then repeats the last one. */
final class ScriptedServer implements AutoCloseable {
    static final String TOKEN = "s3cr3t+t0k3n/with=signs";
    static final Outcomes BY_STATUS =
            new Outcomes(ResponseMatcher.listOf("201"), ResponseMatcher.listOf("409"), List.of(), List.of(), null);
    static final HttpHandler DROP_CONNECTION = HttpExchange::close;
    /** Sends the status line and never ends the body. */
    static final HttpHandler HANG = exchange -> {
        exchange.sendResponseHeaders(200, 0);
        exchange.getResponseBody().flush();
    };

    final List<Headers> requestHeaders = new CopyOnWriteArrayList<>();

    /** The method, target and body of each request. */
    final List<String> requests = new CopyOnWriteArrayList<>();

    private final HttpServer server;

    ScriptedServer(HttpHandler... handlers) throws IOException {
        this(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), handlers);
    }

    ScriptedServer(InetSocketAddress address, HttpHandler... handlers) throws IOException {
        AtomicInteger requestCount = new AtomicInteger();
        server = HttpServer.create(address, 100, "/", exchange -> {
            requestHeaders.add(exchange.getRequestHeaders());
            requests.add("%s %s %s"
                    .formatted(
                            exchange.getRequestMethod(),
                            exchange.getRequestURI(),
                            new String(exchange.getRequestBody().readAllBytes(), UTF_8))
                    .strip());
            handlers[Math.min(requestCount.getAndIncrement(), handlers.length - 1)].handle(exchange);
        });
        server.start();
    }

    static HttpHandler respondWith(int status, String body) {
        return respondWith(status, body.getBytes(UTF_8), Map.of());
    }

    static HttpHandler respondWith(int status, byte[] body, Map<String, String> headers) {
        return exchange -> {
            try (exchange) {
                headers.forEach(exchange.getResponseHeaders()::set);
                exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
                exchange.getResponseBody().write(body);
            }
        };
    }

    static HttpHandler respondWithGzip(int status, String body) {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(compressed)) {
            gzip.write(body.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return respondWith(status, compressed.toByteArray(), Map.of("Content-Encoding", "gzip"));
    }

    int getPort() {
        return server.getAddress().getPort();
    }

    ServiceRequests createRequests(Outcomes outcomes) {
        return createRequests("127.0.0.1", outcomes);
    }

    ServiceRequests createRequests(String host, Outcomes outcomes) {
        return createRequests(host, outcomes, null);
    }

    ServiceRequests createRequests(String host, Outcomes outcomes, @Nullable String lookupPointer) {
        return new ServiceRequests(
                new ServiceSettings(
                        List.of("http://" + host + ":" + getPort()),
                        List.of(),
                        Map.of(),
                        null,
                        false,
                        null,
                        Map.of(
                                "Authorization",
                                new Secret("Bearer ${env:TOKEN}"),
                                "Idempotency-Key",
                                new Secret("${order}"),
                                "X-Customer",
                                new Secret("${order}")),
                        null,
                        new ResetStep(
                                null, "/reset", null, Map.of(), Map.of(), Map.of(), null, List.of(), Origin.UNKNOWN),
                        List.of(),
                        List.of(),
                        new RequestTemplate(null, "/orders", "{\"id\": ${order}}"),
                        Map.of(),
                        null,
                        outcomes,
                        new StockSource("/products/${product}", "/remaining", null, Origin.UNKNOWN),
                        new OrderLookup("/orders/${order}", lookupPointer, Origin.UNKNOWN),
                        Map.of(),
                        Map.of(),
                        Duration.ZERO,
                        Origin.UNKNOWN),
                Map.of(),
                Map.of("TOKEN", TOKEN)::get);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
