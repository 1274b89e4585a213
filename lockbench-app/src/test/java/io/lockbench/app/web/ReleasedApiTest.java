package io.lockbench.app.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lockbench.app.GoldenFiles;
import io.lockbench.domain.Durations;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Tests that each response keeps every field that version 0.1.0 sent, with its type. */
class ReleasedApiTest {
    @TempDir
    private static Path resultsDirectory;

    private static TestApp app;

    @BeforeAll
    static void startApp() throws IOException {
        FileSystemUtils.copyRecursively(GoldenFiles.DIRECTORY.resolve("runs/stock"), resultsDirectory.resolve("stock"));
        app = new TestApp(resultsDirectory);
    }

    @AfterAll
    static void stopApp() {
        app.close();
    }

    private static Set<String> collectFields(String path, JsonNode node, Set<String> fields) {
        if (node.isObject()) {
            node.properties().forEach(field -> collectFields(path + "/" + field.getKey(), field.getValue(), fields));
        } else if (node.isArray()) {
            node.forEach(item -> collectFields(path + "/*", item, fields));
        } else if (!node.isNull()) {
            fields.add(path + ": " + node.getNodeType());
        }
        return fields;
    }

    private static void assertSameFields(String goldenName, TestApp.Response response) {
        assertThat(collectFields("", response.parseJson(), new TreeSet<>()))
                .as(goldenName)
                .containsAll(collectFields("", GoldenFiles.readJson("api/" + goldenName + ".json"), new TreeSet<>()));
    }

    @Test
    void shopResponsesKeepTheirFields() {
        TestApp.Response created = app.post("/api/shops", "{'strategy': 'PESSIMISTIC', 'stock': {'initial': 2}}");
        String shopPath = created.getHeader("Location");

        assertSameFields("shop", created);
        assertSameFields("order-placed", app.post(shopPath + "/orders", "{'id': 1}"));
        assertSameFields("order-failed", app.post(shopPath + "/orders", "{'id': 1}"));
        assertSameFields("order-sold-out", app.post(shopPath + "/orders", "{'id': 2, 'quantity': 5}"));
        assertSameFields("problem", app.post(shopPath + "/orders", "{'id': 3, 'qty': 5}"));
        assertSameFields("stock", app.get(shopPath + "/stock/1"));
        assertSameFields("audit", app.get(shopPath + "/audit"));
        assertSameFields("books", app.get(shopPath + "/books"));
        assertSameFields("shops", app.get("/api/shops"));
    }

    @Test
    void runResponsesKeepTheirFields() {
        assertSameFields("run", app.get("/api/runs/stock"));
        assertSameFields("verdict", app.get("/api/runs/stock/verdict"));
        assertSameFields("charts", app.get("/api/runs/stock/charts"));
        assertSameFields("comparison", app.get("/api/runs/stock/comparison/stock"));

        String runPath = app.post(
                        "/api/runs",
                        "{'scenario': {'strategy': 'PESSIMISTIC', 'via': 'direct', 'warmup': '0s', 'repeats': 100}}")
                .getHeader("Location");
        await().atMost(Durations.MINUTE)
                .untilAsserted(() -> assertSameFields("timelines", app.get(runPath + "/timelines")));
        assertSameFields("run-running", app.get(runPath));
    }

    @Test
    void catalogResponsesKeepTheirFields() {
        assertSameFields("info", app.get("/api/info"));
        assertSameFields("strategies", app.get("/api/strategies"));
        assertSameFields("scenarios", app.get("/api/scenarios"));
    }

    @Test
    void openApiKeepsItsOperationsAndSchemas() {
        JsonNode actual = app.get("/api/openapi.json").parseJson();
        JsonNode golden = GoldenFiles.readJson("api/openapi.json");

        // The only additions to the released operations.
        assertThat(actual.withObject("/paths/~1api~1info/get").remove("parameters"))
                .allMatch(parameter -> !parameter.path("required").asBoolean());
        assertThat(actual.withObject("/paths/~1api~1shops~1{shop}~1orders/post/responses")
                        .remove("402"))
                .isNotNull();
        // A summary is documentation, which no client depends on.
        Stream.of(actual, golden)
                .flatMap(document -> document.path("paths").findParents("summary").stream())
                .forEach(operation -> ((ObjectNode) operation).remove("summary"));
        assertThat(actual.path("paths")).isEqualTo(golden.path("paths"));
        golden.at("/components/schemas")
                .properties()
                .forEach(schema -> assertThat(actual.at("/components/schemas")
                                .path(schema.getKey())
                                .path("properties")
                                .propertyNames())
                        .as(schema.getKey())
                        .containsAll(schema.getValue().path("properties").propertyNames()));
    }
}
