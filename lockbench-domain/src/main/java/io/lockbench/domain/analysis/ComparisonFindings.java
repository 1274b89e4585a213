package io.lockbench.domain.analysis;

import static java.util.Comparator.comparing;

import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.operation.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Derives the {@link ComparisonFinding}s from the gates and audits of two runs. */
final class ComparisonFindings {
    private ComparisonFindings() {}

    /** Returns the findings in descending order of precedence. */
    static List<ComparisonFinding> collectFindings(
            Assessment baseline, Assessment candidate, List<Comparison.Row> rows) {
        List<ComparisonFinding> findings = new ArrayList<>();
        for (Gate gate : candidate.status().gates()) {
            gate.findings()
                    .forEach(finding ->
                            classifyCandidateGate(gate, finding, baseline).ifPresent(findings::add));
        }
        for (Gate gate : baseline.status().gates()) {
            // The measurement gate is FAILED if a service exited, which also leaves the run incomplete.
            if ((gate.kind() == Gate.Kind.MEASUREMENT && gate.outcome() != Gate.Outcome.PASSED)
                    || (gate.kind() == Gate.Kind.SAFE_RATE && gate.outcome() == Gate.Outcome.UNDECIDED)) {
                gate.findings().forEach(finding -> findings.add(new ComparisonFinding.Undecided(false, finding)));
            }
        }
        if (!areTimingsComparable(baseline, candidate)) {
            findBusyMachine(baseline).ifPresent(busy -> findings.add(new ComparisonFinding.Undecided(false, busy)));
            findBusyMachine(candidate).ifPresent(busy -> findings.add(new ComparisonFinding.Undecided(true, busy)));
        }
        rows.forEach(row -> findWeakerAudit(row.baseline(), row.candidate()).ifPresent(findings::add));
        findUnmatchedNames(baseline, rows)
                .map(ComparisonFinding.OnlyInBaseline::new)
                .ifPresent(findings::add);
        findUnmatchedNames(candidate, rows)
                .map(ComparisonFinding.OnlyInCandidate::new)
                .ifPresent(findings::add);
        findings.sort(comparing(ComparisonFinding::getGrade));
        return findings;
    }

    /** Returns false if only one run was on a busy machine, which can explain or hide any change in timing. */
    static boolean areTimingsComparable(Assessment baseline, Assessment candidate) {
        return findBusyMachine(baseline).isPresent()
                == findBusyMachine(candidate).isPresent();
    }

    private static Optional<Finding> findBusyMachine(Assessment run) {
        return run.findings().stream()
                .filter(RunFinding.MachineBusy.class::isInstance)
                .findFirst();
    }

    /** Expectations are left to the exit code of the run itself. */
    private static Optional<ComparisonFinding> classifyCandidateGate(Gate gate, Finding finding, Assessment baseline) {
        if (gate.kind() == Gate.Kind.EXPECTATION) {
            return Optional.empty();
        }
        return switch (gate.outcome()) {
            case FAILED ->
                Optional.of(
                        baseline.status().hasFailed(gate.kind(), gate.subject())
                                ? new ComparisonFinding.ExistingFailure(finding)
                                : new ComparisonFinding.NewFailure(gate.subject(), finding));
            case UNDECIDED -> Optional.of(new ComparisonFinding.Undecided(true, finding));
            case PASSED, SKIPPED -> Optional.empty();
        };
    }

    private static Optional<ComparisonFinding> findWeakerAudit(VariantOutcome baseline, VariantOutcome candidate) {
        // Only sold-out responses prove that the baseline tested overselling: a stored audit may not list untested
        // rules.
        boolean lostOversellTest = baseline.capacity() == null
                && baseline.row().countOrders(Status.SOLD_OUT) > 0
                && !baseline.audit().untested().contains(Rule.NO_OVERSELL)
                && candidate.audit().untested().contains(Rule.NO_OVERSELL);
        List<Rule> lostRules = baseline.audit().checked().stream()
                .filter(rule ->
                        !candidate.audit().checked().contains(rule) || (rule == Rule.NO_OVERSELL && lostOversellTest))
                .toList();
        List<String> lostCheckNames = getCheckNames(baseline).stream()
                .filter(name -> !getCheckNames(candidate).contains(name))
                .toList();
        return lostRules.isEmpty() && lostCheckNames.isEmpty()
                ? Optional.empty()
                : Optional.of(new ComparisonFinding.WeakerAudit(candidate.name(), lostRules, lostCheckNames));
    }

    private static Set<String> getCheckNames(VariantOutcome outcome) {
        return outcome.row().getVariant().settings().workload().getCheckNames();
    }

    private static Optional<List<String>> findUnmatchedNames(Assessment run, List<Comparison.Row> rows) {
        List<String> names = run.outcomes().stream()
                .map(VariantOutcome::name)
                .filter(name ->
                        rows.stream().noneMatch(row -> row.candidate().name().equals(name)))
                .toList();
        return names.isEmpty() ? Optional.empty() : Optional.of(names);
    }
}
