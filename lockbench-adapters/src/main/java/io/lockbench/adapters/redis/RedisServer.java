package io.lockbench.adapters.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.Durations;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Waits;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.LockSettings;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.order.StockSettings;
import io.lockbench.domain.workload.stock.strategy.CounterPort;
import io.lockbench.domain.workload.stock.strategy.LockNodePort;
import io.lockbench.domain.workload.stock.strategy.LockPort;
import io.lockbench.domain.workload.stock.strategy.ProductCounterPort;
import io.netty.util.HashedWheelTimer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** One connection to Redis, shared by all orders in a process, as Lettuce recommends. */
public final class RedisServer implements AutoCloseable {
    static final Duration TIMEOUT = Duration.ofSeconds(5);

    /** Bounds each wait during cleanup, which an unresponsive server must not delay. */
    static final Duration CLEANUP_TIMEOUT = Duration.ofMillis(250);

    private static final String PREFIX = ShopKeys.NAMESPACE;
    private static final Pattern CLUSTER_ERROR = Pattern.compile("CROSSSLOT|MOVED|CLUSTERDOWN");
    static final Duration RECONNECT_INTERVAL = Duration.ofMillis(20);
    private static final HashedWheelTimer TIMER = new HashedWheelTimer(
            Thread.ofPlatform().daemon().name("redis-timer").factory(), 20, MILLISECONDS);

    private final ServerUrl url;
    // The default reconnect delay doubles up to 30 s, which would inflate the measured recovery time.
    private final ClientResources resources = ClientResources.builder()
            .reconnectDelay(Delay.constant(RECONNECT_INTERVAL))
            .timer(TIMER)
            .build();
    private final ActiveLocks activeLocks = new ActiveLocks();
    private final RedisClient client;
    private final StatefulRedisConnection<String, String> connection;
    private final RedisCommands<String, String> redis;

    public RedisServer(ServerUrl url) {
        this.url = url;
        this.client = RedisClient.create(resources, createUri(url));
        // By default Lettuce queues commands without limit while it is disconnected.
        client.setOptions(ClientOptions.builder()
                .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
                // Applies TIMEOUT to asynchronous commands too.
                .timeoutOptions(TimeoutOptions.enabled())
                .build());
        try {
            this.connection = client.connect();
            this.redis = connection.sync();
            rejectCluster();
        } catch (RuntimeException e) {
            close();
            throw e instanceof RedisException ? createFailure("cannot connect to Redis at " + url, e) : e;
        }
    }

    /** Detects a cluster with a command on keys in two hash slots, since INFO and CLUSTER may be denied. */
    private void rejectCluster() {
        try {
            redis.exists(PREFIX + "a", PREFIX + "b");
        } catch (RedisCommandExecutionException e) {
            if (CLUSTER_ERROR.matcher(String.valueOf(e.getMessage())).lookingAt()) {
                throw new EnvironmentException("Redis at " + url
                        + " is a Redis Cluster node, which is not supported."
                        + " Use a standalone Redis, or omit the Redis URL to start a private one.");
            }
        }
    }

    /** Throws {@code CancellationException} instead if the cause is an interrupt. */
    static EnvironmentException createFailure(String message, Throwable cause) {
        Waits.checkInterrupted();
        return new EnvironmentException(message, cause);
    }

    static int getDatabaseIndex(ServerUrl url) {
        return url.database().isEmpty() ? 0 : Integer.parseInt(url.database());
    }

    private static RedisURI createUri(ServerUrl url) {
        RedisURI.Builder uri = RedisURI.Builder.redis(url.host(), url.port())
                .withSsl(url.scheme().equals("rediss"))
                .withDatabase(getDatabaseIndex(url))
                .withTimeout(TIMEOUT);
        if (!url.user().isEmpty()) {
            uri.withAuthentication(url.user(), url.password());
        } else if (!url.password().isEmpty()) {
            uri.withPassword(url.password().toCharArray());
        }
        return uri.build();
    }

    /** Returns the version and durability settings. A value is "unavailable" if the account cannot read it. */
    public Map<String, String> readSettings() {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put(
                "redis.version",
                queryOrUnavailable(() -> redis.info("server")
                        .lines()
                        // Valkey also reports the Redis version that it is compatible with.
                        .filter(line -> line.matches("(redis|valkey)_version:.*"))
                        .reduce((_, last) -> last)
                        .map(line -> line.replace("redis_version:", "").replace("valkey_version:", "Valkey "))
                        .orElse("unavailable")));
        for (String name : List.of("appendonly", "save")) {
            settings.put(
                    "redis." + name,
                    queryOrUnavailable(
                            () -> String.join("", redis.configGet(name).values())));
        }
        return settings;
    }

