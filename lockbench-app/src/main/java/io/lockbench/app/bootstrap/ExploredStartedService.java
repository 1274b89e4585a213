package io.lockbench.app.bootstrap;

import io.lockbench.adapters.http.ServiceAuditClient;
import io.lockbench.adapters.http.ServiceLoops;
import io.lockbench.adapters.http.ServiceRequests;
import io.lockbench.adapters.http.ServiceSessions;
import io.lockbench.adapters.http.ServiceTarget;
import io.lockbench.adapters.jdbc.ExploredServiceDatabase;
import io.lockbench.adapters.jdbc.HistorySpool;
import io.lockbench.adapters.process.Servers;
import io.lockbench.adapters.redis.ExploredRedis;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.explore.Actor;
import io.lockbench.domain.explore.RowChanges;
import io.lockbench.domain.explore.service.ExploredService;
import io.lockbench.domain.explore.service.ServerRequest;
import io.lockbench.domain.invariant.AuditIncompleteException;
import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.invariant.Violation;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.mix.ParameterSampler;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.order.OrderResult;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A started service, with its database and its Redis, while one variant is explored. */
final class ExploredStartedService implements ExploredService {
    /** Above the ids that a service's own initial data is likely to have. */
    private static final long ID_OFFSET = 1_000_000;

    private final ServiceSpec spec;
    private final StartedService service;
    private final ServiceRequests requests;
    private final ServiceTarget target;
    private final ServiceChecks checks;
    private final Map<String, @Nullable Object> initialState;
    private final Map<String, List<Counterexample>> baseline;
    private final Optional<ExploredServiceDatabase> database;
    private final Optional<ExploredRedis> redis;
    private final Cleanup cleanup = new Cleanup();

    /**
     * @param preparation gives the service its initial data, and logs the users in
     * @param servers provides the database of the checks if the service has none
     */
    ExploredStartedService(
            Settings settings,
            StartedService service,
            ServiceRequests requests,
            ServiceLoops loops,
            Supplier<ServiceSessions> preparation,
            Servers servers) {
        this.spec = (ServiceSpec) settings.workload();
        this.service = service;
        this.requests = requests;
        ServiceSessions sessions = preparation.get();
        this.checks =
                new ServiceChecks(spec, requests, sessions, new ServiceAuditClient(loops.main(), sessions), servers);
        this.initialState = spec.service().checks().isEmpty() ? Map.of() : checks.readState();
        this.baseline = checks.validateChecks(initialState);
        this.target = new ServiceTarget(loops, settings.storm().toLoadSpec(), sessions, ID_OFFSET);
        cleanup.addStep(target::close);
        this.database = service.getData()
                .findSandbox()
                .map(sandbox -> sandbox.openForExploration(() -> {
                    var _ = preparation.get();
                }));
        database.ifPresent(opened -> cleanup.addStep(opened::close));
        this.redis = service.getData().findDirectRedisUrl().map(ExploredRedis::new);
        redis.ifPresent(opened -> cleanup.addStep(opened::close));
    }

    @Override
    public void restoreState(boolean shiftsIds) {
        if (spec.service().restart()) {
            // The new processes may cache what they read at startup, so they must not see the previous schedule's data.
            service.stopInstances();
            restoreData(/* shiftsIds= */ false);
            service.restartInstances();
        }
        // After a restart, this reverts the writes of the startup.
        restoreData(shiftsIds);
    }

    private void restoreData(boolean shiftsIds) {
        database.ifPresent(opened -> opened.restoreState(shiftsIds));
        redis.ifPresent(ExploredRedis::restoreState);
    }

    @Override
    public void startActor(Actor actor, ParameterSampler sampler, Consumer<OrderResult> callback) {
        target.submitActor(
                actor.createOrder(spec.stock().quantity()),
                sampler,
                actor.getInstanceIndex(spec.instanceCount()),
                callback);
    }

    @Override
    public CompletableFuture<?> getFailure() {
        return target.getFailure();
    }

    @Override
    public Map<Long, List<Long>> findLockWaits(Set<Long> sessionIds) {
        return database.orElseThrow().findLockWaits(sessionIds);
    }

    @Override
    public Duration getDeadlockTimeout() {
        return database.orElseThrow().getDeadlockTimeout();
    }

    @Override
    public Reason classifyError(ServerRequest.ServerError error) {
        return database.map(opened -> opened.classifyError(error)).orElse(Reason.ERROR);
    }

    @Override
    public List<String> freezeLeases() {
        return redis.orElseThrow().freezeLeases();
    }

    @Override
    public void expireLease(String key) {
        redis.orElseThrow().expireLease(key);
    }

    @Override
    public RowChanges readChanges(Collection<String> statements) {
        return database.map(opened -> opened.readChanges(statements))
                .orElse(RowChanges.NONE)
                .plus(redis.map(ExploredRedis::readChanges).orElse(RowChanges.NONE));
    }

    @Override
    public List<String> listColumnNames() {
        return database.map(ExploredServiceDatabase::listColumnNames).orElse(List.of());
    }

    @Override
    public List<Violation> runChecks(ParameterSampler sampler, Map<Order, OrderResult> results) {
        if (spec.service().checks().isEmpty()) {
            return List.of();
        }
        OrderHistory history = new OrderHistory(spec.stock());
        try (HistorySpool spool = checks.createSpool(ID_OFFSET, sampler)) {
            results.forEach(history::recordCompletion);
            results.forEach(spool::recordCompletion);
            return checks.auditTrial(history, spool, initialState, baseline).violations();
        } catch (AuditIncompleteException e) {
            return e.getViolationsOrThrow();
        }
    }

    @Override
    public String redactSecrets(String text) {
        return requests.maskSecrets(text);
    }

    @Override
    public void close() {
        try (cleanup) {
            service.endTrial();
        }
    }
}
