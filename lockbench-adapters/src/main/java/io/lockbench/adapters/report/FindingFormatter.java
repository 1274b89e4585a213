package io.lockbench.adapters.report;

import io.lockbench.domain.Formats;
import io.lockbench.domain.analysis.CapacityFinding;
import io.lockbench.domain.analysis.Expectation;
import io.lockbench.domain.analysis.ExplorationFinding;
import io.lockbench.domain.analysis.FaultFinding;
import io.lockbench.domain.analysis.Finding;
import io.lockbench.domain.analysis.RankingFinding;
import io.lockbench.domain.analysis.RunAssessment;
import io.lockbench.domain.analysis.RunFinding;
import io.lockbench.domain.metrics.MetricValue;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;

/** Formats the findings and expectation checks of a run, for every report and the HTTP API. */
public final class FindingFormatter {
    private static final int MAX_LISTED_ITEM_COUNT = 4;

    private FindingFormatter() {}

    /** Returns one paragraph per finding of {@code assessment}, the most important first. */
    public static List<String> formatVerdict(RunAssessment assessment) {
        return assessment.findings().stream()
                .map(finding -> formatFinding(finding).getText())
                .toList();
    }

    /** Formats the values that {@code check} compared. */
    public static String formatCheckValues(Expectation.Check check) {
        Expectation.Operands operands = check.operands();
        if (operands == null) {
            return "true for every variant";
        }
        return formatOperands(operands) + (operands.variantName() == null ? "" : " for " + operands.variantName());
    }

    static String formatFailedCheck(Expectation.Check check) {
        return "Expected %s, but %s.".formatted(check.expression(), formatCheckValues(check));
    }

    /** Formats {@code items}, truncated if there are more than {@link #MAX_LISTED_ITEM_COUNT}. */
    static String formatTruncatedList(List<String> items) {
        return items.size() <= MAX_LISTED_ITEM_COUNT
                ? Formats.formatList(items)
                : String.join(", ", items.subList(0, MAX_LISTED_ITEM_COUNT - 1)) + " and "
                        + (items.size() - MAX_LISTED_ITEM_COUNT + 1) + " more";
    }

    static Paragraph formatFinding(Finding finding) {
        return switch (finding) {
            case RunFinding run -> RunFindingFormatter.formatFinding(run);
            case RankingFinding ranking -> RankingFormatter.formatFinding(ranking);
            case FaultFinding fault -> Paragraph.of(formatFaultFinding(fault));
            case ExplorationFinding exploration -> ExplorationFormatter.formatFinding(exploration);
            case CapacityFinding capacity -> CapacityFormatter.formatFinding(capacity);
        };
    }

    private static String formatFaultFinding(FaultFinding finding) {
        return switch (finding) {
            case FaultFinding.SafeVariantsPassed(var names) ->
                Formats.formatList(names) + " passed the audit under every fault.";
            case FaultFinding.UnsafeVariantsPassed(var names) ->
                "No violation was found with " + Formats.formatList(names)
                        + ", but the design allows one under these faults.";
            case FaultFinding.Recovery recovery -> formatRecovery(recovery);
        };
    }

    private static String formatRecovery(FaultFinding.Recovery recovery) {
        List<String> clauses = new ArrayList<>();
        clauses.add(
                recovery.recoverySeconds().equals(MetricValue.Text.FAILED)
                        ? "orders were still failing when the storm ended"
                        : "the longest time without a completed order was "
                                + Formats.formatMillis(
                                        1000 * recovery.recoverySeconds().toComparableValue()));
        if (recovery.overlappingHolderCount() > 0) {
            clauses.add(
                    Formats.formatCount(recovery.overlappingHolderCount(), "lock holder") + " overlapped with another");
        }
        Long storedCount = recovery.unknownStoredCount();
        if (recovery.unknownCount() > 0) {
            clauses.add(
                    storedCount == null
                            ? Formats.formatCount(recovery.unknownCount(), "order") + " had an unknown outcome"
                            : "of %s, %s were stored"
                                    .formatted(
                                            Formats.formatCount(recovery.unknownCount(), "unknown order"),
                                            Formats.formatCount(storedCount)));
        }
        return recovery.variantName() + ": " + String.join("; ", clauses) + ".";
    }

    static String formatOperands(Expectation.Operands operands) {
        String left = operands.left().formatWith(FindingFormatter::formatOperand);
        return switch (operands.rightSide()) {
            case COLUMN ->
                "the left side was " + left + " and the right side was "
                        + operands.right().formatWith(FindingFormatter::formatOperand);
            case CONSTANT -> "it was " + left;
            case PERCENTAGE -> "it was " + operands.left().formatWith(share -> formatOperand(100 * share) + "%");
        };
    }

    private static String formatOperand(double value) {
        return value == (long) value
                ? Formats.formatCount((long) value)
                : new BigDecimal(value, new MathContext(4)).toPlainString();
    }
}
