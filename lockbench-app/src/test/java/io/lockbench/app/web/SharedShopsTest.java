package io.lockbench.app.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.app.TestServers;
import io.lockbench.app.bootstrap.DatabaseRoute;
import io.lockbench.app.bootstrap.Routes;
import io.lockbench.app.bootstrap.ShopRepository;
import io.lockbench.domain.Durations;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests how one instance's audit, drain, removal, idle timeout and shutdown affect a shop shared with another. */
class SharedShopsTest {
    private static final Duration SHORT_IDLE_TIMEOUT = Duration.ofMillis(500);
    private static final ShopDefinition DEFINITION = TestServers.parseShop("{strategy: REDIS_LUA, pool.size: 1}");

    @TempDir
    private static Path resultsDirectory;

    private static TestApp firstApp;
    private static TestApp secondApp;

    @BeforeAll
    static void setUp() {
        firstApp = new TestApp(resultsDirectory);
        secondApp = new TestApp(resultsDirectory);
        TestServers.SQL.execute("CREATE USER lease_holder IDENTIFIED BY 'lease_holder'");
        TestServers.SQL.execute(
                "GRANT CREATE, DROP, SELECT, INSERT, UPDATE, REFERENCES ON lockbench.* TO lease_holder");
    }

    @AfterAll
    static void tearDown() {
        firstApp.close();
        secondApp.close();
        TestServers.SQL.execute("DROP USER lease_holder");
    }

    /** Starts an instance without HTTP, on a MySQL account that has only the documented privileges. */
    private static OpenShops startInstance(Duration idleTimeout) {
        ServerUrl root = TestServers.SERVERS.getDatabase(DatabaseEngine.MYSQL).url();
        ServerUrl mysql = new ServerUrl(
                root.scheme(),
                root.host(),
                root.port(),
                "lease_holder",
                "lease_holder",
                root.database(),
                root.options());
        ShopRepository shops = new Routes(
                        List.of(DatabaseRoute.createDirect(mysql)),
                        List.of(TestServers.SERVERS.getRedis(0).url()))
                .createShopRepository();
        return new OpenShops(() -> shops, null, idleTimeout);
    }

    private static boolean hasData(Object shopId) {
        return TestServers.listContents().stream().anyMatch(name -> name.contains(shopId.toString()));
    }

