package io.lockbench.adapters.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Formats;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.Exclusion;
import io.lockbench.domain.analysis.LimitViolation;
import io.lockbench.domain.analysis.RankingFinding;
import io.lockbench.domain.analysis.Remedy;
import io.lockbench.domain.analysis.VariantSummary;
import io.lockbench.domain.metrics.MetricValue;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the verdict rates one variant, and its main metrics.
 *
 * @param chosen whether it is recommended, or is the safe rate of a search
 * @param problem why it does not qualify; empty if it does
 * @param caveat a drawback that does not disqualify it; may be empty
 * @param named whether the verdict or a diagnosis is about it, so that charts show it from the start
 */
public record VariantRating(
        @JsonProperty("chosen") boolean chosen,
        @JsonProperty("problem") String problem,
        @JsonProperty("caveat") String caveat,
        @JsonProperty("named") boolean named,
        @JsonProperty("goodput") Bar goodput,
        @JsonProperty("writeP95") Bar writeP95,
        @JsonProperty("readP95") Bar readP95) {

    /** {@code value} is null if it was not measured, or the requests failed. */
    public record Bar(
            @JsonProperty("value") @Nullable Double value,
            @JsonProperty("text") String text) {
        static Bar of(MetricValue metric, DoubleFunction<String> format) {
            return new Bar(
                    metric instanceof MetricValue.Numeric numeric ? numeric.value() : null, metric.formatWith(format));
        }
    }

    static VariantRating of(Assessment assessment, VariantSummary row) {
        boolean chosen = assessment.isRecommended(row)
                || assessment.getCapacities().stream()
                        .flatMap(capacity -> capacity.findConfirmedRow().stream())
                        .anyMatch(row::equals);
        return new VariantRating(
                chosen,
                assessment.result().scenario().isSearch()
                        ? assessment
                                .findLimitViolation(row)
                                .map(VariantRating::describeViolation)
                                .orElse("")
                        : Stream.of(Exclusion.values())
                                .filter(exclusion -> exclusion.appliesTo(row) && !isCausedByFault(exclusion, row))
                                .findFirst()
                                .map(VariantRating::describeExclusion)
                                .orElse(""),
                describeCaveat(assessment, row),
                chosen || isNamed(assessment, row),
                Bar.of(MetricValue.of(row.getGoodput().value()), Formats::formatRounded),
                Bar.of(row.getWriteLatency().getPercentileMillis(95), Formats::formatMillis),
                Bar.of(row.getReads().getP95(), Formats::formatMillis));
    }

    /** A variant with a fault is judged by its audit. */
    private static boolean isCausedByFault(Exclusion exclusion, VariantSummary row) {
        return (exclusion == Exclusion.BACKLOG || exclusion == Exclusion.FAILURES)
                && !row.getVariant().settings().faults().isEmpty();
    }

    private static boolean isNamed(Assessment assessment, VariantSummary row) {
        return row.getAudits().hasViolations()
                || assessment.getCapacities().stream().anyMatch(capacity -> row.equals(capacity.ceiling()))
                || assessment.diagnoses().stream()
                        .anyMatch(
                                diagnosis -> diagnosis.variantNames().getFirst().equals(row.getName())
                                        || new Remedy.UnaffectedVariant(row.getName()).equals(diagnosis.remedy()));
    }

    private static String describeCaveat(Assessment assessment, VariantSummary row) {
        if (row.getReads().hasStalled()) {
            return "reads stalled";
        }
        boolean isPassedOver = assessment.findings().stream()
                .anyMatch(finding -> finding instanceof RankingFinding.Recommended recommended
                        && recommended.passedOver().stream()
                                .anyMatch(faster -> faster.name().equals(row.getName())));
        return isPassedOver ? "faster, but see Findings" : "";
    }

    private static String describeExclusion(Exclusion exclusion) {
        return switch (exclusion) {
            case FAILED_AUDIT -> "failed its audit";
            case UNSAFE_BY_DESIGN -> "declared unsafe";
            case NOT_MEASURED -> "not measured";
            case BACKLOG -> "its backlog grew";
            case FAILURES -> "over 1% of requests failed";
            case DEADLOCKS -> "more deadlocks than orders";
            case INCONCLUSIVE_AUDIT -> "inconclusive audit";
            case NOT_AUDITED -> "not audited";
        };
    }

    private static String describeViolation(LimitViolation violation) {
        return switch (violation) {
            case LimitViolation.AuditFailed _ -> "failed its audit";
            case LimitViolation.NotMeasured _ -> "not measured";
            case LimitViolation.LimitExceeded exceeded -> "violated " + exceeded.limit();
            case LimitViolation.BacklogGrew _ -> "its backlog grew";
            case LimitViolation.StockExhausted _ -> "the stock ran out";
            case LimitViolation.OnlyErrors _, LimitViolation.TooManyFailures _, LimitViolation.OperationFailed _ ->
                "over 1% of requests failed";
        };
    }
}
