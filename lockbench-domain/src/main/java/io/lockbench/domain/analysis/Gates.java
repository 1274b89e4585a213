package io.lockbench.domain.analysis;

import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.metrics.ErrorCount;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Evaluates the gates of a run. */
final class Gates {
    private Gates() {}

    static List<Gate> evaluateGates(
            Result result,
            List<VariantOutcome> variants,
            List<Expectation> expectations,
            List<Expectation.Check> checks) {
        boolean finished = result.state() == Result.State.FINISHED;
        List<Gate> gates = new ArrayList<>();
        gates.add(evaluateMeasurement(result, variants));
        for (VariantOutcome variant : variants) {
            gates.addAll(evaluateAudit(variant, expectations));
            Verdict.findUntestedOperations(List.of(variant))
                    .forEach(finding -> gates.add(
                            new Gate(Gate.Kind.OPERATIONS, variant.name(), Gate.Outcome.SKIPPED, List.of(finding))));
            Capacity capacity = variant.capacity();
            if (capacity == null) {
                evaluateRequests(variant.row(), expectations).ifPresent(gates::add);
            } else if (finished) {
                gates.add(evaluateSafeRate(variant, capacity));
            }
        }
        checks.forEach(check -> gates.add(evaluateCheck(check)));
        return gates;
    }

    private static Gate evaluateMeasurement(Result result, List<VariantOutcome> variants) {
        List<Finding> findings = new ArrayList<>();
        if (result.state() != Result.State.FINISHED) {
            findings.add(
                    new RunFinding.Unfinished(result.state(), result.trials().size(), result.error()));
        }
        for (VariantOutcome variant : variants) {
            VariantSummary row = variant.row();
            if (Failures.hasOnlyErrors(row)) {
                List<ErrorCount> errors = row.getErrors().listOrderErrors();
                findings.add(new RunFinding.OnlyErrors(
                        variant.name(),
                        errors.isEmpty() ? null : errors.getFirst().sample()));
            } else if (row.getTrialCount() == 0 && variant.capacity() == null) {
                Verdict.findInvalidTrials(row).ifPresent(findings::add);
            }
        }
        Gate.Outcome problemOutcome =
                result.state() == Result.State.SERVICE_EXITED ? Gate.Outcome.FAILED : Gate.Outcome.UNDECIDED;
        return new Gate(Gate.Kind.MEASUREMENT, "", findings.isEmpty() ? Gate.Outcome.PASSED : problemOutcome, findings);
    }

    private static List<Gate> evaluateAudit(VariantOutcome variant, List<Expectation> expectations) {
        Gate.Outcome outcome = switch (variant.getAuditVerdict()) {
            case PASS -> Gate.Outcome.PASSED;
            case FAIL -> variant.violationExpected() ? Gate.Outcome.SKIPPED : Gate.Outcome.FAILED;
            case INCONCLUSIVE ->
                expectations.stream().anyMatch(expectation -> expectation.expectsInconclusiveAuditOf(variant.name()))
                        ? Gate.Outcome.SKIPPED
                        : Gate.Outcome.UNDECIDED;
            case NONE -> Gate.Outcome.SKIPPED;
        };
        List<Gate> gates = new ArrayList<>();
        gates.add(new Gate(
                Gate.Kind.AUDIT,
                variant.name(),
                outcome,
                variant.findAuditProblem().or(() -> Verdict.findUnauditedVariants(List.of(variant))).stream()
                        .toList()));
        for (Rule rule : variant.row().getVariant().settings().workload().getStandardRules()) {
            if (!variant.audit().checked().contains(rule)) {
                gates.add(Gate.createUntestedRule(variant.name(), rule, new RunFinding.UncheckedRules(List.of(rule))));
            } else if (variant.audit().untested().contains(rule)) {
                gates.add(Gate.createUntestedRule(variant.name(), rule, new RunFinding.UntestedRules(List.of(rule))));
            }
        }
        return gates;
    }

    /** The failures of a built-in strategy, or under a fault, are the subject of the experiment and have no gate. */
    private static Optional<Gate> evaluateRequests(VariantSummary validRow, List<Expectation> expectations) {
        Variant variant = validRow.getVariant();
        if (!variant.settings().workload().isUserCode()
                || !variant.settings().faults().isEmpty()
                || variant.failuresExpected() != null) {
            return Optional.empty();
        }
        VariantSummary completeRow = validRow.includeInvalidTrials();
        VariantSummary row = Failures.hasManyTargetErrors(completeRow) ? completeRow : validRow;
        if (row.getTrialCount() == 0) {
            return Optional.empty();
        }
        List<Finding> findings = Failures.findExceededBounds(row, expectations);
        return Optional.of(new Gate(
                Gate.Kind.REQUESTS,
                row.getName(),
                findings.isEmpty() ? Gate.Outcome.PASSED : Gate.Outcome.FAILED,
                findings));
    }

    private static Gate evaluateSafeRate(VariantOutcome variant, Capacity capacity) {
        if (capacity.findConfirmedRow().isPresent()) {
            return Gate.createPassed(Gate.Kind.SAFE_RATE, variant.name());
        }
        Gate.Outcome outcome;
        if (capacity.isAborted()
                || capacity.findCeilingViolation().orElse(null) instanceof LimitViolation.NotMeasured) {
            outcome = Gate.Outcome.UNDECIDED;
        } else {
            outcome = variant.violationExpected() ? Gate.Outcome.SKIPPED : Gate.Outcome.FAILED;
        }
        return new Gate(Gate.Kind.SAFE_RATE, variant.name(), outcome, List.of(capacity.toFinding()));
    }

    static Gate evaluateCheck(Expectation.Check check) {
        if (check.passed()) {
            return Gate.createPassed(Gate.Kind.EXPECTATION, check.expression());
        }
        return new Gate(
                Gate.Kind.EXPECTATION,
                check.expression(),
                check.lacksEvidence() ? Gate.Outcome.UNDECIDED : Gate.Outcome.FAILED,
                List.of(new RunFinding.ExpectationFailed(check)));
    }
}
