package io.lockbench.app.bootstrap;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.http.GeneratorWarmUp;
import io.lockbench.adapters.http.ServiceAuditClient;
import io.lockbench.adapters.http.ServiceLoops;
import io.lockbench.adapters.http.ServiceRequests;
import io.lockbench.adapters.http.ServiceSessions;
import io.lockbench.adapters.http.ServiceSetupClient;
import io.lockbench.adapters.http.ServiceTarget;
import io.lockbench.adapters.jdbc.ConnectionFactory;
import io.lockbench.adapters.jdbc.HistorySpool;
import io.lockbench.adapters.jdbc.SessionScope;
import io.lockbench.adapters.process.ServerChoice;
import io.lockbench.adapters.process.Servers;
import io.lockbench.adapters.process.ServiceEnvironment;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Waits;
import io.lockbench.domain.activity.SessionMonitor;
import io.lockbench.domain.application.WorkloadProvider;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.fault.FaultPort;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.AuditCollector;
import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.invariant.EvidenceGap;
import io.lockbench.domain.metrics.Evidence;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.service.ServiceSettings;
import io.lockbench.domain.workload.service.ServiceVariables;
import io.lockbench.domain.workload.service.StockSource;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Resets the user's service and logs in before each trial, and audits it through its lookups, state and checks. */
final class ServiceWorkloadProvider implements WorkloadProvider {

    private final ServiceLoops loops = new ServiceLoops();
    private final Scenario scenario;
    private final Servers servers;
    private final Path scenarioDirectory;
    private final ServiceHost host;
    private final Set<ServiceSpec> validatedSpecs = new HashSet<>();

    /**
     * Order ids start after this one. It is an unseeded random value, because the service may still store ids from an earlier run. The range leaves
     * capacity for a billion orders in a 32-bit column.
     */
    private final long unsentId = ThreadLocalRandom.current().nextLong(1_000_000, 1_000_000_000);

    private long lastId = unsentId;

    /** By {@link #getDataKey} and product: the units of the previous trial's orders whose outcome is unknown. */
    private final Map<Object, Map<Integer, Long>> unknownUnitsByDataKey = new HashMap<>();

    private final Set<Object> loadedDataKeys = new HashSet<>();

    private boolean firstTrial = true;

    ServiceWorkloadProvider(Scenario scenario, Servers servers, Path scenarioDirectory, ServiceHost host) {
        this.host = host;
        this.scenario = scenario;
        this.servers = servers;
        this.scenarioDirectory = scenarioDirectory;
    }

    /**
     * Throws {@link InvalidInputException} if a program, an environment variable or a database URL that {@code scenario} requires
     * is missing.
     */
    static void checkScenario(Scenario scenario, ServerChoice choice, Path scenarioDirectory) {
        for (ServiceSpec spec : listSpecs(scenario)) {
            if (spec.isStartedService()) {
                ServiceEnvironment.checkCommand(spec.service().getCommand(), scenarioDirectory);
            }
            StockSource stock = spec.service().stock();
            if (new ServiceRequests(spec.service(), spec.parameters(), System::getenv)
                            .findDatabase()
                            .isEmpty()
                    && !spec.isStartedService()
                    && choice.findDatabaseUrl(spec.engine()).isEmpty()
                    && stock != null
                    && stock.sql() != null) {
                throw new InvalidInputException(
                        "service.stock.sql needs the service's database: set service.database or LOCKBENCH_%s_URL, or pass --%s-url"
                                .formatted(spec.engine().name(), spec.engine().getKey()));
            }
        }
    }

    /** Returns the engines of the variants that have checks, but no database of their own for them. */
    static List<DatabaseEngine> listCheckEngines(Scenario scenario) {
        return listSpecs(scenario).stream()
                .filter(spec ->
                        !spec.service().checks().isEmpty() && !spec.service().hasDatabase())
                .map(ServiceSpec::engine)
                .distinct()
                .toList();
    }

    private static List<ServiceSpec> listSpecs(Scenario scenario) {
        return scenario.variants().stream()
                .map(variant -> variant.settings().workload())
                .filter(ServiceSpec.class::isInstance)
                .map(ServiceSpec.class::cast)
                .distinct()
                .toList();
    }

    @Override
    public Map<String, String> readEnvironment() {
        return host.readEnvironment();
    }

    @Override
    public boolean isCold(Settings settings) {
        return host.isCold((ServiceSpec) settings.workload());
    }

    /** Returns a value that is equal for the variants that change the same data. */
    private static Object getDataKey(ServiceSpec spec) {
        return spec.isStartedService() ? spec.getProcessKey() : spec.service().urls();
    }

    @Override
    public OrderTrialFixture prepareTrial(Settings settings, long seed) {
        ServiceLease lease = host.beginTrial(settings);
        Cleanup cleanup = new Cleanup();
        cleanup.addStep(lease::close);
        return Cleanup.undoOnFailure(cleanup::close, () -> createFixture(settings, seed, lease, cleanup));
    }

