package io.lockbench.domain.analysis;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import io.lockbench.domain.load.LoadSpec;
import io.lockbench.domain.metrics.Estimate;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Ranks eligible variants that ran under the same load: first by their drawbacks, then by speed. */
final class Ranking {
    /** Variants whose scores differ by more than this factor do not tie, even if the difference is not significant. */
    private static final double MAX_TIE_RATIO = 1.1;

    private static final double READ_SLOWDOWN_FACTOR = 4;

    private final List<VariantSummary> rows;
    private final RankingFinding.Criterion criterion;
    private final int pairCount;

    /** On a log scale, and lower is better. */
    private final Map<VariantSummary, Estimate> scores = new HashMap<>();

    Ranking(List<VariantSummary> eligibleRows) {
        // In an open loop, all variants that sustain the rate have equal goodput.
        boolean openLoop =
                eligibleRows.getFirst().getVariant().settings().storm().toLoadSpec() instanceof LoadSpec.OpenLoop;
        eligibleRows.forEach(row -> scores.put(
                row,
                openLoop ? row.getLogWriteP95() : row.getGoodput().toLogScale().negate()));
        this.rows = eligibleRows.stream()
                .sorted(comparingDouble(row -> getScore(row).value()))
                .toList();
        this.criterion = openLoop ? RankingFinding.Criterion.WRITE_LATENCY : RankingFinding.Criterion.GOODPUT;
        this.pairCount = Math.max(1, rows.size() * (rows.size() - 1) / 2);
    }

    RankingFinding.Recommended recommendBest(RankingFinding.Scope scope) {
        List<VariantSummary> candidates = rows;
        for (Drawback drawback : Drawback.values()) {
            List<VariantSummary> withoutDrawback =
                    candidates.stream().filter(row -> !drawback.appliesTo(row)).toList();
            candidates = withoutDrawback.isEmpty() ? candidates : withoutDrawback;
        }
        candidates = keepVariantsWithMostOrders(candidates);
        VariantSummary fastest = candidates.getFirst();
        List<VariantSummary> notSlower = candidates.stream()
                .filter(row -> !isSignificantlySlower(row, fastest))
                .toList();
        List<VariantSummary> equallyFast =
                notSlower.stream().filter(row -> !exceedsTieRatio(row, fastest)).toList();
        VariantSummary best = breakTie(equallyFast);
        Map<Boolean, List<VariantSummary>> othersByTie = notSlower.stream()
                .filter(row -> !row.equals(best))
                .collect(Collectors.partitioningBy(row -> equallyFast.contains(row) && excludesTwiceAsSlow(row, best)));
        return new RankingFinding.Recommended(
                scope,
                VariantFacts.of(best),
                criterion,
                Recommendation.listNames(requireNonNull(othersByTie.get(true))),
                Recommendation.listNames(requireNonNull(othersByTie.get(false))),
                findPassedOver(best),
                equallyFast.stream().anyMatch(row -> countConnections(row) > countConnections(best)));
    }

    /** Of a fixed number of orders, a variant that refuses more does less work, and so only appears faster. */
    private static List<VariantSummary> keepVariantsWithMostOrders(List<VariantSummary> candidates) {
        double maxPlacedCount = candidates.stream()
                .mapToDouble(VariantSummary::getPlacedPerTrial)
                .max()
                .orElseThrow();
        return candidates.stream()
                .filter(row -> row.getVariant().settings().storm().toLoadSpec() instanceof LoadSpec.TimedLoop
                        || row.getPlacedPerTrial() * MAX_TIE_RATIO >= maxPlacedCount)
                .toList();
    }

    /** Prefers a variant without a large read slowdown, then the smallest pool, then the fastest. */
    private static VariantSummary breakTie(List<VariantSummary> tiedRows) {
        double minReadMillis = tiedRows.stream()
                .mapToDouble(row -> row.getReads().getP95().toComparableValue())
                .min()
                .orElseThrow();
        return Collections.min(
                tiedRows,
                comparing((VariantSummary row) -> row.getTrialCount() > 1
                                && row.getReads().getP95().toComparableValue()
                                        > READ_SLOWDOWN_FACTOR * Math.max(2, minReadMillis))
                        .thenComparingInt(Ranking::countConnections));
    }

    private static int countConnections(VariantSummary row) {
        return row.getVariant()
                .settings()
                .workload()
                .findPool()
                .map(pool -> pool.size() + pool.reads())
                .orElse(0);
    }

    private List<RankingFinding.FasterVariant> findPassedOver(VariantSummary best) {
        return rows.stream()
                .filter(row -> isSignificantlySlower(best, row) || exceedsTieRatio(best, row))
                .flatMap(row -> Stream.of(Drawback.values())
                        .filter(drawback -> drawback.appliesTo(row) && !drawback.appliesTo(best))
                        .limit(1)
                        .map(drawback -> new RankingFinding.FasterVariant(
                                row.getName(),
                                row.getGoodput().value(),
                                row.getWriteLatency().getPercentileMillis(95),
                                drawback)))
                .toList();
    }

    private boolean isSignificantlySlower(VariantSummary row, VariantSummary other) {
        return getDifference(row, other) > getMargin(row, other);
    }

    private boolean exceedsTieRatio(VariantSummary row, VariantSummary other) {
        return getDifference(row, other) > Math.log(MAX_TIE_RATIO);
    }

    private boolean excludesTwiceAsSlow(VariantSummary row, VariantSummary other) {
        return Math.abs(getDifference(row, other)) + getMargin(row, other) < Math.log(2);
    }

    private double getDifference(VariantSummary row, VariantSummary other) {
        return getScore(row).value() - getScore(other).value();
    }

    /** Corrected for all pairs, because the fastest variant is selected from the same data. */
    private double getMargin(VariantSummary row, VariantSummary other) {
        return getScore(row).getMarginAgainst(getScore(other), pairCount);
    }

    private Estimate getScore(VariantSummary row) {
        return requireNonNull(scores.get(row));
    }
}
