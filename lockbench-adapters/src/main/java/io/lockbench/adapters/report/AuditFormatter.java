package io.lockbench.adapters.report;

import static java.util.stream.Collectors.joining;

import io.lockbench.adapters.TrialFormatter;
import io.lockbench.domain.Formats;
import io.lockbench.domain.Names;
import io.lockbench.domain.analysis.FailedAudit;
import io.lockbench.domain.analysis.RunFinding;
import io.lockbench.domain.invariant.EvidenceGap;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.invariant.Violation;
import java.util.List;

/** Formats the findings about audits. */
final class AuditFormatter {
    private AuditFormatter() {}

    static Paragraph formatFailedAudit(RunFinding.AuditFailed audit) {
        FailedAudit first = audit.firstFailure();
        boolean warmUpOnly = audit.trialViolations().isEmpty();
        List<Violation> violations = warmUpOnly ? first.violations() : audit.trialViolations();
        return Paragraph.of(
                "%s failed its audit%s%s: %s."
                        .formatted(
                                audit.variantName(),
                                warmUpOnly ? " in the warm-up" : "",
                                audit.safeBuiltInStrategy() ? ", though it is declared safe" : "",
                                Formats.formatList(violations.stream()
                                        .map(AuditFormatter::formatViolationCount)
                                        .toList())),
                "For example, in %s, %s."
                        .formatted(
                                formatSource(first),
                                TrialFormatter.formatCounterexample(first.violations()
                                        .getFirst()
                                        .counterexamples()
                                        .getFirst())));
    }

    static String formatSource(FailedAudit audit) {
        return audit.trialNumber() == null ? "the warm-up" : "trial " + audit.trialNumber();
    }

    static Paragraph formatInconclusiveAudit(RunFinding.AuditInconclusive audit) {
        return Paragraph.of(
                "The audit of %s is inconclusive: %s"
                        .formatted(audit.variantName(), formatGap(audit.gaps().getFirst(), audit)),
                audit.gaps().stream()
                        .skip(1)
                        .map(gap -> "Also, " + formatGap(gap, audit))
                        .collect(joining(" ")));
    }

    private static String formatGap(EvidenceGap gap, RunFinding.AuditInconclusive audit) {
        return switch (gap) {
            case NOTHING_PLACED ->
                "no order was placed, apart from any operation with no visible write, so no rule was tested. Check the errors, and that the initial data allows an order, such as stock to sell.";
            case NO_OVERLAP ->
                "no placed order overlapped in time with another that could race it, so nothing raced. Raise storm.rate or storm.writers, or lower stock.products if it is above 1.";
            case NO_OPERATION_OVERLAP ->
                "nothing raced %s. A writing operation must overlap another write and, unless it has at, itself. Raise storm.rate, storm.writers or its weight, or lower stock.products if it is above 1."
                        .formatted(RunFindingFormatter.formatOperationNames(audit.unracedOperationNames()));
            case REUSED_PARAMETERS ->
                "an earlier trial had already used its parameter values on this service, so a race for their first use could not occur. Set service.reset.";
            case UNKNOWN_OUTCOMES ->
                "over 1% of the orders have an unknown outcome, which could hide a violation. Raise storm.deadline if they timed out; for a service, list the response in service.outcomes, or set service.order.";
            case STOCK_NOT_EXHAUSTED ->
                "overselling was not tested, because the orders exceeded the stock, but none was sold out. Raise storm.orders or storm.deadline, or lower the stock.";
        };
    }

    static String formatUntestedRules(List<Rule> rules) {
        return "Not tested: %s, because the stock did not run out. To test %s, order more units than are in stock."
                .formatted(formatRules(rules), rules.size() == 1 ? "it" : "them");
    }

    static String formatUncheckedRules(List<Rule> rules) {
        return "Not tested: %s. The audit needs both service.stock and service.order to check every rule."
                .formatted(formatRules(rules));
    }

    static String formatRules(List<Rule> rules) {
        return Formats.formatList(rules.stream().map(Names::toExternalName).toList());
    }

    /** Formats a violation's count, such as "3 units sold beyond the initial stock". */
    static String formatViolationCount(Violation violation) {
        long count = violation.count();
        return switch (violation.rule()) {
            case NO_LOST_UPDATE -> Formats.formatCount(count, "unit") + " sold without being taken from the stock";
            case NO_VANISHED_STOCK -> Formats.formatCount(count, "unit") + " taken from the stock without an order";
            case NO_OVERSELL -> Formats.formatCount(count, "unit") + " sold beyond the initial stock";
            case ACKNOWLEDGED_IS_STORED -> Formats.formatCount(count, "order") + " acknowledged but not stored";
            case STORED_WAS_ACCEPTED ->
                Formats.formatCount(count, "order") + " stored but refused, altered or never sent";
            case SOLD_OUT_IS_TRUE ->
                Formats.formatCount(count, "order") + " answered with sold-out while stock remained";
            case CHECKS_HOLD ->
                Formats.formatCount(count, "violation") + " of " + formatCheckNames(violation.checkNames())
                        + (violation.sameBeforeLoad()
                                ? ", the same as before the load, so check the initial data"
                                : "");
            case RESULT_IS_RIGHT -> Formats.formatCount(count, "order") + " with a wrong result";
            case NO_LEAKED_LOCK -> Formats.formatCount(count, "leaked session lock");
        };
    }

    static String formatCheckNames(List<String> names) {
        return names.isEmpty() || names.size() > 3
                ? "its checks"
                : Formats.formatList(
                        names.stream().map(name -> "'" + name + "'").toList());
    }
}
