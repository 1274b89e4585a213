package io.lockbench.adapters;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRootName;
import io.lockbench.domain.Durations;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Names;
import io.lockbench.domain.Validatable;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.explore.ExploreSettings;
import io.lockbench.domain.fault.Fault;
import io.lockbench.domain.load.ProbeSettings;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.workload.Deployment;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.SqlSpec;
import io.lockbench.domain.workload.StockSpec;
import io.lockbench.domain.workload.WorkloadSpec;
import io.lockbench.domain.workload.mix.Parameter;
import io.lockbench.domain.workload.order.AdmissionSettings;
import io.lockbench.domain.workload.order.Backoff;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.DatabaseSettings;
import io.lockbench.domain.workload.order.Hold;
import io.lockbench.domain.workload.order.LockSettings;
import io.lockbench.domain.workload.order.PoolSettings;
import io.lockbench.domain.workload.order.RetrySettings;
import io.lockbench.domain.workload.order.StockSettings;
import io.lockbench.domain.workload.service.ServiceSettings;
import io.lockbench.domain.workload.service.StartedServiceRules;
import io.lockbench.domain.workload.sql.SetupItem;
import io.lockbench.domain.workload.sql.SqlOperation;
import io.lockbench.domain.workload.sql.SqlSettings;
import io.lockbench.domain.workload.sql.Step;
import io.lockbench.domain.workload.sql.Transaction;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import io.lockbench.domain.workload.stock.strategy.StrategyName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The serialized form of a variant's settings in scenario files, {@code result.json} and the API: one flat set of keys
 * for all workloads. The presence of {@code service} or {@code transaction} selects the workload.
 */
