package io.lockbench.adapters.report;

import static java.util.stream.Collectors.joining;

import io.lockbench.domain.Durations;
import io.lockbench.domain.Formats;
import io.lockbench.domain.Names;
import io.lockbench.domain.analysis.Exclusion;
import io.lockbench.domain.analysis.RankingFinding;
import io.lockbench.domain.analysis.VariantFacts;
import io.lockbench.domain.workload.stock.strategy.Traits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Formats a {@link RankingFinding}. */
final class RankingFormatter {
    private RankingFormatter() {}

    static Paragraph formatFinding(RankingFinding finding) {
        return switch (finding) {
            case RankingFinding.SingleVariantPassed(var variant, var ceiling) -> formatSingleVariant(variant, ceiling);
            case RankingFinding.NotComparable(
                    int passedCount,
                    int auditedCount,
                    int variantCount,
                    boolean spansEngines,
                    var overloadedNames) ->
                Paragraph.of("%s. Each ran under a different %s, so they are not ranked.%s"
                        .formatted(
                                auditedCount == 0
                                        ? "None of the %s variants was audited".formatted(variantCount)
                                        : "%s of %s variants passed their audit".formatted(passedCount, variantCount),
                                spansEngines ? "engine or load" : "load",
                                overloadedNames.isEmpty()
                                        ? ""
                                        : " The backlog grew under "
                                                + FindingFormatter.formatTruncatedList(overloadedNames) + "."));
            case RankingFinding.EnginesDisagree(var name, var failedEngine, var passedEngine) ->
                Paragraph.of("%s failed its audit on %s and passed it on %s."
                        .formatted(name, failedEngine.getDisplayName(), passedEngine.getDisplayName()));
            case RankingFinding.NoEligibleVariant none -> formatNoEligibleVariant(none);
            case RankingFinding.Recommended recommended -> RecommendationFormatter.formatRecommendation(recommended);
        };
    }

    private static Paragraph formatSingleVariant(VariantFacts variant, RankingFinding.@Nullable Ceiling ceiling) {
        List<String> problems = new ArrayList<>(RecommendationFormatter.listProblems(variant));
        if (variant.failedCount() * 100 > variant.offeredCount()) {
            problems.addFirst("failed " + Formats.formatCount(variant.failedCount(), "order"));
        }
        if (ceiling != null) {
            problems.add("did not keep up: " + formatCeiling(ceiling));
        }
        return Paragraph.of("%s passed its audit in %s%s%s."
                .formatted(
                        variant.name(),
                        Formats.formatCount(variant.trialCount(), "trial"),
                        formatCounts(variant),
                        problems.isEmpty()
                                ? RecommendationFormatter.formatUnstalledReads(variant)
                                : ", but " + Formats.formatList(problems)));
    }

    static String formatCounts(VariantFacts variant) {
        if (variant.placedCount() == variant.offeredCount()) {
            return "";
        }
        List<String> counts = new ArrayList<>();
        counts.add("%s of %s placed"
                .formatted(
                        Formats.formatCount(variant.placedCount()),
                        Formats.formatCount(variant.offeredCount(), "order")));
        if (variant.soldOutCount() > 0) {
            counts.add(Formats.formatCount(variant.soldOutCount()) + " sold out");
        }
        if (variant.rejectedCount() > 0) {
            counts.add(Formats.formatCount(variant.rejectedCount()) + " rejected");
        }
        return ", with " + Formats.formatList(counts);
    }

    private static Paragraph formatNoEligibleVariant(RankingFinding.NoEligibleVariant finding) {
        ScopeFormatter scope = new ScopeFormatter(finding.scope());
        Traits.HoldConcurrency holdConcurrency = finding.scope().holdConcurrency();
        String subject = holdConcurrency == null
                ? "No variant"
                : "No strategy with an " + Names.toExternalName(holdConcurrency) + " hold";
        String exclusions = finding.namesByExclusion().entrySet().stream()
                .map(entry -> scope.formatNames(entry.getValue()) + " "
                        + formatExclusion(entry.getKey(), entry.getValue().size()))
                .collect(joining("; "));
        RankingFinding.Ceiling ceiling = finding.ceiling();
        if (ceiling == null) {
            return Paragraph.of(scope.formatPrefix() + subject + " can be recommended: " + exclusions + ".");
        }
        return Paragraph.of(
                scope.formatPrefix() + subject
                        + (holdConcurrency == null ? " can be recommended, because no safe one" : "") + " keeps up: "
                        + formatCeiling(ceiling) + ".",
                exclusions + ".");
    }

    private static String formatExclusion(Exclusion exclusion, int variantCount) {
        String was = variantCount == 1 ? "was" : "were";
        return switch (exclusion) {
            case FAILED_AUDIT -> "failed the audit";
            case UNSAFE_BY_DESIGN -> (variantCount == 1 ? "is" : "are") + " declared unsafe";
            case NOT_MEASURED -> "had no valid trial";
            case BACKLOG -> "had a growing backlog";
            case FAILURES -> "failed over 1% of the requests, or of one operation's";
            case DEADLOCKS -> "had more deadlocks than orders";
            case INCONCLUSIVE_AUDIT -> "had an inconclusive audit";
            case NOT_AUDITED -> was + " not audited";
        };
    }

    private static String formatCeiling(RankingFinding.Ceiling ceiling) {
        RankingFinding.HotRow hotRow = ceiling.hotRow();
        if (hotRow == null) {
            return "%s orders/s arrive, and at most %s/s were placed"
                    .formatted(formatApproximate(ceiling.offeredRate()), formatApproximate(ceiling.maxGoodput()));
        }
        double holdMillis = 1000 * Durations.toSeconds(hotRow.meanHold());
        return "product 1 receives %s/s, and a %s ms exclusive hold allows %s/s"
                .formatted(
                        formatApproximate(hotRow.ratePerSecond()),
                        formatApproximate(holdMillis),
                        formatApproximate(1000 / holdMillis));
    }

    private static String formatApproximate(double value) {
        return value >= 10 ? Formats.formatCount(Math.round(value)) : Formats.formatRounded(value);
    }
}