    private static String queryOrUnavailable(Supplier<String> query) {
        try {
            return query.get();
        } catch (RedisException e) {
            Waits.checkInterrupted();
            return "unavailable";
        }
    }

    /** Waits up to 2 seconds for the connection to be re-established. */
    public RedisServer waitUntilConnected() {
        waitUntil("respond", Duration.ofSeconds(2), this::isResponding);
        return this;
    }

    /** An ACL denial is a response. The orders then report the commands that they are denied. */
    private boolean isResponding() {
        try {
            redis.exists(PREFIX);
            return true;
        } catch (RedisException e) {
            Waits.checkInterrupted();
            return String.valueOf(e.getMessage()).startsWith("NOPERM");
        }
    }

    /** Makes this server a replica of {@code primary}, waits for the initial sync, and then stops replication. */
    public void replicateFrom(RedisServer primary) {
        try {
            redis.configSet("masterauth", primary.url.password());
            redis.replicaof(primary.url.host(), primary.url.port());
            waitUntil(
                    "synchronize with its primary",
                    Durations.MINUTE,
                    () -> redis.info("replication").contains("master_link_status:up"));
            redis.replicaofNoOne();
        } catch (RedisException e) {
            throw createFailure("Redis at " + url + " could not become a replica", e);
        }
    }

    private void waitUntil(String purpose, Duration timeout, BooleanSupplier condition) {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new EnvironmentException(
                        "Redis at " + url + " did not " + purpose + " within " + Durations.format(timeout));
            }
            Waits.sleep(RECONNECT_INTERVAL);
        }
    }

    /** Its keys and values are bytes. It is closed with this server at the latest. */
    StatefulRedisConnection<byte[], byte[]> openBinaryConnection() {
        return client.connect(ByteArrayCodec.INSTANCE);
    }

    /** Runs untimed commands on a new connection, whose keys and values are bytes. */
    <T> T callOnBinaryConnection(String purpose, Function<RedisCommands<byte[], byte[]>, T> action) {
        try (StatefulRedisConnection<byte[], byte[]> binaryConnection = openBinaryConnection()) {
            binaryConnection.setTimeout(Durations.MINUTE);
            return action.apply(binaryConnection.sync());
        } catch (RedisException e) {
            throw createFailure("Redis at " + url + " could not " + purpose, e);
        }
    }

    public ProductCounterPort createProductCounter(ShopId id) {
        return new RedisProductCounter(redis, new ShopKeys(id).getProductCounterKey());
    }

    public LockPort createLock(ShopId id, LockSettings settings) {
        return new RedisLock(connection, new ShopKeys(id), activeLocks, settings.lease());
    }

    public LockNodePort createLockNode(ShopId id, LockSettings settings) {
        return new RedisLock(connection, new ShopKeys(id), activeLocks, settings.lease());
    }

    public RedissonLock createRedissonLock(ShopId id, LockSettings settings) {
        return new RedissonLock(url, new ShopKeys(id), activeLocks, settings);
    }

    public CounterPort getCounter(ShopId id) {
        return new RedisCounter(connection, new ShopKeys(id));
    }

    public void createCounter(ShopId id, StockSettings stock) {
        try {
            new RedisCounter(connection, new ShopKeys(id)).initializeStock(stock);
        } catch (RedisException e) {
            throw createFailure("Redis at " + url + " could not store a shop's stock", e);
        }
    }

    public ShopKeyCleaner createKeyCleaner() {
        return new ShopKeyCleaner(url, connection, activeLocks);
    }

    @Override
    public void close() {
        waitForShutdown(client.shutdownAsync(0, TIMEOUT.toSeconds(), SECONDS).whenComplete((_, _) -> {
            var _ = resources.shutdown(0, TIMEOUT.toSeconds(), SECONDS);
        }));
    }

    /** Waits up to {@link #CLEANUP_TIMEOUT} for {@code shutdown}, which then continues in the background. */
    static void waitForShutdown(CompletableFuture<?> shutdown) {
        shutdown.handle((_, _) -> true)
                .completeOnTimeout(false, CLEANUP_TIMEOUT.toMillis(), MILLISECONDS)
                .join();
    }

    static AttemptFailedException toAttemptFailure(RuntimeException e) {
        return new AttemptFailedException(Reason.ERROR, new ErrorInfo("Redis", EnvironmentException.getRootMessage(e)));
    }
}