@JsonRootName("Settings")
public record SettingsDocument(
        @JsonProperty("strategy") @StrategyName @Nullable String strategy,
        @JsonProperty("service") @Nullable ServiceSettings service,
        @JsonProperty("sql") @Nullable SqlSettings sql,
        @JsonProperty("transaction") @Nullable Transaction transaction,

        @JsonProperty("operations") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, SqlOperation> operations,

        @JsonProperty("parameters") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, Parameter> parameters,

        @JsonProperty("via") Deployment.Via via,
        @JsonProperty("threads") Deployment.Threads threads,
        @JsonProperty("instances") int instances,
        @JsonProperty("stock") StockSettings stock,
        @JsonProperty("hold") Hold hold,
        @JsonProperty("storm") StormSettings storm,
        @JsonProperty("probe") ProbeSettings probe,
        @JsonProperty("pool") PoolSettings pool,
        @JsonProperty("retry") RetrySettings retry,
        @JsonProperty("lock") LockSettings lock,
        @JsonProperty("database") DatabaseSettings database,
        @JsonProperty("admission") AdmissionSettings admission,
        @JsonProperty("latency") Duration latency,
        @JsonProperty("faults") List<Fault> faults,
        @JsonProperty("warmup") Duration warmup,
        @JsonProperty("explore") @Nullable ExploreSettings explore)
        implements Validatable {
    private static final int MAX_FAULT_COUNT = 20;

    // Format 1 stores every key, with these values for the keys that a workload does not use.
    private static final PoolSettings UNUSED_POOL = new PoolSettings(10, Duration.ofSeconds(30), 0);
    private static final RetrySettings UNUSED_RETRY =
            new RetrySettings(Backoff.FULL_JITTER, Duration.ofMillis(10), Duration.ofMillis(200), null);
    private static final LockSettings UNUSED_LOCK = new LockSettings(
            Duration.ofSeconds(8),
            Duration.ofSeconds(50),
            /* nowait= */ false,
            /* fair= */ false,
            /* watchdog= */ false);

    private static final AdmissionSettings UNUSED_ADMISSION = new AdmissionSettings(null, 0);

    public SettingsDocument {
        operations = requireNonNullElse(operations, Map.of());
        parameters = requireNonNullElse(parameters, Map.of());
    }

    public static SettingsDocument fromSettings(Settings settings) {
        ShopDefinition shop = settings.workload() instanceof StockSpec spec ? spec.shop() : null;
        SqlSpec sql = settings.workload() instanceof SqlSpec spec ? spec : null;
        // The keys that all workloads share with ShopDefinition.
        ShopDefinition shared = switch (settings.workload()) {
            case StockSpec spec -> spec.shop();
            case SqlSpec spec ->
                new ShopDefinition(
                        "",
                        spec.stock(),
                        spec.hold(),
                        spec.pool(),
                        spec.retry(),
                        spec.lock(),
                        createUnusedDatabase(spec.getEngine()),
                        spec.admission());
            case ServiceSpec spec ->
                new ShopDefinition(
                        "",
                        spec.stock(),
                        Hold.NONE,
                        UNUSED_POOL,
                        UNUSED_RETRY,
                        UNUSED_LOCK,
                        createUnusedDatabase(spec.getEngine()),
                        UNUSED_ADMISSION);
        };
        return new SettingsDocument(
                shop == null ? null : shop.strategy(),
                settings.workload() instanceof ServiceSpec spec ? spec.service().maskSecrets() : null,
                findSqlSettings(settings.workload()),
                sql == null ? null : sql.transaction(),
                sql == null ? Map.of() : sql.operations(),
                settings.workload().maskSecretParameters(),
                settings.getVia(),
                settings.getThreads(),
                settings.getInstanceCount(),
                shared.stock(),
                shared.hold(),
                settings.storm(),
                settings.probe(),
                shared.pool(),
                shared.retry(),
                shared.lock(),
                shared.database(),
                shared.admission(),
                settings.latency(),
                settings.faults(),
                settings.warmup(),
                settings.explore() == null
                        ? null
                        : settings.explore().maskValues(settings.workload().findSecretParameterNames()));
    }

    private static @Nullable SqlSettings findSqlSettings(WorkloadSpec workload) {
        return switch (workload) {
            case SqlSpec spec -> spec.sql();
            case ServiceSpec spec when !spec.setup().isEmpty() -> new SqlSettings(spec.setup(), null, Map.of());
            case ServiceSpec _, StockSpec _ -> null;
        };
    }

    private List<SetupItem> listSetupItems() {
        return sql == null ? List.of() : sql.setup();
    }

    /** Only the engine applies to every workload. */
    private static DatabaseSettings createUnusedDatabase(DatabaseEngine engine) {
        return new DatabaseSettings(
                engine, engine.getDefaultIsolation(), /* foreignKey= */ false, /* insertFirst= */ false, 16);
    }

    public Settings toSettings() {
        return new Settings(toWorkload(), storm, probe, latency, faults, warmup, explore);
    }

    private WorkloadSpec toWorkload() {
        if (service != null) {
            return new ServiceSpec(database.engine(), service, parameters, stock, listSetupItems(), instances);
        }
        if (transaction != null) {
            return new SqlSpec(
                    database.engine(),
                    sql,
                    transaction,
                    operations,
                    parameters,
                    stock,
                    hold,
                    threads,
                    pool,
                    retry,
                    lock,
                    admission);
        }
        return new StockSpec(
                new ShopDefinition(
                        requireNonNull(strategy, "strategy"), stock, hold, pool, retry, lock, database, admission),
                new Deployment(via, threads, instances));
    }

    @Override
    public void validateSettings() {
        InvalidSettingException.checkRange("instances", instances, 1, 8);

        InvalidSettingException.checkRange("warmup", warmup, Duration.ZERO, Durations.MINUTE);
        InvalidSettingException.rejectIf(
                instances > 1 && via == Deployment.Via.DIRECT,
                "instances",
                "above 1 needs via: http, because via: direct runs the shop in the LockBench process");
        InvalidSettingException.checkRange("latency", latency, Duration.ZERO, Duration.ofSeconds(1));
        InvalidSettingException.rejectIf(
                faults.size() > MAX_FAULT_COUNT,
                "faults",
                "has %s entries; the maximum is %s".formatted(faults.size(), MAX_FAULT_COUNT));
        InvalidSettingException.rejectIf(
                transaction != null && faults.stream().anyMatch(Fault::targetsInstance),
                "faults",
                "cannot pause or kill an instance, because the sql workload runs in the LockBench process. To lose its connections, use cut or cut-after-commit");
        faults.forEach(fault -> checkFault(fault, via, instances, storm));
        InvalidSettingException.rejectIf(
                faults.stream().filter(fault -> fault.kind().watchesCommits()).count() > 1,
                "faults",
                "can have only one entry of kind kill-after-commit or cut-after-commit");
        if (service != null) {
            service.checkAgainst(stock, probe);
        }
        if (service != null && service.isStarted()) {
            StartedServiceRules.checkSettings(service, listSetupItems(), latency, faults);
        }
        if (transaction != null) {
            checkSql(transaction);
        }
    }

    private static void checkFault(Fault fault, Deployment.Via via, int instanceCount, StormSettings storm) {
        String messagePrefix = "has " + Names.toExternalName(fault.kind());
        InvalidSettingException.rejectIf(
                fault.targetsInstance() && via == Deployment.Via.DIRECT,
                "faults",
                messagePrefix + ", which needs via: http, because via: direct starts no instance");
        InvalidSettingException.rejectIf(
                fault.getInstanceNumber() > instanceCount,
                "faults",
                messagePrefix + " for instance " + fault.getInstanceNumber() + ", but instances is " + instanceCount);
        InvalidSettingException.rejectIf(
                fault.kind() == Fault.Kind.KILL_AFTER_COMMIT && instanceCount > 1,
                "faults",
                messagePrefix
                        + ", which needs instances: 1, because the proxy cannot attribute a commit to an instance");
        InvalidSettingException.rejectIf(
                fault.after() != null && storm.getExpectedCount() == 0,
                "faults",
                messagePrefix + " with after, but the order count of the storm is unknown. Use at instead");
    }

    private void checkSql(Transaction transaction) {
        InvalidSettingException.rejectIf(
                transaction.steps().isEmpty() && operations.isEmpty(),
                "transaction.steps",
                "needs a value: the statements that each order runs");
        InvalidSettingException.rejectIf(
                !transaction.steps().isEmpty() && !operations.isEmpty(),
                "transaction.steps",
                "cannot be combined with operations. Make it one of them");
        InvalidSettingException.rejectIf(
                probe.rate() > 0 && (sql == null || sql.probe() == null),
                "probe.rate",
                "needs sql.probe, the query that the probe runs");
        boolean hasHoldStep = transaction.resolveOperations(operations).values().stream()
                .flatMap(operation -> operation.steps().stream())
                .anyMatch(Step::isHold);
        InvalidSettingException.rejectIf(
                hold.p50().isPositive() && !hasHoldStep,
                "hold",
                "has no effect, because no operation has a hold step. If only some variants have one, set hold in those");
        InvalidSettingException.rejectIf(
                !hasHoldStep && faults.stream().anyMatch(fault -> fault.kind() == Fault.Kind.SLOW_HOLD),
                "faults",
                "has slow-hold, which has no effect, because no operation has a hold step");
        InvalidSettingException.rejectIf(
                sql != null && !sql.checks().isEmpty() && transaction.schema() != Transaction.Schema.SHARED,
                "sql.checks",
                "run in the shared schema, which this transaction does not use. Use a wrong-result step instead");
    }
}
