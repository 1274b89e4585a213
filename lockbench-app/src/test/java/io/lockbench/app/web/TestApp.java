package io.lockbench.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.Json;
import io.lockbench.adapters.process.Servers;
import io.lockbench.app.TestServers;
import io.lockbench.domain.Durations;
import io.lockbench.domain.workload.Deployment;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The complete HTTP app on the shared test servers, with an HTTP client. */
public final class TestApp implements AutoCloseable {
    private final ServeApp.RunningApp app;
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** An HTTP response. */
    public record Response(int status, String body, java.net.http.HttpHeaders headers) {
        public JsonNode parseJson() {
            return Json.MAPPER.readTree(body);
        }

        String getHeader(String name) {
            return headers.firstValue(name).orElse("");
        }
    }

    public TestApp(Path resultsDirectory) {
        this(resultsDirectory, null, Durations.HOUR);
    }

    public TestApp(Path resultsDirectory, @Nullable String token, Duration shopIdleTimeout) {
        this(resultsDirectory, token, shopIdleTimeout, TestServers.SERVERS);
    }

    TestApp(Path resultsDirectory, @Nullable String token, Duration shopIdleTimeout, Servers servers) {
        this(resultsDirectory, token, shopIdleTimeout, servers, 0);
    }

    /** Starts the app on the port of {@code url}, as after a restart. */
    static TestApp restartAt(String url, Path resultsDirectory) {
        return new TestApp(
                resultsDirectory,
                null,
                Durations.HOUR,
                TestServers.SERVERS,
                URI.create(url).getPort());
    }

    private TestApp(
            Path resultsDirectory, @Nullable String token, Duration shopIdleTimeout, Servers servers, int port) {
        this.app = ServeApp.startApp(
                new ServeSettings(
                        InetAddress.getLoopbackAddress(),
                        port,
                        token,
                        Deployment.Threads.VIRTUAL,
                        resultsDirectory,
                        shopIdleTimeout),
                servers);
    }

    <T> T getBean(Class<T> type) {
        return app.context().getBean(type);
    }

    public String getUrl() {
        return app.url();
    }

    public Response get(String path, String... headers) {
        return sendRequest("GET", path, "", headers);
    }

    /** Sends a POST request. Single quotes in {@code body} are replaced with double quotes. */
    Response post(String path, String body) {
        return sendRequest("POST", path, body.replace('\'', '"'));
    }

    String createShop(String body) {
        Response response = post("/api/shops", body);
        assertThat(response.status()).as(response.body()).isEqualTo(201);
        return response.getHeader("Location");
    }

    Response sendRequest(String method, String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(getUrl() + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .timeout(Duration.ofMinutes(2))
                .header("Content-Type", "application/json");
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        HttpResponse<String> response =
                client.sendAsync(request.build(), BodyHandlers.ofString()).join();
        return new Response(response.statusCode(), response.body(), response.headers());
    }

    /** Writes {@code request} to a socket, for requests that an HTTP client rejects. Returns the status code. */
    int sendRawRequest(String request) throws IOException {
        try (Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(getUrl()).getPort())) {
            socket.getOutputStream().write(request.getBytes(UTF_8));
            socket.shutdownOutput();
            return Integer.parseInt(new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
        }
    }

    @Override
    public void close() {
        client.shutdownNow();
        app.close();
    }
}
