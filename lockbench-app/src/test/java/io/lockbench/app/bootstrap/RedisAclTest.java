package io.lockbench.app.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.protocol.CommandType;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.app.TestServers;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.stock.shop.Shop;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import io.lockbench.domain.workload.stock.strategy.Strategies;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests the strategies with a Redis account that is denied every command. */
class RedisAclTest {
    private static final String USER = "restricted";

    static List<String> listRedisStrategies() {
        return Strategies.listNames().stream()
                .filter(name -> Strategies.findByName(name).traits().getRedisNodeCount() > 0)
                .toList();
    }

    @AfterEach
    void deleteUser() {
        TestServers.REDIS.aclDeluser(USER);
    }

    private static void allowAllCommands() {
        TestServers.REDIS.aclSetuser(
                USER,
                AclSetuserArgs.Builder.on()
                        .addPassword(USER)
                        .allKeys()
                        .allChannels()
                        .allCommands());
    }

    /** Places one order while the first {@code deniedNodeCount} nodes deny every command. */
    private static OrderResult placeOrder(String strategy, int deniedNodeCount) {
        ShopDefinition definition = TestServers.parseShop("{strategy: " + strategy + ", pool.size: 1}");
        ServerUrl mysql = TestServers.SERVERS.getDatabase(DatabaseEngine.MYSQL).url();
        ServerUrl redis = TestServers.SERVERS.getRedis(0).url();
        ServerUrl restrictedUrl = new ServerUrl("redis", redis.host(), redis.port(), USER, USER, "", Map.of());
        allowAllCommands();
        try (ShopRepository shops = new ShopRepository(
                List.of(DatabaseEngine.MYSQL),
                _ -> DatabaseRoute.createDirect(mysql),
                node -> node < deniedNodeCount
                        ? restrictedUrl
                        : TestServers.SERVERS.getRedis(node).url())) {
            ShopId id = shops.createShop(definition);
            // Redisson sends PING when it connects.
            TestServers.REDIS.aclSetuser(
                    USER, AclSetuserArgs.Builder.noCommands().addCommand(CommandType.PING));
            try (Shop shop = shops.openShop(id, definition)) {
                return shop.placeOrder(new Order(
                        1, 1, 1, System.nanoTime() + Duration.ofSeconds(10).toNanos()));
            } finally {
                allowAllCommands();
                shops.removeShop(id, definition);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("listRedisStrategies")
    void orderEndsWithErrorAndServerMessage(String strategy) {
        OrderResult result = placeOrder(strategy, 3);

        assertThat(result.reason()).isEqualTo(Reason.ERROR);
        assertThat(result.error().toMessage()).contains("NOPERM");
    }

    @Test
    void redlockPlacesOrderOnTwoNodesAndReportsErrorOfThird() {
        OrderResult result = placeOrder("REDLOCK", 1);

        assertThat(result.reason()).isEqualTo(Reason.PLACED);
        assertThat(result.error().toMessage()).startsWith("Redis node 1: NOPERM");
    }
}
