package io.lockbench.adapters.redis;

import static io.lockbench.adapters.redis.RedisServer.CLEANUP_TIMEOUT;
import static io.lockbench.adapters.redis.RedisServer.RECONNECT_INTERVAL;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.lettuce.core.RedisException;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Waits;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import io.lockbench.domain.workload.stock.strategy.Traits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Lists and removes the keys of shops on one Redis server. */
public final class ShopKeyCleaner {
    private static final Pattern SHOP_KEY =
            Pattern.compile("(?:redisson_\\w+:\\{)?" + ShopKeys.NAMESPACE + "([0-9a-f]{16}):.*", Pattern.DOTALL);
    private static final int KEYS_PER_CALL = 1_000;

    private final ServerUrl url;
    private final StatefulRedisConnection<String, String> connection;
    private final ActiveLocks activeLocks;

    ShopKeyCleaner(ServerUrl url, StatefulRedisConnection<String, String> connection, ActiveLocks activeLocks) {
        this.url = url;
        this.connection = connection;
        this.activeLocks = activeLocks;
    }

    /**
     * Removes a shop's keys by name. Waits up to {@code CLEANUP_TIMEOUT} for a reconnect, and again for the replies. A
     * reply timeout is not a failure: the server executes the commands when it reads them.
     */
    public void removeKeys(ShopId id, ShopDefinition definition) {
        long deadlineNanos = System.nanoTime() + CLEANUP_TIMEOUT.toNanos();
        while (!connection.isOpen() && System.nanoTime() - deadlineNanos < 0) {
            Waits.sleep(RECONNECT_INTERVAL);
        }
        CompletableFuture<?>[] replies = listKeys(new ShopKeys(id), definition)
                .gather(Gatherers.windowFixed(KEYS_PER_CALL))
                .map(batch ->
                        connection.async().unlink(batch.toArray(String[]::new)).toCompletableFuture())
                .toArray(CompletableFuture[]::new);
        try {
            Waits.waitFor(CompletableFuture.allOf(replies)
                    .thenApply(_ -> true)
                    .completeOnTimeout(false, CLEANUP_TIMEOUT.toMillis(), MILLISECONDS));
        } catch (RedisException | CompletionException e) {
            throw RedisServer.createFailure("Redis at " + url + " could not remove the keys of shop " + id, e);
        }
    }

    private Stream<String> listKeys(ShopKeys keys, ShopDefinition definition) {
        if (definition.getStrategyType().traits().requiredResource() == Traits.RequiredResource.REDIS_COUNTER) {
            return keys.getCounterKeys().stream();
        }
        List<String> keyNames = new ArrayList<>(List.of(keys.getProductCounterKey()));
        activeLocks.removeShop(keys, definition.stock().products()).forEach(product -> {
            keyNames.add(keys.getLockKey(product));
            // Only for a fair Redisson lock, since other accounts may be denied access to these keys.
            if (definition.lock().fair() && definition.getStrategyType().usesRedisson()) {
                keyNames.addAll(keys.getFairQueueKeys(product));
            }
        });
        return keyNames.stream();
    }

    /** Returns the key count of each shop. Scans the whole database. */
    public Map<ShopId, Long> countKeysByShop() {
        try {
            return scanKeys(ShopKeys.NAMESPACE)
                    .collect(groupingBy(key -> new ShopId(SHOP_KEY.matcher(key).replaceFirst("$1")), counting()));
        } catch (RedisException e) {
            throw new EnvironmentException("Redis at " + url + " could not scan its keys", e);
        }
    }

    /** Removes a shop whose definition is unknown. It scans the whole database. */
    public void removeShopByScan(ShopId id) {
        try {
            scanKeys(new ShopKeys(id).prefix())
                    .gather(Gatherers.windowFixed(KEYS_PER_CALL))
                    .forEach(keys -> connection.sync().unlink(keys.toArray(String[]::new)));
        } catch (RedisException e) {
            throw new EnvironmentException("Redis at " + url + " could not remove the keys of shop " + id, e);
        }
    }

    /** Matches {@code prefix} anywhere in a key, because Redisson adds its own prefix to a lock's auxiliary keys. */
    private Stream<String> scanKeys(String prefix) {
        return ScanIterator.scan(
                        connection.sync(),
                        ScanArgs.Builder.matches("*" + prefix + "*").limit(KEYS_PER_CALL))
                .stream()
                .filter(SHOP_KEY.asMatchPredicate());
    }
}
