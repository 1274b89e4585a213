package io.lockbench.app.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lockbench.app.LaunchedProcess;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests a real {@code serve} process on private servers. */
class ServerHealthTest {
    private final HttpClient client = HttpClient.newHttpClient();

    @TempDir
    private Path directory;

    private int port;

    private HttpResponse<String> sendRequest(String method, String path, String body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        return client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    }

    @Test
    @Tag("full")
    void reportsMysqlExitAndLeavesNoTemporaryFilesWhenKilled() throws IOException {
        port = LaunchedProcess.findFreePort();
        Path tempDirectory = Files.createDirectory(directory.resolve("tmp"));
        List<String> command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + tempDirectory,
                "-cp",
                System.getProperty("java.class.path"),
                "io.lockbench.app.cli.Main",
                "serve",
                "--port=" + port);
        try (client;
                LaunchedProcess serveProcess = new LaunchedProcess(directory, Map.of(), command)) {
            serveProcess.awaitOutput("listening on");
            String definition = "{\"strategy\": \"PESSIMISTIC\"}";
            String shopPath = sendRequest("POST", "/api/shops", definition)
                    .headers()
                    .firstValue("Location")
                    .orElseThrow();
            assertThat(sendRequest("GET", "/actuator/health", "").statusCode()).isEqualTo(200);

            serveProcess.killChild("mysqld");

            await().until(() -> sendRequest("GET", "/actuator/health", "").statusCode() == 503);
            assertThat(List.of(
                            sendRequest("POST", "/api/shops", definition),
                            sendRequest("POST", shopPath + "/orders", "{\"id\": 1}"),
                            sendRequest("GET", shopPath + "/stock/0", ""),
                            sendRequest("POST", "/api/runs", "{\"scenario\": \"bleed\"}")))
                    .allSatisfy(response -> {
                        assertThat(response.statusCode()).isEqualTo(503);
                        assertThat(response.body()).contains("MySQL", "137").doesNotContain("pool.size");
                    });
            assertThat(sendRequest("GET", "/api/runs", "").statusCode()).isEqualTo(200);

            serveProcess.sendSignal("KILL", false);
            serveProcess.awaitNoChildren();
            assertThat(tempDirectory).isEmptyDirectory();
        }
    }
}
