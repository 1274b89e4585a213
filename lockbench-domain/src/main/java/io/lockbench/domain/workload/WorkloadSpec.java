package io.lockbench.domain.workload;

import io.lockbench.domain.Secret;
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
import io.lockbench.domain.workload.stock.strategy.Traits;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The workload that a variant tests. Only a workload's own packages and its provider may check the subtype; all other
 * code calls the capability methods.
 */
public sealed interface WorkloadSpec permits StockSpec, SqlSpec, ServiceSpec {
    /** Returns the name in messages and reports: stock, sql or service. */
    String getName();

    /** Returns the strategy's name, or else the workload's. */
    default String getSubjectName() {
        return getName();
    }

    StockSettings getStock();

    Hold getHold();

    Deployment getDeployment();

    /** Returns the engine of the database that the workload, or its checks, run on. */
    DatabaseEngine getEngine();

    /** Returns the connection pool's settings, unless the pool is not LockBench's. */
    Optional<PoolSettings> findPool();

    /** Returns whether LockBench's own pool or admission control lets fewer than {@code orderCount} orders overlap. */
    default boolean limitsConcurrencyBelow(int orderCount) {
        return false;
    }

    /** Returns the URL of a target that LockBench does not start. */
    default Optional<String> findUrl() {
        return Optional.empty();
    }

    /** Returns whether LockBench starts the user's service, which then needs private servers. */
    default boolean isStartedService() {
        return false;
    }

    /** Returns whether a trial restores the data of the user's code, but not what its processes keep in memory. */
    default boolean retainsMemoryState() {
        return false;
    }

    /** Returns whether the user's code uses a Redis that LockBench provides. A strategy declares this in its traits. */
    default boolean usesRedis() {
        return false;
    }

    /** Returns the traits of a built-in strategy. The user's own code declares none. */
    default Optional<Traits> findDeclaredTraits() {
        return Optional.empty();
    }

    default boolean isUserCode() {
        return true;
    }

    /** Returns the rules of a complete audit, or an empty list if the rules are user-defined. */
    List<Rule> getStandardRules();

    default Map<String, Parameter> getParameters() {
        return Map.of();
    }

    /** Returns the names of the parameters whose {@code values} must not appear in any output. */
    default Set<String> findSecretParameterNames() {
        return getParameters().keySet().stream()
                .filter(Secret.NAME_PATTERN.asPredicate())
                .collect(Collectors.toSet());
    }

    /** Returns the parameters for storage, without secret {@code values}. */
    default Map<String, Parameter> maskSecretParameters() {
        Set<String> secretNames = findSecretParameterNames();
        Map<String, Parameter> masked = new LinkedHashMap<>(getParameters());
        masked.replaceAll((name, parameter) -> secretNames.contains(name) ? parameter.maskValues() : parameter);
        return masked;
    }

    /** Returns the user-defined operations and parameters. */
    default OperationMix getMix() {
        return OperationMix.NONE;
    }

    /** Throws {@code InvalidInputException}, with the file and line, for a name or a limit that only all settings together show to be wrong. */
    default void validateReferences(StormSettings storm) {}

    /** Returns the names of the user's checks. */
    default Set<String> getCheckNames() {
        return Set.of();
    }

    /** Returns the least overlap at which its orders can race. */
    default Overlap getRequiredOverlap() {
        return Overlap.DIFFERENT_KEYS;
    }

    /** Returns whether the target reports the attempts and deadlocks of each order. */
    default boolean reportsAttempts() {
        return true;
    }

    /** Returns whether an order is known to insert its row before it updates the product's. */
    default boolean insertsBeforeUpdate() {
        return false;
    }

    /** Returns whether a trial can start from fresh data. If not, no extra storm is sent. */
    default boolean canReset() {
        return true;
    }

    WarmUp createWarmUp(StormSettings storm, ProbeSettings probe, Duration duration);

    /** Returns a value that is equal for variants that run the same code, and so can share a warm-up. */
    Object getWarmUpKey(String variantBaseName);

    /** Returns whether the warm-up sends the configured storm, so that its violations are reported. */
    default boolean isWarmUpAudited() {
        return false;
    }
}
