package io.lockbench.adapters.jdbc;

import static java.util.Objects.requireNonNull;

import io.lockbench.domain.Waits;
import io.lockbench.domain.explore.LockWaits;
import io.lockbench.domain.explore.RowChanges;
import io.lockbench.domain.explore.sql.ExplorationDatabase;
import io.lockbench.domain.explore.sql.SideEffects;
import io.lockbench.domain.invariant.AuditIncompleteException;
import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.invariant.Violation;
import io.lockbench.domain.workload.SqlSpec;
import io.lockbench.domain.workload.mix.ParameterSampler;
import io.lockbench.domain.workload.order.HistoryRows;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.sql.CheckAuditor;
import io.lockbench.domain.workload.sql.CheckPort;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The sandbox of one variant that is explored. */
public final class JdbcExplorationDatabase implements ExplorationDatabase {
    private final SqlSpec spec;
    private final SqlSandbox sandbox;
    private final Runnable sandboxCloser;
    private final CheckAuditor checks;
    private final SideEffects sideEffects;
    private final boolean changesSession;
    private final Map<Character, ActorConnections> connectionsByActor = new ConcurrentHashMap<>();

    /** In the order of their opening. */
    private final List<Runnable> closeActions = new ArrayList<>();

    private final ExplorationSupport support;
    private final SandboxState state;
    private final Map<String, List<Counterexample>> baseline;
    private @Nullable PooledConnection checkConnection;
    private volatile UserSessionFactory sessions;

    /** The schemas of {@code sandbox} must exist. {@code sandboxCloser} runs in {@link #close}. */
    public JdbcExplorationDatabase(SqlSandbox sandbox, SqlSpec spec, Runnable sandboxCloser) {
        this.sandboxCloser = sandboxCloser;
        this.spec = spec;
        this.sandbox = sandbox;
        this.checks = new CheckAuditor(spec.getSqlOrEmpty().checks(), spec.engine());
        this.sideEffects = new SideEffects(spec);
        this.changesSession = sideEffects.mayChangeSession();
        this.sessions = new UserSessionFactory(sandbox, spec.transaction());
        this.support = sandbox.openExplorationSupport();
        closeActions.add(support::close);
        try {
            PooledConnection control = sandbox.openControlConnection(support.getPlanCacheProperties());
            closeActions.add(control::abortConnection);
            this.state = callDatabase("copy the tables", () -> createState(control));
            this.baseline = checks.checks().isEmpty()
                    ? Map.of()
                    : callWithChecks(
                            new ParameterSampler(spec.parameters()),
                            Map.of(),
                            port -> checks.validateChecks(port, CheckAuditor.createVariables(_ -> 0)));
        } catch (RuntimeException e) {
            closeActions.reversed().forEach(Runnable::run);
            throw e;
        }
    }

    private SandboxState createState(PooledConnection control) {
        List<SandboxTable> tables = support.listTables(control);
        TableRestorer restorer = sideEffects.mayChangeSchema()
                ? null
                : support.createRestorer(control, tables, /* keepsIdBlocks= */ false)
                        .orElse(null);
        return new SandboxState(sandbox, support, control, tables, restorer, () -> {
            support.listSchemas(control)
                    .forEach(schema -> control.executeStatement(
                            control.getDialect().getSyntax().formatDropSchema(schema)));
            sandbox.getConfinedConnections().runOnNewConnection("run the setup", sandbox::runSetup);
        });
    }

    private <T> T callDatabase(String purpose, Supplier<T> action) {
        return sandbox.getConfinedConnections().translateFailure(purpose, action);
    }

    @Override
    public void restoreState(boolean shiftsIds) {
        sessions = callDatabase("restore the tables", () -> {
            state.restoreState(shiftsIds);
            return new UserSessionFactory(sandbox, spec.transaction());
        });
    }

    @Override
    public Connections getConnections(char actor) {
        return connectionsByActor.computeIfAbsent(
                actor,
                _ -> new ActorConnections(
                        sandbox,
                        support,
                        spec.lock().timeout(),
                        sideEffects.allowsPlanCache() ? support.getPlanCacheProperties() : Map.of(),
                        () -> sessions,
                        () -> changesSession || state.hasUnwrittenTable()));
    }

    @Override
    public LockWaits findLockWaits(Set<Character> actors) {
        Map<Long, Character> actorsBySessionId = new HashMap<>();
        actors.forEach(actor -> requireNonNull(connectionsByActor.get(actor))
                .listSessionIds()
                .forEach(id -> actorsBySessionId.put(id, actor)));
        return LockWaits.fromSessions(support.findLockWaits(actorsBySessionId.keySet()), actorsBySessionId);
    }

    @Override
    public Duration getDeadlockTimeout() {
        return support.getDeadlockTimeout();
    }

    @Override
    public RowChanges readChanges() {
        return callDatabase("read the tables", () -> state.readChanges(_ -> false));
    }

    @Override
    public List<String> listColumnNames() {
        return state.listColumnNames();
    }

    @Override
    public List<Violation> runChecks(ParameterSampler sampler, Map<Order, OrderResult> results) {
        OrderHistory history = new OrderHistory(spec.stock());
        results.forEach(history::recordCompletion);
        try {
            return callWithChecks(
                            sampler,
                            results,
                            port -> checks.auditTrial(
                                    port, CheckAuditor.createVariables(history::countOrders), history, baseline))
                    .violations();
        } catch (AuditIncompleteException e) {
            return e.getViolationsOrThrow();
        }
    }

    private <T> T callWithChecks(
            ParameterSampler sampler, Map<Order, OrderResult> results, Function<CheckPort, T> action) {
        try (HistorySpool spool = new HistorySpool(
                new HistoryRows(spec.getMix(), sampler, List.of(), 0), checks, sampler.getSecretNames())) {
            results.forEach(spool::recordCompletion);
            if (!state.canReadAllRows()) {
                return sandbox.callWithChecks(spool, action);
            }
            if (checkConnection == null) {
                checkConnection = sandbox.openControlConnection(Map.of());
                closeActions.add(checkConnection::abortConnection);
            }
            PooledConnection connection = checkConnection;
            return callDatabase("run the checks", () -> {
                try {
                    return action.apply(sandbox.createChecks(connection, spool));
                } finally {
                    // Its locks would block the restore.
                    connection.getTransactionControl().rollback();
                }
            });
        }
    }

    @Override
    public void abortConnections() {
        connectionsByActor.values().forEach(ActorConnections::abortConnections);
        connectionsByActor.clear();
        state.stopRestoring();
    }

    @Override
    public void close() {
        Waits.runUninterruptibly(() -> {
            abortConnections();
            closeActions.reversed().forEach(Runnable::run);
            sandboxCloser.run();
        });
    }
}
