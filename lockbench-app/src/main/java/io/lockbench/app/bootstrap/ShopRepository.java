package io.lockbench.app.bootstrap;

import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariConfig;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.jdbc.DatabaseServer;
import io.lockbench.adapters.jdbc.DeadlockRecorder;
import io.lockbench.adapters.jdbc.JdbcStockAccess;
import io.lockbench.adapters.jdbc.ShopLeases;
import io.lockbench.adapters.metrics.ShopMetrics;
import io.lockbench.adapters.process.Servers;
import io.lockbench.adapters.redis.RedisServer;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Waits;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.PoolSettings;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.stock.StockSnapshot;
import io.lockbench.domain.workload.stock.shop.Shop;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import io.lockbench.domain.workload.stock.strategy.CounterPort;
import io.lockbench.domain.workload.stock.strategy.CounterReconciler;
import io.lockbench.domain.workload.stock.strategy.Traits;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Creates, opens and removes shops on the database servers and on the Redis nodes that their strategies require. */
public final class ShopRepository implements AutoCloseable {
    private final Function<DatabaseEngine, DatabaseRoute> databaseRoutes;
    private final IntFunction<ServerUrl> redisUrls;
    private final Map<DatabaseEngine, DatabaseServer> databases = new ConcurrentSkipListMap<>();
    private final Map<Integer, RedisServer> redisNodes = new ConcurrentHashMap<>();

    /** Connects to the user's databases, or else to a private MySQL. Any other server is started when it is first needed. */
    public ShopRepository(Servers servers) {
        this(
                servers.getChoice().listExternalEngines().isEmpty()
                        ? List.of(DatabaseEngine.MYSQL)
                        : servers.getChoice().listExternalEngines(),
                engine -> DatabaseRoute.createDirect(servers.getDatabase(engine).url()),
                node -> servers.getRedis(node).url());
    }

    ShopRepository(
            List<DatabaseEngine> initialEngines,
            Function<DatabaseEngine, DatabaseRoute> databaseRoutes,
            IntFunction<ServerUrl> redisUrls) {
        this.databaseRoutes = databaseRoutes;
        this.redisUrls = redisUrls;
        var _ = Cleanup.undoOnFailure(
                this::close,
                () -> initialEngines.stream().map(this::getDatabase).toList());
    }

    private DatabaseServer getDatabase(ShopDefinition definition) {
        return getDatabase(definition.database().engine());
    }

    private DatabaseServer getDatabase(DatabaseEngine engine) {
        return getOrConnect(
                databases,
                engine,
                () -> new DatabaseServer(Databases.createConnectionFactory(
                        databaseRoutes.apply(engine).adminUrl())),
                DatabaseServer::close);
    }

    /** No lock is held while connecting, so that neither a cleanup nor an interrupt has to wait for it. */
    private static <K, C> C getOrConnect(Map<K, C> clients, K key, Supplier<C> connector, Consumer<C> closer) {
        C client = clients.get(key);
        if (client != null) {
            return client;
        }
        C created = connector.get();
        C existing = clients.putIfAbsent(key, created);
        if (existing != null) {
            closer.accept(created);
        }
        return requireNonNullElse(existing, created);
    }

    private JdbcStockAccess openPool(ShopId id, ShopDefinition definition, Consumer<HikariConfig> poolConfigurer) {
        return getDatabase(definition)
                .openPool(
                        databaseRoutes.apply(definition.database().engine()).orderUrl(),
                        id,
                        definition,
                        poolConfigurer);
    }

    /**
     * Returns the client for {@code node} once it is connected: a fault in the previous trial may have disconnected it.
     */
    private RedisServer getRedisClient(int node) {
        return getOrConnect(redisNodes, node, () -> new RedisServer(redisUrls.apply(node)), RedisServer::close)
                .waitUntilConnected();
    }

    /** Returns the engines that this repository has connected to. */
    public List<DatabaseEngine> listEngines() {
        return List.copyOf(databases.keySet());
    }

    /** Returns the version and durability settings of a database, which is started if necessary. */
    public Map<String, String> readDatabaseSettings(DatabaseEngine engine) {
        return getDatabase(engine).readSettings();
    }

    public Map<String, String> readRedisSettings() {
        return getRedisClient(0).readSettings();
    }

    /** Returns the versions and durability settings of the connected databases and, if {@code withRedis} is true, of Redis. */
    public Map<String, String> readServerSettings(boolean withRedis) {
        Map<String, String> settings = new LinkedHashMap<>();
        databases.values().forEach(database -> settings.putAll(database.readSettings()));
        if (withRedis) {
            settings.putAll(readRedisSettings());
        }
        return settings;
    }

