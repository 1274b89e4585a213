package io.lockbench.app.web;

import io.lockbench.adapters.jdbc.ShopLeases;
import io.lockbench.adapters.metrics.ShopMetrics;
import io.lockbench.app.bootstrap.Cleanup;
import io.lockbench.app.bootstrap.ShopRepository;
import io.lockbench.domain.Durations;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.stock.StockSnapshot;
import io.lockbench.domain.workload.stock.shop.Shop;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import io.lockbench.domain.workload.stock.strategy.PeriodicTask;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/**
 * The shops for which this instance has a connection pool: those it created, and those it loaded from the database on
 * request. It holds a lease on each shop created through the API, and removes the data automatically only after the
 * last lease has ended.
 */
final class OpenShops implements AutoCloseable {
    static final int MAX_SHOP_COUNT = 16;

    private static final int MAX_RETAINED_ID_COUNT = 1_000;
    private static final Logger LOG = LoggerFactory.getLogger(OpenShops.class);

    private final Supplier<ShopRepository> shops;
    private final @Nullable ShopMetrics metrics;
    private final Duration idleTimeout;
    private final Duration leaseDuration;
    private final String instanceId = UUID.randomUUID().toString();
    private final Map<String, Entry> entriesById = new ConcurrentHashMap<>();
    /** Shops closed on this instance but not yet removed. Polled, because the last lease holder may be killed. */
    private final Map<ShopId, ShopDefinition> closedShops = new HashMap<>();
    /**
     * Ids of shops that another instance removed while they were open on this one. A client that sends DELETE to every
     * instance expects 204 from each.
     */
    private final SequencedSet<String> idsRemovedElsewhere = new LinkedHashSet<>();

    private final PeriodicTask expiryTask;

    private record Entry(ShopId id, Shop shop, boolean leased, AtomicLong lastUsedNanos) {}

    /** {@code shops} is evaluated lazily, so that the app and the servers can start concurrently. */
    OpenShops(Supplier<ShopRepository> shops, @Nullable ShopMetrics metrics, Duration idleTimeout) {
        this.shops = shops;
        this.metrics = metrics;
        this.idleTimeout = idleTimeout;
        // The margin lets a lease outlast a pause of this process or an outage of the database.
        this.leaseDuration = idleTimeout.plus(Durations.MINUTE);
        this.expiryTask = new PeriodicTask(Duration.ofSeconds(1), this::expireShops);
    }

    synchronized ShopId createShop(ShopDefinition definition) {
        checkShopLimit();
        ShopId id = shops.get().createShop(definition);
        return Cleanup.undoOnFailure(() -> shops.get().removeShop(id, definition), () -> {
            shops.get().getLeases(id, definition).createLease(instanceId, leaseDuration);
            return openEntry(id, definition, /* leased= */ true).id();
        });
    }

    Shop getShop(String id) {
        return getEntry(id).shop();
    }

    OrderResult placeOrder(Shop shop, Order order) {
        OrderResult outcome = shop.placeOrder(order);
        if (metrics != null) {
            metrics.recordOrder(shop.getDefinition().strategy(), outcome);
        }
        return outcome;
    }

    Set<String> listIds() {
        return Collections.unmodifiableSet(entriesById.keySet());
    }

    <T> T readSnapshot(String id, Function<StockSnapshot, T> reader) {
        Entry entry = getEntry(id);
        return entry.shop()
                .readIfIdle(
                        () -> shops.get().readSnapshot(entry.id(), entry.shop().getDefinition(), reader))
                .orElseThrow(
                        () -> new ResponseStatusException(
                                HttpStatus.CONFLICT,
                                "orders are in flight on this instance or another; wait for them, or drain every instance first"));
    }

    synchronized void removeShop(String id) {
        if (idsRemovedElsewhere.remove(id)) {
            return;
        }
        Entry entry = getEntry(id);
        try {
            entry.shop().close();
            shops.get().removeShop(entry.id(), entry.shop().getDefinition());
        } finally {
            // Remove the entry last: otherwise a concurrent request would find the tables and reopen the shop.
            entriesById.remove(id);
        }
    }

    private Entry getEntry(String id) {
        Entry entry = entriesById.get(id);
        if (entry == null) {
            entry = loadEntry(id);
        }
        entry.lastUsedNanos().setOpaque(System.nanoTime());
        return entry;
    }

