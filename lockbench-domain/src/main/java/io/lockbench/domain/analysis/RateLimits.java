package io.lockbench.domain.analysis;

import static java.util.Objects.requireNonNull;

import io.lockbench.domain.experiment.Scenario;
import java.util.List;
import java.util.Optional;

/** Decides whether one rate of a search is acceptable. */
final class RateLimits {
    private static final double MAX_SOLD_OUT_SHARE = 0.01;

    private RateLimits() {}

    static Optional<LimitViolation> findViolation(VariantSummary row, Scenario scenario) {
        if (row.getAudits().hasViolations()) {
            return Optional.of(new LimitViolation.AuditFailed());
        }
        if (Failures.hasOnlyErrors(row)) {
            return Optional.of(new LimitViolation.OnlyErrors());
        }
        // Sold-out responses are cheap, so a rate that exceeds a limit despite them is too high in any case.
        Optional<LimitViolation> overload = row.getTrialCount() == 0 ? Optional.empty() : findOverload(row, scenario);
        if (overload.isEmpty() && row.getSoldOutShare() > MAX_SOLD_OUT_SHARE) {
            return Optional.of(new LimitViolation.StockExhausted(row.getSoldOutShare()));
        }
        if (row.getTrialCount() == 0 || row.getInvalidations().size() > scenario.computeMaxRepeatedTrialCount()) {
            return Optional.of(
                    new LimitViolation.NotMeasured(row.getInvalidations().getFirst()));
        }
        return overload;
    }

    private static Optional<LimitViolation> findOverload(VariantSummary row, Scenario scenario) {
        List<Expectation> limits =
                scenario.limits().stream().map(Expectation::parseLimit).toList();
        for (int index = 0; index < limits.size(); index++) {
            Expectation limit = limits.get(index);
            Expectation.Check check = limit.evaluateRows(List.of(row));
            // The audit is judged over all rates, because orders need not overlap at a low one.
            if (!check.passed() && !limit.referencesColumn(row.getName(), "audit")) {
                return Optional.of(new LimitViolation.LimitExceeded(
                        scenario.limits().get(index), requireNonNull(check.operands())));
            }
        }
        if (Backlog.hasGrown(row)) {
            return Optional.of(new LimitViolation.BacklogGrew());
        }
        return Failures.findExceededBounds(row, limits).stream()
                .findFirst()
                .map(finding -> finding instanceof RunFinding.OperationsFailed failed
                        ? new LimitViolation.OperationFailed(
                                failed.operations().getFirst().operationName())
                        : new LimitViolation.TooManyFailures());
    }
}
