package io.lockbench.domain.explore.sql;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.explore.Actor;
import io.lockbench.domain.explore.Execution;
import io.lockbench.domain.explore.ExplorationTarget;
import io.lockbench.domain.explore.RowChanges;
import io.lockbench.domain.invariant.Violation;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.SqlSpec;
import io.lockbench.domain.workload.mix.ParameterSampler;
import io.lockbench.domain.workload.order.AdmissionSettings;
import io.lockbench.domain.workload.order.Backoff;
import io.lockbench.domain.workload.order.Hold;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderProcessor;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.order.RetrySettings;
import io.lockbench.domain.workload.sql.Branch;
import io.lockbench.domain.workload.sql.CompiledOperation;
import io.lockbench.domain.workload.sql.SqlOrderRunner;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Runs the operations of a sql scenario as actors. */
public final class SqlExplorationTarget implements ExplorationTarget {
    private static final int MAX_CACHED_RESULT_COUNT = 10_000;

    private final SqlSpec spec;
    private final ExplorationDatabase database;
    private final List<CompiledOperation> operations;
    private final List<List<Branch>> branches;
    private final OrderProcessor processor;
    private final boolean mayUseRandomValues;
    private final ExecutorService executor = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("actor").factory());

    /** By the actors, their outcomes and the final rows, which are all that a check can read. */
    private final Map<List<?>, List<Violation>> checkResults = new HashMap<>();

    private final Set<String> blockingStatements = new HashSet<>();

    /** Takes ownership of {@code database}. {@code spec} includes the exploration's setup. */
    public SqlExplorationTarget(SqlSpec spec, int actorCount, ExplorationDatabase database) {
        this.spec = spec;
        this.database = database;
        this.operations = spec.compileOperations();
        this.branches = operations.stream().map(CompiledOperation::listBranches).toList();
        RetrySettings retry = new RetrySettings(
                Backoff.NONE,
                spec.retry().base(),
                spec.retry().cap(),
                requireNonNullElse(spec.retry().attempts(), actorCount));
        this.processor = new OrderProcessor(Hold.NONE, spec.stock(), retry, new AdmissionSettings(null, 0));
        this.mayUseRandomValues = new SideEffects(spec).mayUseRandomValues();
    }

    @Override
    public Execution startExecution(List<Actor> actors, boolean shiftsIds, long deadlineNanos) {
        database.restoreState(shiftsIds);
        ParameterSampler sampler = Actor.createSampler(spec.parameters(), actors);
        SqlOrderRunner runner = new SqlOrderRunner(operations, sampler, processor);
        SqlExecution execution = new SqlExecution(
                database,
                blockingStatements,
                (results, changes) -> Stream.concat(
                                runChecks(actors, sampler, results, changes).stream(),
                                runner.createAudit().violations().stream())
                        .toList(),
                deadlineNanos);
        UnaryOperator<String> redactor = sampler.getSecretNames().isEmpty()
                ? UnaryOperator.identity()
                : text -> actors.stream()
                        .reduce(
                                text,
                                (masked, actor) -> sampler.maskSecrets(masked, 0, actor.getOrderId()),
                                (_, later) -> later);
        try {
            for (Actor actor : actors) {
                execution.startActor(
                        new SqlActor(
                                actor,
                                actor.createOrder(spec.stock().quantity()),
                                branches.get(actor.operationIndex()),
                                database.getConnections(actor.name()),
                                redactor,
                                execution.getListener()),
                        runner,
                        executor);
            }
            execution.waitUntilPaused();
        } catch (RuntimeException e) {
            execution.close();
            throw e;
        }
        return execution;
    }

    private List<Violation> runChecks(
            List<Actor> actors, ParameterSampler sampler, Map<Order, OrderResult> results, RowChanges changes) {
        if (spec.getCheckNames().isEmpty()) {
            return List.of();
        }
        if (checkResults.size() == MAX_CACHED_RESULT_COUNT) {
            checkResults.clear();
        }
        List<Status> statuses =
                results.values().stream().map(OrderResult::getStatus).toList();
        return checkResults.computeIfAbsent(
                List.of(actors, statuses, changes), _ -> database.runChecks(sampler, results));
    }

    @Override
    public boolean usesVariable(String operationName, String variableName) {
        return getOperation(operationName).usesVariable(variableName);
    }

    @Override
    public List<Branch> listBranches(String operationName) {
        return getOperation(operationName).listBranches();
    }

    private CompiledOperation getOperation(String name) {
        return operations.stream()
                .filter(operation -> operation.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public List<String> listColumnNames() {
        return database.listColumnNames();
    }

    @Override
    public boolean mayUseRandomValues() {
        return mayUseRandomValues;
    }

    /** MySQL's named locks are shared by the whole server, and PostgreSQL's by a database, which may be the user's. A random setup differs. */
    @Override
    public boolean canRunBesideCopy() {
        return !mayUseRandomValues && operations.stream().noneMatch(CompiledOperation::canTakeSessionLock);
    }

    @Override
    public void close() {
        executor.shutdown();
        database.close();
    }
}
