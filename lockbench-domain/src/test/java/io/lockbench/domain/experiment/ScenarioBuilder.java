package io.lockbench.domain.experiment;

import io.lockbench.domain.Origin;
import io.lockbench.domain.fault.Fault;
import io.lockbench.domain.load.ProbeSettings;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.workload.Deployment;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.StockSpec;
import io.lockbench.domain.workload.WorkloadSpec;
import io.lockbench.domain.workload.order.AdmissionSettings;
import io.lockbench.domain.workload.order.Backoff;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.DatabaseSettings;
import io.lockbench.domain.workload.order.Hold;
import io.lockbench.domain.workload.order.LockSettings;
import io.lockbench.domain.workload.order.PoolSettings;
import io.lockbench.domain.workload.order.RetrySettings;
import io.lockbench.domain.workload.order.StockSettings;
import io.lockbench.domain.workload.service.Outcomes;
import io.lockbench.domain.workload.service.RequestTemplate;
import io.lockbench.domain.workload.service.ResetStep;
import io.lockbench.domain.workload.service.ResponseMatcher;
import io.lockbench.domain.workload.service.ServiceSettings;
import io.lockbench.domain.workload.service.StockSource;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Builds a scenario for tests. A variant takes the settings that are current when it is added. */
public final class ScenarioBuilder {
    private static final Duration DEADLINE = Duration.ofSeconds(30);

    public StormSettings storm = createBurst(100);
    public ProbeSettings probe = new ProbeSettings(0, Duration.ZERO, DEADLINE);
    public StockSettings stock = new StockSettings(1, 1_000_000_000, 1, StockSettings.Keys.UNIFORM, 1);
    public Duration hold = Duration.ofMillis(10);
    public Duration warmup = Duration.ZERO;
    public Deployment.Threads threads = Deployment.Threads.VIRTUAL;
    public DatabaseEngine engine = DatabaseEngine.MYSQL;
    public int poolSize = 10;
    public List<Fault> faults = List.of();
    public Map<String, String> variedSettings = Map.of();
    public StockSource stockSource;
    public int repeats = 3;
    public long seed = 1;
    public List<String> expectations = List.of();
    public List<String> limits = List.of();

    private final List<Variant> variants = new ArrayList<>();

    public static ScenarioBuilder withStrategies(String... strategies) {
        return new ScenarioBuilder().addStrategies(strategies);
    }

    public static StormSettings createBurst(int orderCount) {
        return new StormSettings((long) orderCount, orderCount, null, null, null, null, DEADLINE);
    }

    public static StormSettings createOpenLoop(double ordersPerSecond, Duration duration) {
        return new StormSettings(null, null, duration, ordersPerSecond, null, null, DEADLINE);
    }

    public ScenarioBuilder applyChanges(Consumer<ScenarioBuilder> customizer) {
        customizer.accept(this);
        return this;
    }

    public ScenarioBuilder addStrategies(String... strategies) {
        Stream.of(strategies).forEach(strategy -> addStrategy(strategy, strategy));
        return this;
    }

    public ScenarioBuilder addStrategy(String variantName, String strategy) {
        ShopDefinition shop = new ShopDefinition(
                strategy,
                stock,
                Hold.of(hold),
                new PoolSettings(poolSize, DEADLINE, 0),
                new RetrySettings(Backoff.FULL_JITTER, Duration.ofMillis(10), Duration.ofMillis(200), null),
                new LockSettings(Duration.ofSeconds(8), DEADLINE, false, false, false),
                new DatabaseSettings(engine, engine.getDefaultIsolation(), false, false, 16),
                new AdmissionSettings(null, 0));
        return addVariant(variantName, new StockSpec(shop, new Deployment(Deployment.Via.HTTP, threads, 1)));
    }

    /** Adds a user's service, whose URL is derived from {@code variantName}. */
    public ScenarioBuilder addService(String variantName, boolean hasReset) {
        ServiceSettings service = new ServiceSettings(
                List.of("http://127.0.0.1:1/" + variantName),
                List.of(),
                Map.of(),
                null,
                false,
                null,
                Map.of(),
                null,
                hasReset
                        ? new ResetStep(
                                null, "/reset", null, Map.of(), Map.of(), Map.of(), null, List.of(), Origin.UNKNOWN)
                        : null,
                List.of(),
                List.of(),
                new RequestTemplate(null, "/orders", null),
                Map.of(),
                null,
                new Outcomes(ResponseMatcher.listOf("201"), List.of(), List.of(), List.of(), null),
                stockSource,
                null,
                Map.of(),
                Map.of(),
                Duration.ZERO,
                Origin.UNKNOWN);
        return addVariant(variantName, new ServiceSpec(engine, service, Map.of(), stock));
    }

    private ScenarioBuilder addVariant(String name, WorkloadSpec workload) {
        Variant variant = Variant.of(
                name, variedSettings, new Settings(workload, storm, probe, Duration.ZERO, faults, warmup, null));
        variants.add(limits.isEmpty() ? variant : variant.withRate(100));
        return this;
    }

    public Scenario buildScenario() {
        return new Scenario(
                "test",
                "",
                List.copyOf(variants),
                repeats,
                seed,
                expectations,
                limits,
                List.of(),
                List.of("lockbench", "run", "test"));
    }
}
