package io.lockbench.app.bootstrap;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.adapters.inprocess.DirectTarget;
import io.lockbench.adapters.jdbc.HistorySpool;
import io.lockbench.adapters.jdbc.JdbcTransactions;
import io.lockbench.adapters.jdbc.SqlSandbox;
import io.lockbench.adapters.process.Servers;
import io.lockbench.domain.application.WorkloadProvider;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.metrics.Evidence;
import io.lockbench.domain.workload.SqlSpec;
import io.lockbench.domain.workload.mix.ParameterSampler;
import io.lockbench.domain.workload.order.HistoryRows;
import io.lockbench.domain.workload.order.OrderProcessor;
import io.lockbench.domain.workload.sql.CheckAuditor;
import io.lockbench.domain.workload.sql.SqlSettings;
import io.lockbench.domain.workload.sql.SqlShop;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Creates separate schemas and a connection pool for each trial of a user-defined transaction. */
record SqlWorkloadProvider(Network network) implements WorkloadProvider {
    /**
     * If the variants differ in their setup, probe or checks, runs those of each variant now, so that invalid SQL is
     * found before any load. Otherwise the first {@link #prepareTrial} finds it.
     */
    static SqlWorkloadProvider createValidated(Servers servers, Scenario scenario) {
        SqlWorkloadProvider provider = new SqlWorkloadProvider(new Network(servers, scenario));
        return Cleanup.undoOnFailure(provider::close, () -> {
            provider.validateVariants(scenario);
            return provider;
        });
    }

    private void validateVariants(Scenario scenario) {
        Map<List<?>, SqlSpec> specsByUntimedSql = new LinkedHashMap<>();
        for (Variant variant : scenario.variants()) {
            SqlSpec spec = (SqlSpec) variant.settings().workload();
            specsByUntimedSql.putIfAbsent(
                    List.of(
                            spec.engine(),
                            spec.getSqlOrEmpty(),
                            spec.transaction().setup(),
                            spec.parameters()),
                    spec);
        }
        if (specsByUntimedSql.size() > 1) {
            for (SqlSpec spec : specsByUntimedSql.values()) {
                SqlSandbox sandbox = createSandbox(spec);
                try (Cleanup cleanup = new Cleanup()) {
                    cleanup.addStep(sandbox::close);
                    initializeSandbox(sandbox, spec);
                }
            }
        }
    }

    @Override
    public Map<String, String> readEnvironment() {
        return EnvironmentInfo.collectDatabaseProperties(
                network.servers,
                network.getRoutes().databases().stream()
                        .map(DatabaseRoute::adminUrl)
                        .toList());
    }

    @Override
    public OrderTrialFixture prepareTrial(Settings settings, long seed) {
        SqlSpec spec = (SqlSpec) settings.workload();

        SqlSettings sql = spec.getSqlOrEmpty();
        SqlSandbox sandbox = createSandbox(spec);
        Cleanup cleanup = new Cleanup();
        cleanup.addStep(sandbox::close);
        return Cleanup.undoOnFailure(cleanup::close, () -> {
            Map<String, List<Counterexample>> baseline = initializeSandbox(sandbox, spec);
            JdbcTransactions database = new JdbcTransactions(
                    sandbox,
                    spec,
                    network.getRoutes().getDatabase(spec.engine()).orderUrl());
            cleanup.addStep(database::closeConnections);

            FaultInjector faultInjector = new FaultInjector(network, spec.engine());
            cleanup.addStep(faultInjector::close);
            faultInjector.prepareFaults(settings);
            OrderProcessor processor = new OrderProcessor(spec.hold(), spec.stock(), spec.retry(), spec.admission());
            cleanup.addStep(processor::close);
            SqlShop shop =
                    new SqlShop(spec.compileOperations(), new ParameterSampler(spec.parameters()), database, processor);
            DirectTarget target = new DirectTarget(
                    shop, settings.getThreads(), settings.storm().getExpectedInFlight());
            cleanup.addStep(target::close);

            HistorySpool spool = createSpool(spec);
            cleanup.addStep(spool::close);
            CheckAuditor checks = new CheckAuditor(sql.checks(), spec.engine());
            return new OrderTrialFixture(
                            target,
                            spec.stock(),
                            faultInjector,
                            history -> shop.auditTrial(() -> sandbox.callWithChecks(
                                    spool,
                                    session -> checks.auditTrial(
                                            session,
                                            CheckAuditor.createVariables(history::countOrders),
                                            history,
                                            baseline))),
                            _ -> Evidence.NONE.withProbeRows(Optional.ofNullable(sql.probe())
                                    .flatMap(sandbox::countExaminedRows)
                                    .orElse(null)),
                            cleanup)
                    .useOperations(spec.getMix(), spool)
                    .useSessionMonitor(sandbox::openSessionMonitor);
        });
    }

    @Override
    public void close() {
        network.close();
    }

    private SqlSandbox createSandbox(SqlSpec spec) {
        return new SqlSandbox(
                Databases.createConnectionFactory(
                        network.getRoutes().getDatabase(spec.engine()).adminUrl()),
                spec.listSetupItems(),
                requireNonNullElse(spec.transaction().schemas(), 0));
    }

    /** Runs the setup, and then the probe and each check once. Returns the checks' counterexamples. */
    private static Map<String, List<Counterexample>> initializeSandbox(SqlSandbox sandbox, SqlSpec spec) {
        SqlSettings sql = spec.getSqlOrEmpty();
        sandbox.createSchemas();
        if (sql.probe() != null) {
            sandbox.validateProbe(sql.probe());
        }
        try (HistorySpool emptyHistory = createSpool(spec)) {
            return sandbox.callWithChecks(
                    emptyHistory,
                    session -> new CheckAuditor(sql.checks(), spec.engine())
                            .validateChecks(session, CheckAuditor.createVariables(_ -> 0)));
        }
    }

    private static HistorySpool createSpool(SqlSpec spec) {
        return new HistorySpool(
                new HistoryRows(spec.getMix(), List.of(), 0),
                new CheckAuditor(spec.getSqlOrEmpty().checks(), spec.engine()),
                new ParameterSampler(spec.parameters()).getSecretNames());
    }
}
