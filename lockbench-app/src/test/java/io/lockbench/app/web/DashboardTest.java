package io.lockbench.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lockbench.adapters.Json;
import io.lockbench.app.LaunchedProcess;
import io.lockbench.domain.Durations;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the bundled Prometheus configuration and Grafana dashboard against a real Prometheus server. */
class DashboardTest {
    private static final Path MONITORING_DIRECTORY = LaunchedProcess.CHECKOUT.resolve("monitoring");

    @TempDir
    private Path directory;

    @Test
    void everyPanelHasDataAfterLoad() throws IOException {
        List<String> queries = Json.MAPPER
                .readTree(MONITORING_DIRECTORY.resolve("grafana/dashboards/lockbench.json"))
                .findValuesAsString("expr");
        int port = LaunchedProcess.findFreePort();
        try (TestApp app = new TestApp(directory);
                LaunchedProcess _ =
                        startPrometheus(app, port, Files.readString(MONITORING_DIRECTORY.resolve("token")));
                HttpClient client = HttpClient.newHttpClient()) {
            String shopPath = app.createShop("{'strategy': 'PESSIMISTIC', 'hold': '1ms'}");
            AtomicLong lastOrderId = new AtomicLong();
            Predicate<String> hasData = query -> {
                URI uri = URI.create("http://127.0.0.1:" + port + "/api/v1/query?query="
                        + URLEncoder.encode(query.replace("$__rate_interval", "1m"), UTF_8));
                String responseBody = client.sendAsync(
                                HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString())
                        .join()
                        .body();
                return Json.MAPPER.readTree(responseBody).at("/data/result").values().stream()
                        .anyMatch(series -> Double.isFinite(
                                Double.parseDouble(series.at("/value/1").asString())));
            };

            await().atMost(Durations.MINUTE).ignoreExceptions().untilAsserted(() -> {
                IntStream.range(0, 20)
                        .parallel()
                        .forEach(_ -> app.post(shopPath + "/orders", "{'id': " + lastOrderId.incrementAndGet() + "}"));
                app.get(shopPath + "/stock/0");
                assertThat(queries).hasSizeGreaterThan(7).allMatch(hasData);
            });

            assertThat(hasData).rejects("lockbench_no_such_metric");
            assertThat(app.get("/actuator/prometheus").body())
                    .contains(
                            "lockbench_orders_total{outcome=\"placed\",strategy=\"PESSIMISTIC\"} " + lastOrderId + ".0")
                    .as("no label contains a shop's id")
                    .doesNotContain(shopPath.substring(shopPath.lastIndexOf('/') + 1));
        }
    }

    @Test
    void scrapesAnAppThatRequiresAToken() throws IOException {
        String token = "sixteen-letters-long";
        int port = LaunchedProcess.findFreePort();
        URI query = URI.create("http://127.0.0.1:" + port + "/api/v1/query?query=up");
        try (TestApp app = new TestApp(directory, token, Durations.HOUR);
                LaunchedProcess _ = startPrometheus(app, port, token + "\n");
                HttpClient client = HttpClient.newHttpClient()) {
            assertThat(app.get("/actuator/prometheus").status()).isEqualTo(401);

            await().atMost(Durations.MINUTE).ignoreExceptions().untilAsserted(() -> {
                String body = client.send(HttpRequest.newBuilder(query).build(), HttpResponse.BodyHandlers.ofString())
                        .body();
                assertThat(Json.MAPPER
                                .readTree(body)
                                .at("/data/result/0/value/1")
                                .asString(""))
                        .isEqualTo("1");
            });
        }
    }

    private LaunchedProcess startPrometheus(TestApp app, int port, String token) throws IOException {
        Files.writeString(directory.resolve("token"), token);
        String bundledConfig = Files.readString(MONITORING_DIRECTORY.resolve("prometheus.yml"));
        Files.writeString(
                directory.resolve("prometheus.yml"),
                bundledConfig.replace("127.0.0.1:8080", URI.create(app.getUrl()).getAuthority()));
        return new LaunchedProcess(
                directory,
                Map.of(),
                List.of(LaunchedProcess.findProgram("prometheus"), "--web.listen-address=127.0.0.1:" + port));
    }
}
