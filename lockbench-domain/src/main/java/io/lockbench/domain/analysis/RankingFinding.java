package io.lockbench.domain.analysis;

import io.lockbench.domain.metrics.MetricValue;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.stock.strategy.Traits;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The outcome of ranking the variants that ran without injected faults. */
public sealed interface RankingFinding extends Finding {
    /** The only variant passed its audit. {@code ceiling} is null unless its backlog grew. */
    record SingleVariantPassed(
            VariantFacts variant, @Nullable Ceiling ceiling) implements RankingFinding {}

    /** No two variants ran under the same load. {@code overloadedNames} are those whose backlog grew. */
    record NotComparable(
            int passedCount, int auditedCount, int variantCount, boolean spansEngines, List<String> overloadedNames)
            implements RankingFinding {}

    /** The user's code passed its audit on one engine and failed it on another, with no other setting changed. */
    record EnginesDisagree(String name, DatabaseEngine failedEngine, DatabaseEngine passedEngine)
            implements RankingFinding {}

    /** No variant in {@code scope} qualifies. {@code ceiling} is null unless a backlog grew. */
    record NoEligibleVariant(
            Scope scope,
            Map<Exclusion, List<String>> namesByExclusion,
            @Nullable Ceiling ceiling) implements RankingFinding {}

    /**
     * The best variant in {@code scope}.
     *
     * @param tiedNames the variants that are about as fast
     * @param undecidedNames the variants that too few trials could not rank against it
     * @param passedOver the eligible variants that were faster, but have a drawback
     * @param smallestTiedPool whether it was chosen over a larger pool that ties with it
     */
    record Recommended(
            Scope scope,
            VariantFacts best,
            Criterion criterion,
            List<String> tiedNames,
            List<String> undecidedNames,
            List<FasterVariant> passedOver,
            boolean smallestTiedPool)
            implements RankingFinding {}

    /** The metric by which variants are ranked. */
    enum Criterion {
        GOODPUT,
        WRITE_LATENCY
    }

    /**
     * The variants that were ranked together.
     *
     * @param loadNames the variants that ran under the same load; empty if the run has only one load
     * @param holdConcurrency null if the ranking was not restricted to one kind of hold
     */
    record Scope(List<String> loadNames, Traits.@Nullable HoldConcurrency holdConcurrency) {}

    /**
     * The limit that an open loop exceeded, in orders per second.
     *
     * @param maxGoodput the highest goodput among the variants whose backlog grew
     * @param hotRow null unless an exclusive hold explains the limit
     */
    record Ceiling(
            double offeredRate, double maxGoodput, @Nullable HotRow hotRow) {}

    /** The busiest product receives {@code ratePerSecond}, and each order holds it for {@code meanHold}. */
    record HotRow(double ratePerSecond, Duration meanHold) {}

    /** A variant that was faster than the recommended one. */
    record FasterVariant(String name, double goodputPerSecond, MetricValue writeP95, Drawback drawback) {}
}
