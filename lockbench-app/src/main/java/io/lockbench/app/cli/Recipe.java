package io.lockbench.app.cli;

import io.lockbench.adapters.Resources;
import io.lockbench.domain.workload.stock.strategy.StrategyType;
import io.lockbench.domain.workload.stock.strategy.Traits;
import io.lockbench.domain.workload.stock.strategy.Traits.HoldConcurrency;
import java.util.stream.Stream;

/** A class of {@code examples/spring-shop}, named after the strategy that it implements. The build packages its source. */
enum Recipe {
    ATOMIC_UPDATE("AtomicUpdate"),
    GATED_PESSIMISTIC("GatedRowLock"),
    RESERVE_THEN_CONFIRM("ReserveThenConfirm"),
    OPTIMISTIC("OptimisticRetry"),
    REDIS_FENCED("FencedRedisLock"),
    COMBINING("Combining");

    private final String className;

    Recipe(String className) {
        this.className = className;
    }

    /** Returns the recipe of {@code strategy}, or else that of the recommended strategy with the most similar traits. */
    static Recipe findNearest(StrategyType strategy) {
        return Stream.of(values())
                .filter(recipe -> recipe.implementsStrategy(strategy))
                .findFirst()
                .orElseGet(() -> findByTraits(strategy.traits()));
    }

    private static Recipe findByTraits(Traits traits) {
        return switch (traits.requiredResource()) {
            case REDIS_LOCK, THREE_REDIS_NODES -> REDIS_FENCED;
            case SLOTS, REDIS_COUNTER -> COMBINING;
            case RESERVATIONS -> RESERVE_THEN_CONFIRM;
            case NONE -> {
                if (traits.holdConcurrency() == HoldConcurrency.OVERLAPPING) {
                    yield ATOMIC_UPDATE;
                }
                yield traits.holdsBeforeSecuringStock() ? OPTIMISTIC : GATED_PESSIMISTIC;
            }
        };
    }

    boolean implementsStrategy(StrategyType strategy) {
        return name().equals(strategy.name());
    }

    String readSource() {
        return Resources.readText(Recipe.class, "/recipes/" + className + ".java");
    }
}
