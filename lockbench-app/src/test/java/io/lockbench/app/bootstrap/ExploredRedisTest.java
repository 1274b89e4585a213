package io.lockbench.app.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import io.lockbench.adapters.process.Server;
import io.lockbench.adapters.redis.ExploredRedis;
import io.lockbench.app.TestServers;
import java.util.Map;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** Uses a spare server, because an exploration reads and changes every key. */
class ExploredRedisTest {
    @Test
    void distinguishesValuesThatDifferOnlyInMalformedUtf8() {
        runExploration((explored, redis) -> {
            redis.eval("redis.call('SET', 'stock', '\\195\\169\\199')", ScriptOutputType.VALUE);

            assertThat(explored.readChanges().counts().keySet())
                    .extracting(row -> row.values().get("value"))
                    .containsExactlyInAnyOrder("é\\xc8", "é\\xc7");
        });
    }

    @Test
    void expiresLeaseWithBinaryKey() {
        runExploration((explored, redis) -> {
            redis.eval("redis.call('SET', '\\172\\237lock', 'owner', 'EX', 60)", ScriptOutputType.VALUE);

            explored.expireLease(explored.freezeLeases().getFirst());

            assertThat(redis.keys("*")).containsExactly("stock");
        });
    }

    /** The initial state is the key {@code stock}, whose value ends with the byte 200. */
    private static void runExploration(BiConsumer<ExploredRedis, RedisCommands<String, String>> action) {
        Server server = TestServers.SERVERS.startSpareRedis(TestServers.SERVERS.getRedis(0));
        try (RedisClient client =
                RedisClient.create("redis://:%s@%s".formatted(server.url().password(), server.url()))) {
            RedisCommands<String, String> redis = client.connect().sync();
            redis.flushall();
            redis.eval("redis.call('SET', 'stock', '\\195\\169\\200')", ScriptOutputType.VALUE);
            try (ExploredRedis explored = new ExploredRedis(server.url())) {
                action.accept(explored, redis);
            }
        } finally {
            server.stop().run();
        }
    }

    @Test
    void comparesStreamEntriesWithoutIdsAndEachLogicalDatabase() {
        runExploration((explored, redis) -> {
            redis.xadd("events", Map.of("total", "2"));
            redis.xadd("events", Map.of("total", "1"));
            redis.set("count", "1");
            redis.select(1);
            redis.set("count", "1");

            assertThat(explored.readChanges().counts().keySet())
                    .extracting(row -> row.values().get("value"))
                    .containsExactlyInAnyOrder("total 1, total 2", "1", "database 1: 1");
        });
    }
}
