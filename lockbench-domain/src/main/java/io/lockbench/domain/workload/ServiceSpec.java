package io.lockbench.domain.workload;

import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.load.ProbeSettings;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.metrics.Overlap;
import io.lockbench.domain.workload.mix.OperationMix;
import io.lockbench.domain.workload.mix.Parameter;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.Hold;
import io.lockbench.domain.workload.order.PoolSettings;
import io.lockbench.domain.workload.order.StockSettings;
import io.lockbench.domain.workload.service.HttpOperation;
import io.lockbench.domain.workload.service.SecretVariables;
import io.lockbench.domain.workload.service.ServiceSettings;
import io.lockbench.domain.workload.service.ServiceValidator;
import io.lockbench.domain.workload.sql.CheckAuditor;
import io.lockbench.domain.workload.sql.SetupItem;
import io.lockbench.domain.workload.sql.SetupScript;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The user's own HTTP service.
 *
 * @param setup runs on the database of a started service, before its first instance starts
 * @param instanceCount the number of processes of a started service
 */
public record ServiceSpec(
        DatabaseEngine engine,
        ServiceSettings service,
        Map<String, Parameter> parameters,
        StockSettings stock,
        List<SetupItem> setup,
        int instanceCount)
        implements WorkloadSpec {
    /** Creates the workload of a service that LockBench does not start. */
    public ServiceSpec(
            DatabaseEngine engine, ServiceSettings service, Map<String, Parameter> parameters, StockSettings stock) {
        this(engine, service, parameters, stock, List.of(), 1);
    }

    /** Returns a value that is equal for the variants of a started service that share their processes and data. */
    public Object getProcessKey() {
        return List.of(service.getCommand(), engine, setup, instanceCount);
    }

    @Override
    public String getName() {
        return "service";
    }

    @Override
    public StockSettings getStock() {
        return stock;
    }

    @Override
    public Hold getHold() {
        return Hold.NONE;
    }

    @Override
    public Deployment getDeployment() {
        return new Deployment(Deployment.Via.HTTP, Deployment.Threads.VIRTUAL, instanceCount);
    }

    @Override
    public DatabaseEngine getEngine() {
        return engine;
    }

    @Override
    public Optional<PoolSettings> findPool() {
        return Optional.empty();
    }

    @Override
    public Optional<String> findUrl() {
        return service.isStarted() ? Optional.empty() : Optional.of(String.join(", ", service.urls()));
    }

    @Override
    public boolean isStartedService() {
        return service.isStarted();
    }

    @Override
    public boolean retainsMemoryState() {
        return service.isStarted() && !service.restart();
    }

    @Override
    public boolean usesRedis() {
        return service.getCommand().usesRedis();
    }

    @Override
    public List<Rule> getStandardRules() {
        boolean hasOnlyChecks = !service.checks().isEmpty() && service.stock() == null && service.order() == null;
        return hasOnlyChecks ? List.of() : Rule.STOCK_RULES;
    }

    @Override
    public Map<String, Parameter> getParameters() {
        return parameters;
    }

    @Override
    public OperationMix getMix() {
        return OperationMix.of(service.resolveOperations(), parameters, HttpOperation::canWrite);
    }

    @Override
    public void validateReferences(StormSettings storm) {
        if (service.isStarted()) {
            service.getCommand().validateVariables();
            SetupScript.parseStatements(setup, engine);
        }
        getMix().validateMix(storm);
        new ServiceValidator(service, parameters).validateService(getMix(), storm);
        new CheckAuditor(service.checks(), getEngine()).validateHistory(getMix(), storm);
    }

    @Override
    public Set<String> getCheckNames() {
        return service.checks().keySet();
    }

    @Override
    public boolean canReset() {
        return service.isStarted() || !service.listResetSteps().isEmpty();
    }

    @Override
    public Object getWarmUpKey(String variantBaseName) {
        return service.isStarted()
                ? List.of(variantBaseName, service, getProcessKey())
                : List.of(variantBaseName, service);
    }

    /** Limits the warm-up to the load that the scenario specifies. */
    @Override
    public WarmUp createWarmUp(StormSettings storm, ProbeSettings probe, Duration duration) {
        return new WarmUp(this, storm.limitTo(duration), probe);
    }

    /** Some races occur only while a service is cold. */
    @Override
    public boolean isWarmUpAudited() {
        return true;
    }

    @Override
    public boolean reportsAttempts() {
        return false;
    }

    /** The stock rules hold per product. */
    @Override
    public Overlap getRequiredOverlap() {
        return service.stock() == null ? Overlap.DIFFERENT_KEYS : Overlap.SAME_KEY;
    }

    @Override
    public Set<String> findSecretParameterNames() {
        return SecretVariables.findNames(service, parameters).stream()
                .filter(parameters::containsKey)
                .collect(Collectors.toSet());
    }
}
