package io.lockbench.domain.analysis;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import io.lockbench.domain.Durations;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.invariant.AuditVerdict;
import io.lockbench.domain.workload.mix.OperationMix;
import io.lockbench.domain.workload.stock.strategy.Traits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Groups variants by load, engine and kind of hold, and recommends one per group if any qualifies. */
final class Recommendation {
    private Recommendation() {}

    static List<RankingFinding> createFindings(List<VariantSummary> rows) {
        if (rows.size() <= 1) {
            return rows.stream()
                    .filter(row -> row.getTrialCount() > 0
                            && row.getVariant().isDeclaredSafe()
                            && row.getAudits().getVerdict() == AuditVerdict.PASS)
                    .<RankingFinding>map(
                            row -> new RankingFinding.SingleVariantPassed(VariantFacts.of(row), findCeiling(rows)))
                    .toList();
        }
        // Goodput is comparable only between variants that ran under the same load.
        Collection<List<VariantSummary>> loadGroups = rows.stream()
                .collect(groupingBy(
                        row -> createLoadKey(row.getVariant().settings()), LinkedHashMap::new, Collectors.toList()))
                .values();
        if (loadGroups.size() == rows.size()) {
            int passedCount = (int) rows.stream()
                    .filter(row -> row.getAudits().getVerdict() == AuditVerdict.PASS)
                    .count();
            return List.of(new RankingFinding.NotComparable(
                    passedCount,
                    (int) rows.stream()
                            .filter(row -> row.getAudits().getVerdict() != AuditVerdict.NONE)
                            .count(),
                    rows.size(),
                    rows.stream()
                                    .map(row -> row.getVariant().settings().getEngine())
                                    .distinct()
                                    .count()
                            > 1,
                    listNames(rows.stream().filter(Backlog::hasGrown).toList())));
        }
        List<List<RankingFinding>> findingsByGroup = loadGroups.stream()
                .filter(group -> group.size() > 1)
                .map(group -> recommendWithinLoad(group, loadGroups.size() > 1 ? listNames(group) : List.of()))
                .toList();
        // The answer has only a few lines, so every group's first finding precedes any group's others.
        return Stream.concat(
                        findingsByGroup.stream().map(List::getFirst),
                        findingsByGroup.stream()
                                .flatMap(findings -> findings.stream().skip(1)))
                .toList();
    }

    /** Includes the engine, since users choose a lock for the engine that they have. A remote service is ranked whole. */
    static List<Object> createLoadKey(Settings settings) {
        return List.of(
                settings.workload().findUrl().isPresent() ? "" : settings.getEngine(),
                settings.getStock(),
                settings.workload().getHold(),
                settings.storm(),
                settings.probe(),
                settings.getVia(),
                settings.latency(),
                settings.workload().getParameters(),
                describeFrequencies(settings.workload().getMix()));
    }

    /** Returns, by operation name, the time of an {@code at} operation or the share of a weighted one. */
    private static Map<String, Object> describeFrequencies(OperationMix mix) {
        Map<String, Object> frequencies = new HashMap<>();
        mix.operations().forEach((name, operation) -> {
            // The float hides rounding differences between proportional weights.
            float share = (float) mix.computeShare(operation);
            if (operation.at() != null || share > 0) {
                frequencies.put(name, requireNonNullElse(operation.at(), share));
            }
        });
        return frequencies;
    }

    private static List<RankingFinding> recommendWithinLoad(List<VariantSummary> group, List<String> loadNames) {
        Settings settings = group.getFirst().getVariant().settings();
        Map<Traits.HoldConcurrency, List<VariantSummary>> rowsByHold = group.stream()
                .filter(row -> row.getVariant().isDeclaredSafe())
                .collect(groupingBy(
                        row -> row.getVariant().traits().holdConcurrency(), TreeMap::new, Collectors.toList()));
        RankingFinding overall = recommendVariant(group, new RankingFinding.Scope(loadNames, null));
        if (settings.getHold().isZero()
                || !rowsByHold.containsKey(Traits.HoldConcurrency.OVERLAPPING)
                || overall instanceof RankingFinding.NoEligibleVariant) {
            return List.of(overall);
        }
        Stream<RankingFinding> findingsByHold = rowsByHold.entrySet().stream()
                .map(entry -> recommendVariant(entry.getValue(), new RankingFinding.Scope(loadNames, entry.getKey())));
        // A payment needs no exclusion, so there is one recommendation. Otherwise only the user knows if the hold does.
        return settings.getStock().hasPayment()
                ? Stream.concat(
                                Stream.of(overall),
                                findingsByHold.filter(RankingFinding.NoEligibleVariant.class::isInstance))
                        .toList()
                : findingsByHold.toList();
    }

    private static RankingFinding recommendVariant(List<VariantSummary> rows, RankingFinding.Scope scope) {
        Map<Exclusion, List<String>> namesByExclusion = new EnumMap<>(Exclusion.class);
        List<VariantSummary> eligibleRows = new ArrayList<>();
        for (VariantSummary row : rows) {
            Exclusion.findExclusion(row)
                    .ifPresentOrElse(
                            exclusion -> namesByExclusion
                                    .computeIfAbsent(exclusion, _ -> new ArrayList<>())
                                    .add(row.getName()),
                            () -> eligibleRows.add(row));
        }
        return eligibleRows.isEmpty()
                ? new RankingFinding.NoEligibleVariant(scope, namesByExclusion, findCeiling(rows))
                : new Ranking(eligibleRows).recommendBest(scope);
    }

    /** Returns the limit that {@code rows}, which share a load, exceeded, or null if none of them has a backlog. */
    private static RankingFinding.@Nullable Ceiling findCeiling(List<VariantSummary> rows) {
        List<VariantSummary> overloadedRows = rows.stream()
                .filter(row -> Exclusion.findExclusion(row).equals(Optional.of(Exclusion.BACKLOG)))
                .toList();
        if (overloadedRows.isEmpty()) {
            return null;
        }
        Settings settings = rows.getFirst().getVariant().settings();
        double offeredRate = computeOfferedRate(settings);
        boolean limitedByHold = overloadedRows.stream().anyMatch(row -> isLimitedByHold(row.getVariant()));
        return new RankingFinding.Ceiling(
                offeredRate,
                overloadedRows.stream()
                        .mapToDouble(row -> row.getGoodput().value())
                        .max()
                        .orElseThrow(),
                limitedByHold ? new RankingFinding.HotRow(computeHotRate(settings), settings.getHold()) : null);
    }

    /** Returns whether, in an open loop, the busiest product receives more orders than an exclusive hold allows. */
    static boolean isLimitedByHold(Variant variant) {
        Settings settings = variant.settings();
        return !settings.workload().isUserCode()
                && variant.traits().holdConcurrency() == Traits.HoldConcurrency.EXCLUSIVE
                && computeHotRate(settings) * Durations.toSeconds(settings.getHold()) >= 1;
    }

    private static double computeOfferedRate(Settings settings) {
        return settings.storm().getExpectedCount()
                / Durations.toSeconds(settings.storm().getLength());
    }

    private static double computeHotRate(Settings settings) {
        return computeOfferedRate(settings) * settings.getStock().getBusiestProductShare();
    }

    static List<String> listNames(List<VariantSummary> rows) {
        return rows.stream().map(VariantSummary::getName).toList();
    }
}
