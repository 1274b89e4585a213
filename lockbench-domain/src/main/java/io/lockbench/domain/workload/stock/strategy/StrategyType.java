package io.lockbench.domain.workload.stock.strategy;

import java.util.function.Function;

/**
 * A registry entry: a strategy's name, summary, declared traits and factory.
 *
 * @param usesRedisson whether it calls {@link StrategyPorts#createRedissonLock}, which creates additional keys. It is
 *     not a component of {@link Traits}, whose keys are a public format
 */
public record StrategyType(
        String name,
        String summary,
        Traits traits,
        boolean usesRedisson,
        Function<StrategyPorts, LockStrategy> factory) {
    public StrategyType(String name, String summary, Traits traits, Function<StrategyPorts, LockStrategy> factory) {
        this(name, summary, traits, /* usesRedisson= */ false, factory);
    }
}
