package io.lockbench.adapters.metrics;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.metrics.micrometer.MicrometerMetricsTrackerFactory;
import io.lockbench.domain.Names;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.order.OrderResult;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Meters for orders by strategy, and for each open pool. */
public final class ShopMetrics {
    private final MeterRegistry registry;
    private final Map<String, Meters> metersByStrategy = new ConcurrentHashMap<>();

    private record Meters(
            Map<Status, Counter> orderCounters,
            Counter attemptCounter,
            Counter deadlockCounter,
            Timer lockWaitTimer,
            Timer holdTimer) {}

    public ShopMetrics(MeterRegistry registry) {
        this.registry = registry;
    }

    /** Names the pool after its strategy and the lowest free number. HikariCP removes its meters when it closes. */
    public void observePool(String strategy, HikariConfig pool) {
        String name = IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> strategy + "-" + number)
                .filter(candidate -> registry.find("hikaricp.connections")
                                .tag("pool", candidate)
                                .gauge()
                        == null)
                .findFirst()
                .orElseThrow();
        pool.setPoolName(name);
        pool.setMetricsTrackerFactory(new MicrometerMetricsTrackerFactory(registry));
        // Register the counters now: a rate query needs an initial sample of zero.
        getMeters(strategy);
    }

    public void recordOrder(String strategy, OrderResult outcome) {
        Meters meters = getMeters(strategy);
        requireNonNull(meters.orderCounters().get(outcome.getStatus())).increment();
        meters.attemptCounter().increment(outcome.attempts());
        meters.deadlockCounter().increment(outcome.deadlocks());
        // Backoff time counts as lock wait, because a polling lock waits by backing off.
        meters.lockWaitTimer()
                .record(
                        outcome.timings().lockNanos()
                                + outcome.timings().databaseNanos()
                                + outcome.timings().backoffNanos(),
                        NANOSECONDS);
        meters.holdTimer().record(outcome.timings().holdNanos(), NANOSECONDS);
    }

    private Meters getMeters(String strategy) {
        return metersByStrategy.computeIfAbsent(strategy, this::registerMeters);
    }

    private Meters registerMeters(String strategy) {
        Map<Status, Counter> orders = new EnumMap<>(Status.class);
        for (Status status : Status.values()) {
            orders.put(
                    status,
                    registry.counter(
                            "lockbench.orders", "strategy", strategy, "outcome", Names.toExternalName(status)));
        }
        return new Meters(
                orders,
                registry.counter("lockbench.attempts", "strategy", strategy),
                registry.counter("lockbench.deadlocks", "strategy", strategy),
                registry.timer("lockbench.lock.wait", "strategy", strategy),
                registry.timer("lockbench.hold", "strategy", strategy));
    }
}
