package io.lockbench.adapters.report;

import io.lockbench.domain.Formats;
import io.lockbench.domain.analysis.Drawback;
import io.lockbench.domain.analysis.RankingFinding;
import io.lockbench.domain.analysis.VariantFacts;
import io.lockbench.domain.metrics.MetricValue;
import io.lockbench.domain.workload.stock.strategy.Traits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Formats a recommendation. Its summary includes every known problem of the recommended variant. */
final class RecommendationFormatter {
    private RecommendationFormatter() {}

    static Paragraph formatRecommendation(RankingFinding.Recommended finding) {
        ScopeFormatter scope = new ScopeFormatter(finding.scope());
        VariantFacts best = finding.best();
        boolean rankedByLatency = finding.criterion() == RankingFinding.Criterion.WRITE_LATENCY;
        List<String> problems = new ArrayList<>(listProblems(best));
        Traits traits = best.traits();
        if (traits != null) {
            problems.addAll(listFailureModes(traits));
        }
        boolean holdsBeforeStock = traits != null && best.hasHold() && traits.holdsBeforeSecuringStock();
        if (holdsBeforeStock && best.holdIsPayment()) {
            problems.add(formatDrawback(Drawback.HOLDS_BEFORE_STOCK));
        }
        String summary = "%s%s%s: it passed its audit at %s%s%s."
                .formatted(
                        scope.formatPrefix(),
                        formatCondition(finding.scope().holdConcurrency()),
                        scope.shortenName(best.name()),
                        formatSpeed(best.goodputPerSecond(), best.writeP95(), rankedByLatency),
                        // Goodput excludes rejected orders, so it needs the counts beside it.
                        traits == null && best.rejectedCount() > 0 ? RankingFormatter.formatCounts(best) : "",
                        problems.isEmpty() ? formatUnstalledReads(best) : ", but " + Formats.formatList(problems));
        List<String> details = new ArrayList<>();
        if (traits != null && listFailureModes(traits).isEmpty()) {
            details.add("It has no known failure mode.");
        }
        if (holdsBeforeStock && !best.holdIsPayment()) {
            details.add(
                    "It runs the hold before it secures the stock, so it may charge a card and then answer sold-out.");
        }
        details.add(formatPoolUse(best.pool(), finding.smallestTiedPool()));
        if (!finding.tiedNames().isEmpty()) {
            details.add("On %s it ties with %s."
                    .formatted(rankedByLatency ? "write latency" : "goodput", scope.formatNames(finding.tiedNames())));
        }
        if (!finding.undecidedNames().isEmpty()) {
            details.add("There were too few trials to rank it against %s."
                    .formatted(scope.formatNames(finding.undecidedNames())));
        }
        finding.passedOver()
                .forEach(faster -> details.add("%s was faster (%s), but %s."
                        .formatted(
                                scope.shortenName(faster.name()),
                                rankedByLatency
                                        ? "write p95 " + faster.writeP95().formatWith(Formats::formatMillis)
                                        : Formats.formatRounded(faster.goodputPerSecond()) + " orders/s",
                                formatDrawback(faster.drawback()))));
        if (traits != null) {
            details.add("To write it: lockbench show " + best.subjectName());
        }
        return new Paragraph(best.name(), summary, details);
    }

    /** Returns the measured problems of {@code variant}, as clauses. */
    static List<String> listProblems(VariantFacts variant) {
        List<String> problems = new ArrayList<>();
        if (variant.deadlockCount() > 0) {
            problems.add("had " + Formats.formatCount(variant.deadlockCount(), "deadlock"));
        }
        if (variant.readsStalled()) {
            problems.add("stalled reads (p95 %s)".formatted(variant.readP95().formatWith(Formats::formatMillis)));
        }
        return problems;
    }

    static String formatUnstalledReads(VariantFacts variant) {
        return variant.readP95().equals(MetricValue.Text.EMPTY)
                ? ""
                : ", and its read p95 was %s".formatted(variant.readP95().formatWith(Formats::formatMillis));
    }

    private static List<String> listFailureModes(Traits traits) {
        List<String> clauses = new ArrayList<>();
        if (!traits.isSafeOn(2)) {
            clauses.add("is safe only on one instance");
        }
        if (!traits.failureModes().isEmpty()) {
            clauses.add(FailureModeFormatter.formatDataLoss(traits.failureModes()));
        }
        return clauses;
    }

    private static String formatDrawback(Drawback drawback) {
        return switch (drawback) {
            case STALLS_READS -> "stalled reads";
            case HOLDS_BEFORE_STOCK -> "may charge a card and then answer sold-out";
            case CAN_LOSE_DATA -> "can lose data under a fault or on several instances";
            case DEADLOCKS -> "deadlocked";
        };
    }

    private static String formatCondition(Traits.@Nullable HoldConcurrency holdConcurrency) {
        if (holdConcurrency == null) {
            return "Choose ";
        }
        return holdConcurrency == Traits.HoldConcurrency.EXCLUSIVE
                ? "If the work in the hold needs exclusion, choose "
                : "If holds may overlap, choose ";
    }

    private static String formatSpeed(double goodputPerSecond, MetricValue writeP95, boolean rankedByLatency) {
        return Formats.formatRounded(goodputPerSecond) + " orders/s"
                + (rankedByLatency ? " with a write p95 of " + writeP95.formatWith(Formats::formatMillis) : "");
    }

    private static String formatPoolUse(VariantFacts.@Nullable PoolUse pool, boolean smallestTiedPool) {
        // A short storm can end between two samples of the pool.
        if (pool == null || pool.maxActiveCount() == 0) {
            return "";
        }
        return "Its pool size is %s%s%s; at most %s of the %s connections were in use."
                .formatted(
                        pool.size(),
                        pool.instanceCount() == 1 ? "" : " per instance",
                        smallestTiedPool ? ", the smallest that is as fast" : "",
                        pool.maxActiveCount(),
                        pool.size() * pool.instanceCount());
    }
}
