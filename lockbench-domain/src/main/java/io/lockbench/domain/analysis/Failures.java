package io.lockbench.domain.analysis;

import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.metrics.Distribution;
import io.lockbench.domain.metrics.Writes;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The rules about failed requests. */
final class Failures {
    static final double MAX_SHARE = 0.01;

    private Failures() {}

    /** Returns a finding for each default bound that {@code row} exceeds and that {@code expectations} do not replace. */
    static List<Finding> findExceededBounds(VariantSummary row, List<Expectation> expectations) {
        List<Finding> findings = new ArrayList<>();
        if (exceedsVariantBound(row, expectations)) {
            findings.add(summarizeFailures(row).orElseThrow());
        }
        if (expectations.stream().noneMatch(expectation -> expectation.boundsFailuresOf(row.getName()))) {
            findFailedOperations(row).ifPresent(findings::add);
        }
        return findings;
    }

    /** A variant's only operation is covered by the bound on its orders. */
    private static Optional<RunFinding.OperationsFailed> findFailedOperations(VariantSummary row) {
        List<OperationSummary> operations = row.getOperations();
        List<RunFinding.OperationFailures> failures = operations.stream()
                .filter(operation -> exceedsShare(
                        operation, reason -> !reason.getStatus().isCompleted() && reason != Reason.WRONG_RESULT))
                .map(operation -> new RunFinding.OperationFailures(
                        operation.name(),
                        operation.countOutcomes(),
                        countFailuresByReason(
                                reason -> operation.countsByReason().getOrDefault(reason, 0L))))
                .toList();
        return operations.size() < 2 || failures.isEmpty()
                ? Optional.empty()
                : Optional.of(new RunFinding.OperationsFailed(row.getName(), failures));
    }

    private static boolean exceedsShare(OperationSummary operation, Predicate<Reason> filter) {
        return operation.countOutcomes(filter) > MAX_SHARE * (double) operation.countOutcomes();
    }

    private static boolean exceedsVariantBound(VariantSummary row, List<Expectation> expectations) {
        // A wrong result is a violation, which the audit reports.
        double orderShare = (double) (row.countFailedOrders() - row.countOrders(Reason.WRONG_RESULT))
                / row.sumWrites(Writes::offered);
        return (orderShare > MAX_SHARE
                        && expectations.stream().noneMatch(expectation -> expectation.boundsFailuresOf(row.getName())))
                || (row.getReads().getFailedShare() > MAX_SHARE
                        && expectations.stream()
                                .noneMatch(expectation -> expectation.boundsReadFailuresOf(row.getName())));
    }

    /** Returns whether over 1% of the orders, or of one operation's, had an error or an unknown outcome, which no generator lag explains. */
    static boolean hasManyTargetErrors(VariantSummary row) {
        return row.countOrders(Reason.ERROR) + row.countOrders(Status.UNKNOWN)
                        > MAX_SHARE * (double) row.sumWrites(Writes::offered)
                || row.getOperations().stream()
                        .anyMatch(operation -> exceedsShare(
                                operation, reason -> reason == Reason.ERROR || reason.getStatus() == Status.UNKNOWN));
    }

    /** Returns whether a built-in strategy ended every order with an error, which shows a broken environment. */
    static boolean hasOnlyErrors(VariantSummary row) {
        Settings settings = row.getVariant().settings();
        return !settings.workload().isUserCode()
                && settings.faults().isEmpty()
                && row.getTrialCount() > 0
                && row.countOrders(Reason.ERROR) == row.sumWrites(Writes::offered);
    }

    static Optional<RunFinding.RequestsFailed> summarizeFailures(VariantSummary row) {
        RunFinding.OrderFailures orders = summarizeOrderFailures(row);
        RunFinding.ReadFailures reads = summarizeReadFailures(row);
        return orders == null && reads == null
                ? Optional.empty()
                : Optional.of(new RunFinding.RequestsFailed(row.getName(), orders, reads));
    }

    private static Map<Reason, Long> countFailuresByReason(ToLongFunction<Reason> counter) {
        Map<Reason, Long> countsByReason = new EnumMap<>(Reason.class);
        for (Reason reason : Reason.values()) {
            if (!reason.getStatus().isCompleted() && counter.applyAsLong(reason) > 0) {
                countsByReason.put(reason, counter.applyAsLong(reason));
            }
        }
        return countsByReason;
    }

    private static RunFinding.@Nullable OrderFailures summarizeOrderFailures(VariantSummary row) {
        Map<Reason, Long> countsByReason = countFailuresByReason(row::countOrders);
        return countsByReason.isEmpty()
                ? null
                : new RunFinding.OrderFailures(
                        row.getFailedShare(), countsByReason, row.getErrors().listOrderErrors());
    }

    private static RunFinding.@Nullable ReadFailures summarizeReadFailures(VariantSummary row) {
        Distribution readLatency = row.getReads().getLatency();
        return readLatency.getFailureCount() == 0
                ? null
                : new RunFinding.ReadFailures(
                        readLatency.getFailureCount(),
                        readLatency.getCount(),
                        row.getErrors().findFirstReadError().orElse(null));
    }
}