    public ShopId createShop(ShopDefinition definition) {
        // Connect first, so that an unreachable node fails before any data is created, and removeShop() has a client
        // for every node.
        IntStream.range(0, definition.getStrategyType().traits().getRedisNodeCount())
                .forEach(this::getRedisClient);
        DatabaseServer database = getDatabase(definition);
        ShopId id = ShopId.generateId();
        return Cleanup.undoOnFailure(() -> removeShop(id, definition), () -> {
            if (definition.getStrategyType().traits().requiredResource() == Traits.RequiredResource.REDIS_COUNTER) {
                getRedisClient(0).createCounter(id, definition.stock());
            }
            database.createShop(id, definition);
            return id;
        });
    }

    public Optional<ShopDefinition> findShop(ShopId id) {
        return databases.values().stream()
                .flatMap(database -> database.findShop(id).stream())
                .findFirst();
    }

    /** Opens the shop and fills its connection pool. */
    public Shop openShop(ShopId id, ShopDefinition definition) {
        return openShop(id, definition, _ -> {});
    }

    /** Opens the shop, fills its connection pool and registers the pool with {@code metrics}. */
    public Shop openShop(ShopId id, ShopDefinition definition, ShopMetrics metrics) {
        return openShop(id, definition, pool -> metrics.observePool(definition.strategy(), pool));
    }

    private Shop openShop(ShopId id, ShopDefinition definition, Consumer<HikariConfig> poolConfigurer) {
        ShopPorts ports =
                new ShopPorts(id, definition.lock(), openPool(id, definition, poolConfigurer), this::getRedisClient);
        return Cleanup.undoOnFailure(ports::close, () -> new Shop(definition, ports));
    }

    public ShopLeases getLeases(ShopId id, ShopDefinition definition) {
        return getDatabase(definition).getLeases(id);
    }

    /**
     * Reads a shop's final state. The caller must have drained every instance. Any remaining reservation then belongs
     * to a killed instance, and is reconciled first, without waiting for its expiry.
     */
    public <T> T readFinalSnapshot(ShopId id, ShopDefinition definition, Function<StockSnapshot, T> reader) {
        if (definition.getStrategyType().traits().requiredResource() == Traits.RequiredResource.REDIS_COUNTER) {
            reconcileCounter(id, definition);
        }
        return readSnapshot(id, definition, reader);
    }

    private void reconcileCounter(ShopId id, ShopDefinition definition) {
        CounterPort counter = getRedisClient(0).getCounter(id);
        try {
            if (!counter.readState().settled()) {
                try (JdbcStockAccess stock = openPool(id, withOneConnection(definition), _ -> {})) {
                    new CounterReconciler(counter, stock).reconcileAll();
                }
            }
        } catch (AttemptFailedException failure) {
            Waits.checkInterrupted();
            throw new EnvironmentException("cannot reconcile the reservations of shop " + id, failure);
        }
    }

    private static ShopDefinition withOneConnection(ShopDefinition definition) {
        return new ShopDefinition(
                definition.strategy(),
                definition.stock(),
                definition.hold(),
                new PoolSettings(1, definition.pool().timeout(), 0),
                definition.retry(),
                definition.lock(),
                definition.database(),
                definition.admission());
    }

    /** Passes a snapshot of the shop's tables to {@code reader}. Modifies no data. */
    public <T> T readSnapshot(ShopId id, ShopDefinition definition, Function<StockSnapshot, T> reader) {
        return getDatabase(definition).readSnapshot(id, definition, reader);
    }

    DeadlockRecorder startDeadlockRecorder(ShopId id, ShopDefinition definition) {
        return getDatabase(definition).startDeadlockRecorder(id);
    }

    /** Removes a shop that this repository created or opened. Attempts every server, even if one fails. */
    public void removeShop(ShopId id, ShopDefinition definition) {
        try {
            getDatabase(definition).removeShop(id);
        } finally {
            // In parallel, so that the timeouts of unreachable nodes overlap.
            Waits.waitFor(CompletableFuture.allOf(IntStream.range(
                            0, definition.getStrategyType().traits().getRedisNodeCount())
                    .mapToObj(redisNodes::get)
                    .filter(Objects::nonNull)
                    .map(node -> CompletableFuture.runAsync(
                            () -> node.createKeyCleaner().removeKeys(id, definition), Thread::startVirtualThread))
                    .toArray(CompletableFuture[]::new)));
        }
    }

    @Override
    public void close() {
        databases.values().forEach(DatabaseServer::close);
        redisNodes.values().forEach(RedisServer::close);
    }
}
