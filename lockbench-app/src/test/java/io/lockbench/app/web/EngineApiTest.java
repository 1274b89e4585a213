package io.lockbench.app.web;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.process.ServerChoice;
import io.lockbench.adapters.process.Servers;
import io.lockbench.app.TestServers;
import io.lockbench.domain.Durations;
import io.lockbench.domain.workload.order.ShopId;
import java.nio.file.Path;
import java.util.Collection;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests an instance that starts PostgreSQL on demand, and a second one that has only that server's URL. */
class EngineApiTest {
    @TempDir
    private static Path resultsDirectory;

    private static Servers externalServers;
    private static TestApp postgreSqlApp;

    @BeforeAll
    static void startApp() {
        externalServers = new Servers(new ServerChoice(
                null,
                null,
                ServerUrl.parsePostgreSqlUrl(TestServers.getPostgreSqlUrl()),
                ServerUrl.parseRedisUrl(TestServers.getRedisUrl())));
        postgreSqlApp = new TestApp(resultsDirectory, null, Durations.HOUR, externalServers);
    }

    @AfterAll
    static void stopApp() {
        postgreSqlApp.close();
        externalServers.close();
    }

    private static Collection<String> listEnvironmentKeys(TestApp app, String query) {
        return app.get("/api/info" + query).parseJson().path("environment").propertyNames();
    }

    @Test
    void instanceWithOnlyPostgreSqlUrlStartsNoMySql() {
        assertThat(postgreSqlApp.get("/api/shops/" + ShopId.generateId()).status())
                .isEqualTo(404);
        assertThat(postgreSqlApp.get("/api/info?engine=oracle").status()).isEqualTo(400);
        assertThat(listEnvironmentKeys(postgreSqlApp, "")).contains("postgresql.fsync", "postgresql.server");
        assertThat(externalServers.describeOrigins()).containsOnlyKeys("postgresql.server", "redis.server");
    }

    @Test
    void shopOnPostgreSqlIsSharedUntilLastLeaseEnds() {
        String shopPath;
        try (TestApp creator = new TestApp(resultsDirectory)) {
            assertThat(listEnvironmentKeys(creator, ""))
                    .contains("mysql.version")
                    .noneMatch(key -> key.startsWith("postgresql."));

            shopPath = creator.createShop(
                    "{'strategy': 'PESSIMISTIC', 'hold': '0s', 'pool.size': 1, 'database.engine': 'postgresql'}");

            assertThat(listEnvironmentKeys(creator, "")).contains("mysql.version", "postgresql.version");
            assertThat(listEnvironmentKeys(creator, "?engine=postgresql"))
                    .contains("postgresql.version")
                    .noneMatch(key -> key.startsWith("mysql."));
            assertThat(creator.post(shopPath + "/orders", "{'id': 1}").status()).isEqualTo(201);
            assertThat(postgreSqlApp
                            .get(shopPath)
                            .parseJson()
                            .at("/definition/database/isolation")
                            .asString())
                    .isEqualTo("read-committed");
        }

        assertThat(postgreSqlApp.post(shopPath + "/orders", "{'id': 2}").status())
                .isEqualTo(201);
        assertThat(postgreSqlApp
                        .get(shopPath + "/audit")
                        .parseJson()
                        .path("storedOrders")
                        .asInt())
                .isEqualTo(2);
        assertThat(postgreSqlApp.sendRequest("DELETE", shopPath, "").status()).isEqualTo(204);
        assertThat(postgreSqlApp.get(shopPath).status()).isEqualTo(404);
    }
}
