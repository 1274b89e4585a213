package io.lockbench.domain.workload;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.load.ProbeSettings;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.workload.mix.OperationMix;
import io.lockbench.domain.workload.mix.Parameter;
import io.lockbench.domain.workload.mix.ParameterSampler;
import io.lockbench.domain.workload.order.AdmissionSettings;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.Hold;
import io.lockbench.domain.workload.order.LockSettings;
import io.lockbench.domain.workload.order.PoolSettings;
import io.lockbench.domain.workload.order.RetrySettings;
import io.lockbench.domain.workload.order.StockSettings;
import io.lockbench.domain.workload.sql.CheckAuditor;
import io.lockbench.domain.workload.sql.CompiledOperation;
import io.lockbench.domain.workload.sql.SetupItem;
import io.lockbench.domain.workload.sql.SetupScript;
import io.lockbench.domain.workload.sql.SetupStatement;
import io.lockbench.domain.workload.sql.SqlOperation;
import io.lockbench.domain.workload.sql.SqlSettings;
import io.lockbench.domain.workload.sql.Transaction;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A user-defined transaction that runs in LockBench's process.
 *
 * @param operations empty if {@code transaction} has the steps
 * @param sql null if the scenario has no setup script, probe or check
 */
public record SqlSpec(
        DatabaseEngine engine,
        @Nullable SqlSettings sql,
        Transaction transaction,
        Map<String, SqlOperation> operations,
        Map<String, Parameter> parameters,
        StockSettings stock,
        Hold hold,
        Deployment.Threads threads,
        PoolSettings pool,
        RetrySettings retry,
        LockSettings lock,
        AdmissionSettings admission)
        implements WorkloadSpec {

    public SqlSettings getSqlOrEmpty() {
        return requireNonNullElse(sql, new SqlSettings(List.of(), null, Map.of()));
    }

    /** Returns the scenario's setup, and then the variant's. */
    public List<SetupItem> listSetupItems() {
        return Stream.concat(getSqlOrEmpty().setup().stream(), transaction.setup().stream())
                .toList();
    }

    /** Returns the operations with their defaults, in the order of their indexes. */
    public Map<String, SqlOperation> resolveOperations() {
        return transaction.resolveOperations(operations);
    }

    public List<CompiledOperation> compileOperations() {
        return CompiledOperation.compileOperations(operations, transaction, listSetupItems(), engine);
    }

    @Override
    public Map<String, Parameter> getParameters() {
        return parameters;
    }

    @Override
    public OperationMix getMix() {
        return new OperationMix(
                resolveOperations(),
                parameters,
                () -> compileOperations().stream()
                        .filter(CompiledOperation::hasVisibleWrite)
                        .map(CompiledOperation::name)
                        .collect(toSet()));
    }

    @Override
    public void validateReferences(StormSettings storm) {
        getMix().validateMix(storm);
        List<SetupStatement> setup = SetupScript.parseStatements(listSetupItems(), engine);
        if (transaction.schema() != Transaction.Schema.SHARED) {
            SetupScript.checkRepeatable(setup);
        }
        List<String> parameterNames = new ParameterSampler(parameters).getVariableNames();
        resolveOperations()
                .values()
                .forEach(operation -> operation.validateSteps(parameterNames, transaction.retry(), engine));
        new CheckAuditor(getSqlOrEmpty().checks(), engine).validateHistory(getMix(), storm);
    }

    @Override
    public String getName() {
        return "sql";
    }

    @Override
    public StockSettings getStock() {
        return stock;
    }

    @Override
    public Hold getHold() {
        return hold;
    }

    @Override
    public Deployment getDeployment() {
        return new Deployment(Deployment.Via.DIRECT, threads, 1);
    }

    @Override
    public DatabaseEngine getEngine() {
        return engine;
    }

    @Override
    public Optional<PoolSettings> findPool() {
        return Optional.of(pool);
    }

    @Override
    public boolean limitsConcurrencyBelow(int orderCount) {
        return pool.size() < orderCount || (admission.limit() != null && admission.limit() < orderCount);
    }

    @Override
    public List<Rule> getStandardRules() {
        return List.of();
    }

    @Override
    public Object getWarmUpKey(String variantBaseName) {
        return List.of(variantBaseName, engine, transaction, operations, threads);
    }

    @Override
    public WarmUp createWarmUp(StormSettings storm, ProbeSettings probe, Duration duration) {
        SqlSpec withoutHold = new SqlSpec(
                engine,
                sql,
                transaction,
                operations,
                WarmUp.createParameters(parameters),
                WarmUp.createStock(stock),
                Hold.NONE,
                threads,
                pool,
                retry,
                lock,
                admission);
        // The user's probe may be too slow for a higher rate.
        return WarmUp.createClosedLoop(withoutHold, storm, probe.rate(), duration);
    }

    @Override
    public Set<String> getCheckNames() {
        return getSqlOrEmpty().checks().keySet();
    }

    /** Returns a copy that also runs {@code items}, after its own setup. */
    public SqlSpec withSetup(List<SetupItem> items) {
        return new SqlSpec(
                engine,
                sql,
                transaction.withSetup(items),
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
}
