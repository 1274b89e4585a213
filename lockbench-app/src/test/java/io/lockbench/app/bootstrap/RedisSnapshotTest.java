package io.lockbench.app.bootstrap;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SetArgs;
import io.lettuce.core.XReadArgs.StreamOffset;
import io.lettuce.core.api.sync.RedisCommands;
import io.lockbench.adapters.process.Server;
import io.lockbench.adapters.redis.RedisServer;
import io.lockbench.adapters.redis.RedisSnapshot;
import io.lockbench.app.TestServers;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Uses a spare server, because a restore deletes every key. */
class RedisSnapshotTest {
    private static final long TTL_SECONDS = 3600;

    @Test
    void restoresAllDatabasesOnSameConnectionAndAfterRestart() {
        Server server = TestServers.SERVERS.startSpareRedis(TestServers.SERVERS.getRedis(0));
        try (RedisServer admin = new RedisServer(server.url());
                RedisClient client = RedisClient.create(
                        "redis://:%s@%s".formatted(server.url().password(), server.url()))) {
            RedisCommands<String, String> redis = client.connect().sync();
            createKeys(redis);
            String scriptDigest = redis.scriptLoad("return 1");
            Long clientId = redis.clientId();
            RedisSnapshot snapshot = RedisSnapshot.takeSnapshot(admin);
            redis.flushall();
            redis.set("extra", "1");

            snapshot.restoreSnapshot(admin);

            assertKeysRestored(redis);
            assertThat(redis.clientId()).isEqualTo(clientId);
            assertThat(redis.scriptExists(scriptDigest)).containsExactly(true);

            requireNonNull(server.process()).restartProcess();
            snapshot.restoreSnapshot(admin);

            assertKeysRestored(client.connect().sync());
        } finally {
            server.stop().run();
        }
    }

    private static void createKeys(RedisCommands<String, String> redis) {
        redis.functionLoad("#!lua name=shop\nredis.register_function('get_one', function() return 1 end)");
        redis.select(15);
        redis.rpush("list", "a", "b");
        redis.select(0);
        redis.set("lease", "owner", SetArgs.Builder.ex(TTL_SECONDS));
        redis.eval("redis.call('SET', '\\255\\0', '\\254')", ScriptOutputType.VALUE);
        redis.hset("hash", Map.of("expiring", "1", "permanent", "2"));
        redis.hexpire("hash", TTL_SECONDS, "expiring");
        redis.zadd("scores", 1.5, "a");
        redis.xadd("stream", "field", "value");
        redis.xgroupCreate(StreamOffset.from("stream", "0"), "group");
    }

    private static void assertKeysRestored(RedisCommands<String, String> redis) {
        assertThat(redis.dbsize()).isEqualTo(5);
        assertThat(redis.ttl("lease")).isBetween(1L, TTL_SECONDS);
        assertThat(redis.<Long>eval("return redis.call('GET', '\\255\\0'):byte()", ScriptOutputType.INTEGER))
                .isEqualTo(254);
        assertThat(redis.hgetall("hash")).isEqualTo(Map.of("expiring", "1", "permanent", "2"));
        List<Long> fieldTtls = redis.httl("hash", "expiring", "permanent");
        assertThat(fieldTtls.getFirst()).isBetween(1L, TTL_SECONDS);
        assertThat(fieldTtls.getLast()).isEqualTo(-1);
        assertThat(redis.zscore("scores", "a")).isEqualTo(1.5);
        assertThat(redis.xinfoGroups("stream")).hasSize(1);
        assertThat(redis.<Long>fcall("get_one", ScriptOutputType.INTEGER)).isEqualTo(1);
        redis.select(15);
        assertThat(redis.lrange("list", 0, -1)).containsExactly("a", "b");
    }
}