    private Entry loadEntry(String id) {
        ShopDefinition definition = Optional.of(id)
                .filter(ShopId::isValid)
                .flatMap(validId -> shops.get().findShop(new ShopId(validId)))
                .orElseThrow(OpenShops::createNotFoundError);
        synchronized (this) {
            Entry existingEntry = entriesById.get(id);
            if (existingEntry != null) {
                return existingEntry;
            }
            checkShopLimit();
            ShopId shopId = new ShopId(id);
            ShopLeases.State state = shops.get().getLeases(shopId, definition).renewLease(instanceId, leaseDuration);
            if (state == ShopLeases.State.ENDED) {
                throw createNotFoundError();
            }
            // If opening fails, the expiry task releases the lease.
            closedShops.put(shopId, definition);
            return openEntry(shopId, definition, state == ShopLeases.State.LEASED);
        }
    }

    private static ResponseStatusException createNotFoundError() {
        return new ResponseStatusException(HttpStatus.NOT_FOUND, "no such shop exists; it may have expired");
    }

    private void checkShopLimit() {
        if (entriesById.size() >= MAX_SHOP_COUNT) {
            throw new ResponseStatusException(
                    HttpStatus.TOO_MANY_REQUESTS, MAX_SHOP_COUNT + " shops are open, which is the limit; delete one");
        }
    }

    private Entry openEntry(ShopId id, ShopDefinition definition, boolean leased) {
        Shop shop = metrics == null
                ? shops.get().openShop(id, definition)
                : shops.get().openShop(id, definition, metrics);
        Entry entry = new Entry(id, shop, leased, new AtomicLong(System.nanoTime()));
        entriesById.put(id.value(), entry);
        closedShops.remove(id);
        return entry;
    }

    private synchronized void expireShops() {
        for (Entry entry : entriesById.values()) {
            if (entry.shop().getInFlightCount() > 0) {
                entry.lastUsedNanos().set(System.nanoTime());
            }
            if (System.nanoTime() - entry.lastUsedNanos().get() > idleTimeout.toNanos()) {
                closeEntry(entry);
            } else if (entry.leased()) {
                renewLease(entry);
            }
        }
        closedShops.entrySet().removeIf(shop -> removeIfUnused(shop.getKey(), shop.getValue()));
    }

    private void renewLease(Entry entry) {
        try {
            if (shops.get().getLeases(entry.id(), entry.shop().getDefinition()).renewLease(instanceId, leaseDuration)
                    == ShopLeases.State.ENDED) {
                // Orders on this instance may have recreated Redis keys, so the removal is repeated.
                closeEntry(entry);
                idsRemovedElsewhere.add(entry.id().value());
                if (idsRemovedElsewhere.size() > MAX_RETAINED_ID_COUNT) {
                    idsRemovedElsewhere.removeFirst();
                }
            }
        } catch (EnvironmentException e) {
            logFailure(e);
        }
    }

    private void closeEntry(Entry entry) {
        // Remove the entry first, so that a concurrent request waits to reopen the shop instead of using a closed one.
        entriesById.remove(entry.id().value());
        if (entry.leased()) {
            closedShops.put(entry.id(), entry.shop().getDefinition());
        }
        entry.shop().close();
    }

    /** Releases the lease, and removes the shop if all leases have ended. Returns whether polling can stop. */
    private boolean removeIfUnused(ShopId id, ShopDefinition definition) {
        try {
            ShopLeases.State state = shops.get().getLeases(id, definition).releaseLease(instanceId);
            if (state == ShopLeases.State.ENDED) {
                shops.get().removeShop(id, definition);
            }
            return state != ShopLeases.State.LEASED;
        } catch (EnvironmentException e) {
            logFailure(e);
            return false;
        }
    }

    private static void logFailure(EnvironmentException failure) {
        if (!Thread.currentThread().isInterrupted()) {
            LOG.warn("{}", failure.getMessage());
        }
    }

    @Override
    public void close() {
        // Close before acquiring the monitor: the task may hold it while it waits for a server.
        expiryTask.close();
        synchronized (this) {
            entriesById.values().forEach(this::closeEntry);
            // In parallel, so that an unreachable server causes one timeout in total, not one per shop.
            try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
                closedShops.forEach((id, definition) -> executor.execute(() -> removeIfUnused(id, definition)));
            }
            closedShops.clear();
            shops.get().close();
        }
    }
}