    private static String getShopId(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** The expiry task releases a lease in the same synchronized step that closes the shop. */
    private static void waitUntilReleased(OpenShops instance) {
        await().until(() -> {
            synchronized (instance) {
                return instance.listIds().isEmpty();
            }
        });
    }

    @Test
    void auditAndDrainKeepAnotherInstancesLiveReservation() throws SQLException {
        String shopPath = firstApp.createShop("{'strategy': 'REDIS_LUA', 'hold': '0s', 'pool.size': 2}");
        String id = getShopId(shopPath);
        CompletableFuture<TestApp.Response> order;
        try (Connection blocker = TestServers.SQL.getDataSource().getConnection();
                Statement statement = blocker.createStatement()) {
            // Blocks the order's INSERT after its reservation.
            statement.execute("LOCK TABLES lockbench_" + id + "_orders READ");
            order = CompletableFuture.supplyAsync(
                    () -> secondApp.post(shopPath + "/orders", "{'id': 1}"), Thread::startVirtualThread);
            await().until(() -> TestServers.REDIS.hlen("lockbench:" + id + ":reservations") == 1);

            assertThat(firstApp.get(shopPath + "/audit").status()).isEqualTo(409);
            assertThat(firstApp.get(shopPath + "/books").status()).isEqualTo(409);
            assertThat(firstApp.post(shopPath + "/drain", "").status()).isEqualTo(204);
        }

        assertThat(order.join().status()).isEqualTo(201);
        assertThat(secondApp.post(shopPath + "/orders", "{'id': 2}").status()).isEqualTo(201);
        TestApp.Response audit = firstApp.get(shopPath + "/audit");
        assertThat(audit.parseJson().path("audit").asString()).isEqualTo("pass");
        assertThat(audit.parseJson().path("storedOrders").asInt()).isEqualTo(2);
        firstApp.sendRequest("DELETE", shopPath, "");
        secondApp.sendRequest("DELETE", shopPath, "");
    }

    @Test
    void deleteOnOneInstanceClosesShopOnAnother() {
        String shopPath = firstApp.createShop("{'strategy': 'REDIS_FENCED', 'hold': '0s', 'pool.size': 1}");
        assertThat(secondApp.post(shopPath + "/orders", "{'id': 1}").status()).isEqualTo(201);

        assertThat(firstApp.sendRequest("DELETE", shopPath, "").status()).isEqualTo(204);
        // Until the second instance detects the deletion, an order recreates the fencing counter.
        assertThat(secondApp.post(shopPath + "/orders", "{'id': 2}").status()).isIn(503, 404);

        await().until(() -> secondApp.get(shopPath).status() == 404 && !hasData(getShopId(shopPath)));
        assertThat(secondApp.sendRequest("DELETE", shopPath, "").status()).isEqualTo(204);
        assertThat(secondApp.sendRequest("DELETE", shopPath, "").status()).isEqualTo(404);
    }

    @Test
    void creatorsIdleTimeoutKeepsDataUntilLastInstanceShutsDown() {
        try (OpenShops creator = startInstance(SHORT_IDLE_TIMEOUT)) {
            ShopId id;
            try (OpenShops otherInstance = startInstance(Durations.HOUR)) {
                synchronized (creator) {
                    id = creator.createShop(DEFINITION);
                    otherInstance.getShop(id.value());
                }
                waitUntilReleased(creator);

                assertThat(otherInstance.getShop(id.value()).readStock(1).error())
                        .isNull();
            }
            assertThat(hasData(id)).isFalse();
        }
    }

    @Test
    void creatorsShutdownKeepsDataUntilLastInstanceIsIdle() {
        try (OpenShops otherInstance = startInstance(SHORT_IDLE_TIMEOUT)) {
            ShopId id;
            // Holding the monitor suspends the expiry task.
            synchronized (otherInstance) {
                try (OpenShops creator = startInstance(Durations.HOUR)) {
                    id = creator.createShop(DEFINITION);
                    otherInstance.getShop(id.value());
                }
                assertThat(otherInstance.getShop(id.value()).readStock(1).error())
                        .isNull();
            }
            await().until(() -> !hasData(id));
        }
    }

    @Test
    void dataIsRemovedWhenKilledInstancesLeaseExpires() {
        try (OpenShops creator = startInstance(SHORT_IDLE_TIMEOUT)) {
            ShopId id;
            synchronized (creator) {
                id = creator.createShop(DEFINITION);
                TestServers.SHOPS
                        .getLeases(id, TestServers.SHOPS.findShop(id).orElseThrow())
                        .renewLease("killed", Durations.HOUR);
            }
            waitUntilReleased(creator);
            assertThat(TestServers.SHOPS.findShop(id)).isPresent();

            TestServers.SQL.execute("UPDATE lockbench_" + id + "_shop SET leases = JSON_SET(leases, '$.killed', 1)");
            await().until(() -> !hasData(id));
        }
    }

    @Test
    void shopOfRunOrEarlierVersionIsNeverRemovedAutomatically() {
        List<ShopId> ids = List.of(TestServers.SHOPS.createShop(DEFINITION), TestServers.SHOPS.createShop(DEFINITION));
        TestServers.SQL.execute("ALTER TABLE lockbench_" + ids.getLast() + "_shop DROP COLUMN leases");
        try (OpenShops instance = startInstance(Durations.HOUR)) {
            ids.forEach(id -> instance.getShop(id.value()));
        }

        for (ShopId id : ids) {
            assertThat(TestServers.SHOPS.findShop(id)).isPresent();
            TestServers.SHOPS.removeShop(id, DEFINITION);
        }
    }
}
