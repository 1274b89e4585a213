package io.lockbench.app.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.protocol.CommandType;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.process.Server;
import io.lockbench.adapters.redis.RedisServer;
import io.lockbench.app.LaunchedProcess;
import io.lockbench.app.TestServers;
import io.lockbench.domain.Durations;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.stock.shop.Shop;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests Redis servers that hang, crash, contain unrelated data or belong to a cluster. */
class RedisServersTest {
    private static ShopDefinition parseDefinition(String yaml) {
        return TestServers.parseShop(yaml);
    }

    private static Order createOrder(long id, int product) {
        return new Order(id, product, 1, System.nanoTime() + Durations.MINUTE.toNanos());
    }

    private static long getCallCount(String command) {
        return TestServers.REDIS
                .info("commandstats")
                .lines()
                .filter(line -> line.startsWith("cmdstat_" + command + ":"))
                .mapToLong(line -> Long.parseLong(line.replaceFirst(".*:calls=(\\d+),.*", "$1")))
                .sum();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void redlockCompletesAllOrdersAndUnlocksHungNode(int nodeIndex) {
        Server node = TestServers.SERVERS.getRedis(nodeIndex);
        RedisURI uri = RedisURI.Builder.redis(node.url().host(), node.url().port())
                .withPassword(node.url().password().toCharArray())
                .build();
        try (RedisClient client = RedisClient.create(uri);
                TestShop shop = new TestShop("{strategy: REDLOCK, hold: 0s, lock.lease: 10m, pool.size: 2}")) {
            RedisCommands<String, String> redis = client.connect().sync();
            redis.configResetstat();
            Runnable resume = node.process().pauseProcess();
            try {
                assertThat(shop.runStorm(40, 8)).isEqualTo(Map.of(Reason.PLACED, 40L));
            } finally {
                resume.run();
            }

            await().until(() -> redis.info("commandstats").contains("cmdstat_set:")
                    && redis.keys("*" + shop.id + "*").isEmpty());
            assertThat(shop.runAudit().violations()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"REDIS_LUA", "REDIS_FENCED", "REDISSON"})
    void removesKeysWithoutScan(String strategy) {
        long scanCount = getCallCount("scan");
        ShopId id;
        try (TestShop shop = new TestShop("{strategy: " + strategy + ", hold: 0s, lock.fair: true, pool.size: 2}")) {
            id = shop.id;
            assertThat(shop.runStorm(4, 2)).isEqualTo(Map.of(Reason.PLACED, 4L));
            if (strategy.equals("REDISSON")) {
                // Creates the keys that a killed lock holder and a killed waiter would leave.
                String lockKey = "lockbench:" + id + ":lock:1";
                TestServers.REDIS.hset(lockKey, "holder", "1");
                TestServers.REDIS.rpush("redisson_lock_queue:{" + lockKey + "}", "waiter");
                TestServers.REDIS.zadd("redisson_lock_timeout:{" + lockKey + "}", 1, "waiter");
            }
        }

        assertThat(TestServers.REDIS.keys("*" + id + "*")).isEmpty();
        assertThat(getCallCount("scan")).isEqualTo(scanCount);
    }

    @Test
    void removesHeldLocksOfMillionProductsWithFewCommands() {
        ShopDefinition definition = parseDefinition("{strategy: REDIS_DISTRIBUTED, stock.products: 1000000}");
        ShopId id = ShopId.generateId();
        try (RedisServer redis = new RedisServer(TestServers.SERVERS.getRedis(0).url())) {
            for (int product : List.of(1, 1_000_000)) {
                redis.createLock(id, definition.lock())
                        .acquireLock(new OrderContext(createOrder(1, product), Duration.ZERO));
            }
            long unlinkCount = getCallCount("unlink");

            redis.createKeyCleaner().removeKeys(id, definition);

            await().until(() -> TestServers.REDIS.keys("*" + id + "*").isEmpty());
            assertThat(getCallCount("unlink") - unlinkCount).isLessThan(20);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"REDIS_LUA", "REDISSON"})
    void removesTablesAndReportsKeysWhenRedisIsUnreachable(String strategy) {
        ShopDefinition definition = parseDefinition("{strategy: " + strategy + ", pool.size: 1}");
        ServerUrl mysql = TestServers.SERVERS.getDatabase(DatabaseEngine.MYSQL).url();
        Server redis = TestServers.SERVERS.startSpareRedis(TestServers.SERVERS.getRedis(0));
        try (ShopRepository shops = new ShopRepository(
                List.of(DatabaseEngine.MYSQL), _ -> DatabaseRoute.createDirect(mysql), _ -> redis.url())) {
            ShopId id = shops.createShop(definition);
            try (Shop shop = shops.openShop(id, definition)) {
                assertThat(shop.placeOrder(createOrder(1, 1)).reason()).isEqualTo(Reason.PLACED);
                redis.process().killProcess();
            }

            assertThatThrownBy(() -> shops.removeShop(id, definition)).isInstanceOf(EnvironmentException.class);
            assertThat(shops.findShop(id)).isEmpty();
        } finally {
            redis.stop().run();
        }
    }

    @Test
    void rejectsClusterBeforeCreatingShopWhenInfoIsDenied(@TempDir Path directory) throws IOException {
        int port = LaunchedProcess.findFreePort();
        List<String> command = List.of(
                LaunchedProcess.findProgram("redis-server"),
                "--bind",
                "127.0.0.1",
                "--port",
                String.valueOf(port),
                "--cluster-enabled",
                "yes",
                "--cluster-port",
                String.valueOf(LaunchedProcess.findFreePort()));
        ServerUrl mysql = TestServers.SERVERS.getDatabase(DatabaseEngine.MYSQL).url();
        ServerUrl url = new ServerUrl("redis", "127.0.0.1", port, "guest", "guest", "", Map.of());
        try (LaunchedProcess cluster = new LaunchedProcess(directory, Map.of(), command);
                RedisClient client = RedisClient.create("redis://127.0.0.1:" + port);
                ShopRepository shops = new ShopRepository(
                        List.of(DatabaseEngine.MYSQL), _ -> DatabaseRoute.createDirect(mysql), _ -> url)) {
            cluster.awaitOutput("Ready to accept");
            RedisCommands<String, String> admin = client.connect().sync();
            admin.aclSetuser(
                    "guest",
                    AclSetuserArgs.Builder.on()
                            .addPassword("guest")
                            .keyPattern("lockbench:*")
                            .allCommands()
                            .removeCommand(CommandType.INFO)
                            .removeCommand(CommandType.CLUSTER));
            List<String> contentsBefore = TestServers.listContents();
            Runnable assertRejected =
                    () -> assertThatThrownBy(() -> shops.createShop(parseDefinition("{strategy: REDIS_LUA}")))
                            .isInstanceOf(EnvironmentException.class)
                            .hasMessageContaining("Redis Cluster");

            assertRejected.run();
            admin.clusterAddSlots(IntStream.range(0, 16_384).toArray());
            await().until(() -> admin.clusterInfo().contains("cluster_state:ok"));
            assertRejected.run();
            assertThat(TestServers.listContents()).isEqualTo(contentsBefore);
        }
    }
}
