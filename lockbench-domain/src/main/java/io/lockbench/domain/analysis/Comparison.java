package io.lockbench.domain.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.invariant.AuditVerdict;
import io.lockbench.domain.invariant.Violation;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A comparison of two runs, with variants matched by name. */
public record Comparison(
        Assessment baseline, Assessment candidate, double tolerance, List<Row> rows, List<ComparisonFinding> findings) {
    /** One variant in both runs. */
    public record Row(VariantOutcome baseline, VariantOutcome candidate, List<Change> changes) {
        /** A variant that is declared unsafe in both runs can pass by chance, so its violation is no regression. */
        public boolean hasNewViolation() {
            return candidate.getAuditVerdict() == AuditVerdict.FAIL
                    && !streamViolations(candidate).allMatch(this::isViolatedInBaseline)
                    && !(candidate.violationExpected() && baseline.violationExpected());
        }

        private boolean isViolatedInBaseline(Violation violation) {
            return streamViolations(baseline)
                    .filter(other -> other.rule() == violation.rule())
                    .reduce(Violation::plus)
                    // A run of format 1 may have no check names.
                    .filter(other ->
                            other.checkNames().isEmpty() || other.checkNames().containsAll(violation.checkNames()))
                    .isPresent();
        }

        private static Stream<Violation> streamViolations(VariantOutcome outcome) {
            return outcome.row().getAudits().getFailedAudits().stream().flatMap(audit -> audit.violations().stream());
        }

        /** Combines the directions of the audit and of all changes. */
        public Change.Direction getDirection() {
            if (hasNewViolation()) {
                return Change.Direction.WORSE;
            }
            boolean violationFixed =
                    baseline.getAuditVerdict() == AuditVerdict.FAIL && candidate.getAuditVerdict() == AuditVerdict.PASS;
            return Stream.concat(
                            changes.stream().map(Change::direction),
                            Stream.of(violationFixed ? Change.Direction.BETTER : Change.Direction.NO_DETECTABLE_CHANGE))
                    .min(Comparator.naturalOrder())
                    .orElseThrow();
        }
    }

    public static Comparison of(Assessment baseline, Assessment candidate, double tolerance) {
        if (baseline.result().scenario().isSearch()
                != candidate.result().scenario().isSearch()) {
            throw new InvalidInputException(
                    "only one of the two runs is a rate search. Compare two searches, or two runs without limits");
        }
        Map<String, VariantOutcome> baselinesByName =
                baseline.outcomes().stream().collect(toMap(VariantOutcome::name, outcome -> outcome));
        List<VariantOutcome> matched = candidate.outcomes().stream()
                .filter(outcome -> baselinesByName.containsKey(outcome.name()))
                .toList();
        if (matched.isEmpty()) {
            throw new InvalidInputException(
                    "the two runs have no variant name in common, so there is nothing to compare");
        }
        int variantIntervalCount = matched.stream()
                .mapToInt(
                        outcome -> ChangeDetector.collectSamples(outcome.row()).size())
                .sum();
        int operationIntervalCount = matched.stream()
                .flatMap(after ->
                        OperationComparison.matchOperations(
                                requireNonNull(baselinesByName.get(after.name()))
                                        .row(),
                                after.row())
                                .stream())
                .mapToInt(OperationComparison::countIntervals)
                .sum();
        ChangeDetector detector =
                new ChangeDetector(tolerance, Math.max(1, variantIntervalCount), operationIntervalCount);
        boolean bothDecided = isSearchDecided(baseline) && isSearchDecided(candidate);
        boolean timingsComparable = ComparisonFindings.areTimingsComparable(baseline, candidate);
        List<Row> rows = matched.stream()
                .map(after -> {
                    VariantOutcome before = requireNonNull(baselinesByName.get(after.name()));
                    return new Row(
                            before,
                            after,
                            detectChanges(detector, before, after, bothDecided).stream()
                                    .map(change -> timingsComparable || !change.dependsOnTiming()
                                            ? change
                                            : change.withoutDirection())
                                    .toList());
                })
                .toList();
        return new Comparison(
                baseline, candidate, tolerance, rows, ComparisonFindings.collectFindings(baseline, candidate, rows));
    }

    private static List<Change> detectChanges(
            ChangeDetector detector, VariantOutcome before, VariantOutcome after, boolean searchesDecided) {
        if (before.capacity() == null || after.capacity() == null) {
            return Stream.concat(
                            detector.compareRows(before.row(), after.row()).stream(),
                            OperationComparison.matchOperations(before.row(), after.row()).stream()
                                    .flatMap(operation -> operation.detectChanges(detector).stream()))
                    .toList();
        }
        boolean hasExpectedRace = before.violationExpected()
                && after.violationExpected()
                && (before.row().getAudits().hasViolations()
                        || after.row().getAudits().hasViolations());
        return searchesDecided && !hasExpectedRace
                ? List.of(detector.compareCapacities(before.capacity(), after.capacity()))
                : List.of();
    }

    private static boolean isSearchDecided(Assessment run) {
        return run.result().state() == Result.State.FINISHED
                && run.status().gates().stream()
                        .noneMatch(gate -> gate.outcome() == Gate.Outcome.UNDECIDED && gate.kind() != Gate.Kind.AUDIT);
    }

    /** Returns the grade. Runs that could not have detected a regression are {@code NOT_MEASURED}, so CI fails. */
    public RunStatus.Grade getGrade() {
        Stream<RunStatus.Grade> rowGrades = rows.stream().map(row -> switch (row.getDirection()) {
            case WORSE -> RunStatus.Grade.UNEXPECTED;
            case TOO_FEW_TRIALS -> RunStatus.Grade.NOT_MEASURED;
            case BETTER, NO_DETECTABLE_CHANGE, TOO_FEW_SAMPLES -> RunStatus.Grade.AS_EXPECTED;
        });
        return Stream.concat(rowGrades, findings.stream().map(ComparisonFinding::getGrade))
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** Returns the repeats that would decide every undecided change, or empty if none can be estimated. */
    public Optional<Integer> estimateRequiredRepeats() {
        return rows.stream()
                .flatMap(row -> row.changes().stream())
                .flatMap(change -> Stream.ofNullable(change.requiredRepeats()))
                .max(Comparator.naturalOrder());
    }
}