    private OrderTrialFixture createFixture(Settings settings, long seed, ServiceLease lease, Cleanup cleanup) {
        ServiceSpec spec = (ServiceSpec) settings.workload();
        ServiceRequests requests = host.getRequests(spec);
        ServiceSessions sessions = new ServiceSetupClient(loops.main(), requests)
                .prepareSessions(settings.storm(), seed, new ResetStepRunner(requests, scenarioDirectory));
        ServiceAuditClient auditClient = new ServiceAuditClient(loops.main(), sessions);
        auditClient.validateRead();

        // After the reset, which may create the tables that the lookup and the checks read.
        if (validatedSpecs.add(spec)) {
            validateLookup(spec, sessions);
        }
        if (firstTrial) {
            validateOtherVariants(spec);
            GeneratorWarmUp.runWarmUp(loops, settings.storm(), spec);
            firstTrial = false;
        }

        long idOffset = lastId;
        ServiceStockAudit stockAudit = new ServiceStockAudit(
                spec,
                auditClient,
                requests.findDatabase()
                        .or(() -> servers.getChoice().findDatabaseUrl(spec.engine()))
                        .map(url -> Databases.createServiceDatabase(url, requests)),
                idOffset,
                seed);
        Map<Integer, Long> stockBefore = new TreeMap<>();
        stockAudit.readStock(stockBefore);
        ServiceChecks checks = createChecks(spec, sessions);
        Map<String, @Nullable Object> stateBefore = checks.readState();
        Map<String, List<Counterexample>> baseline = checks.validateChecks(stateBefore);
        lease.checkInitialState(stockBefore, stateBefore);
        if (lease.hasNewProcesses()) {
            unknownUnitsByDataKey.remove(getDataKey(spec));
        }

        HistorySpool spool = checks.createSpool(idOffset);
        cleanup.addStep(spool::close);
        ServiceTarget target = new ServiceTarget(loops, settings.storm().toLoadSpec(), sessions, idOffset);
        cleanup.addStep(target::close);
        target.openConnections(settings.storm().getExpectedInFlight());
        FaultPort faultPort = lease.beginLoad();
        // Collect now: a GC pause during a short load phase would dominate the measured latency.
        System.gc();

        Function<OrderHistory, Audit> auditor = history -> {
            lastId += history.getLastId();
            Waits.sleep(spec.service().settle());
            lease.endLoad(history, target.hasPendingOrders());
            AuditCollector collector = new AuditCollector();
            Object dataKey = getDataKey(spec);
            unknownUnitsByDataKey.put(
                    dataKey,
                    stockAudit.auditTrial(
                            history, stockBefore, unknownUnitsByDataKey.getOrDefault(dataKey, Map.of()), collector));
            collector.addAudit(() -> checks.auditTrial(history, spool, stateBefore, baseline));
            boolean reusesParameters = !loadedDataKeys.add(dataKey)
                    && !spec.canReset()
                    && !spec.parameters().isEmpty()
                    && !spec.service().checks().isEmpty();
            return reusesParameters ? collector.toAudit().withGap(EvidenceGap.REUSED_PARAMETERS) : collector.toAudit();
        };
        OrderTrialFixture fixture = new OrderTrialFixture(
                        target, spec.stock(), faultPort, auditor, _ -> Evidence.NONE, cleanup)
                .useOperations(spec.getMix(), spool);
        requests.findDatabase().ifPresent(url -> fixture.useSessionMonitor(() -> openSessionMonitor(spec, url)));
        return fixture;
    }

    /** {@code url} is that of the service's database, with no proxy. */
    private SessionMonitor openSessionMonitor(ServiceSpec spec, ServerUrl url) {
        boolean hasSandbox = host.findAdminUrl(spec).isPresent();
        ConnectionFactory admin =
                Databases.createConnectionFactory(host.findAdminUrl(spec).orElse(url));
        return admin.dialect()
                .getMonitor()
                .openSessionMonitor(admin, url, hasSandbox ? new SessionScope.Account() : new SessionScope.Database());
    }

    private ServiceChecks createChecks(ServiceSpec spec, ServiceSessions sessions) {
        ServiceRequests requests = host.getRequests(spec);
        return new ServiceChecks(spec, requests, sessions, new ServiceAuditClient(loops.main(), sessions), servers);
    }

    private void validateLookup(ServiceSpec spec, ServiceSessions sessions) {
        if (spec.service().order() != null) {
            new ServiceAuditClient(loops.main(), sessions)
                    .validateLookup(unsentId, spec.stock().quantity());
        }
    }

    /**
     * Validates what needs neither a variant's own reset nor its login, so that a mistake is found before any load. Its
     * first trial validates the rest.
     */
    private void validateOtherVariants(ServiceSpec current) {
        for (ServiceSpec spec : listSpecs(scenario)) {
            ServiceSettings service = spec.service();
            if (spec.equals(current)
                    || (spec.isStartedService() && !spec.getProcessKey().equals(current.getProcessKey()))
                    || !service.login().isEmpty()
                    || !ServiceVariables.listCaptureNames(service.listResetRequests())
                            .isEmpty()) {
                continue;
            }
            ServiceSessions sessions = ServiceSessions.createAnonymous(host.getRequests(spec));
            validateLookup(spec, sessions);
            if (!service.hasDatabase()
                    || (Objects.equals(service.database(), current.service().database())
                            && service.listResetSteps().equals(current.service().listResetSteps()))) {
                Map<String, @Nullable Object> unreadState = new HashMap<>();
                service.state().keySet().forEach(name -> unreadState.put(name, null));
                createChecks(spec, sessions).validateChecks(unreadState);
            }
        }
    }

    @Override
    public void close() {
        try (host) {
            loops.close();
        }
    }
}
