package io.lockbench.adapters.report;

import io.lockbench.adapters.TrialFormatter;
import io.lockbench.domain.Formats;
import io.lockbench.domain.analysis.CapacityFinding;
import io.lockbench.domain.analysis.LimitViolation;
import org.jspecify.annotations.Nullable;

/** Formats a {@link CapacityFinding}. */
final class CapacityFormatter {
    private CapacityFormatter() {}

    static Paragraph formatFinding(CapacityFinding finding) {
        return switch (finding) {
            case CapacityFinding.SustainedRate sustained ->
                Paragraph.of(
                                "%s sustains %s orders/s within the limits, over %s%s%s."
                                        .formatted(
                                                sustained.variantName(),
                                                Formats.formatExact(sustained.ratePerSecond()),
                                                Formats.formatCount(sustained.trialCount(), "trial"),
                                                sustained.declaredSafe() ? "" : ", but is declared unsafe",
                                                sustained.audited() ? "" : ", but was not audited"),
                                formatCeiling(sustained.ceiling()))
                        .withSubject(sustained.variantName());
            case CapacityFinding.NoSafeRate(var name, var ceiling) ->
                Paragraph.of(name + " has no safe rate. " + formatCeiling(ceiling));
            case CapacityFinding.Aborted(var name, var passedRate, var ceiling) ->
                Paragraph.of(
                                "The search for " + name + " stopped. " + formatCeiling(ceiling),
                                passedRate == null
                                        ? ""
                                        : "It met the limits at %s/s.".formatted(Formats.formatExact(passedRate)))
                        .withSubject(name);
        };
    }

    private static String formatCeiling(CapacityFinding.@Nullable Ceiling ceiling) {
        if (ceiling == null) {
            return "No higher rate can be tried.";
        }
        String violation = switch (ceiling.violation()) {
            case LimitViolation.AuditFailed _ -> "it failed its audit";
            case LimitViolation.NotMeasured(var reason) ->
                "it could not be measured, because " + TrialFormatter.formatInvalidation(reason);
            case LimitViolation.LimitExceeded(var limit, var operands) ->
                "it violated %s: %s".formatted(limit, FindingFormatter.formatOperands(operands));
            case LimitViolation.BacklogGrew _ -> "its backlog kept growing";
            case LimitViolation.TooManyFailures _ -> "over 1% of its orders or reads failed";
            case LimitViolation.OperationFailed(var name) ->
                "over 1% of the requests of the operation '" + name + "' failed";
            case LimitViolation.OnlyErrors _ -> "every order ended with an error";
            case LimitViolation.StockExhausted(double share) ->
                "the stock ran out: %s of the orders were sold out, and so did no work. Give each trial more stock"
                        .formatted(Formats.formatPercent(share));
        };
        return "At %s/s %s.".formatted(Formats.formatExact(ceiling.ratePerSecond()), violation);
    }
}
