package io.lockbench.adapters.report;

import static io.lockbench.adapters.report.FindingFormatter.formatTruncatedList;
import static java.util.stream.Collectors.joining;

import io.lockbench.domain.Formats;
import io.lockbench.domain.Names;
import io.lockbench.domain.analysis.CapacityFinding;
import io.lockbench.domain.analysis.Change;
import io.lockbench.domain.analysis.Comparison;
import io.lockbench.domain.analysis.ComparisonFinding;
import io.lockbench.domain.analysis.RunFinding;
import io.lockbench.domain.invariant.AuditVerdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Formats the headline and the findings of a {@link Comparison}. */
final class ComparisonFormatter {
    private ComparisonFormatter() {}

    /** Returns the answer, without a final full stop. */
    static String formatHeadline(Comparison comparison) {
        return switch (comparison.getGrade()) {
            case UNEXPECTED -> "Regression in " + formatTruncatedList(listRegressions(comparison));
            case NOT_MEASURED, INTERRUPTED -> "Could not tell: " + formatInconclusiveReason(comparison);
            case AS_EXPECTED -> "No regression detected" + formatCaveat(comparison);
        };
    }

    private static String formatCaveat(Comparison comparison) {
        for (ComparisonFinding finding : comparison.findings()) {
            if (finding instanceof ComparisonFinding.ExistingFailure) {
                return ", but both runs fail";
            }
            if (finding instanceof ComparisonFinding.OnlyInBaseline(var names)) {
                return ", but the new run lacks " + formatTruncatedList(names);
            }
        }
        return "";
    }

    private static List<String> listRegressions(Comparison comparison) {
        Map<String, String> causesByName = new LinkedHashMap<>();
        comparison.rows().stream()
                .filter(row -> row.getDirection() == Change.Direction.WORSE)
                .forEach(row -> causesByName.put(row.candidate().name(), formatWorseMetrics(row)));
        for (ComparisonFinding finding : comparison.findings()) {
            if (finding instanceof ComparisonFinding.NewFailure(var name, var cause)) {
                causesByName.putIfAbsent(
                        name.isEmpty() ? "the new run" : name,
                        switch (cause) {
                            case RunFinding.Unfinished _ -> "the service exited";
                            case RunFinding.AuditFailed _ -> "audit";
                            case CapacityFinding _ -> "no safe rate";
                            default -> "failed requests";
                        });
            }
        }
        return causesByName.entrySet().stream()
                .map(entry -> "%s (%s)".formatted(entry.getKey(), entry.getValue()))
                .toList();
    }

    private static String formatWorseMetrics(Comparison.Row row) {
        Stream<String> metrics = row.changes().stream()
                .filter(change -> change.direction() == Change.Direction.WORSE)
                .map(ComparisonFormatter::formatMetric);
        return Stream.concat(row.hasNewViolation() ? Stream.of("audit") : Stream.empty(), metrics)
                .collect(joining(", "));
    }

    private static String formatInconclusiveReason(Comparison comparison) {
        return switch (comparison.findings().isEmpty()
                ? null
                : comparison.findings().getFirst()) {
            case ComparisonFinding.WeakerAudit weaker ->
                "the audit of " + weaker.variantName() + " tests less than in the base run";
            case ComparisonFinding.Undecided undecided ->
                "the " + (undecided.inCandidate() ? "new" : "base") + " run "
                        + (undecided.finding() instanceof RunFinding.MachineBusy
                                ? "was on a busy machine"
                                : "is inconclusive");
            case null, default ->
                "too few trials. "
                        + comparison
                                .estimateRequiredRepeats()
                                .map(count -> count < Change.MAX_REQUIRED_REPEATS
                                        ? "About %s repeats in each run would settle it".formatted(count)
                                        : "It would take %s repeats or more to settle it".formatted(count))
                                .orElse("Use at least 10 repeats in each run");
        };
    }

    static String formatRowResult(Comparison comparison, Comparison.Row row) {
        if (row.getDirection() == Change.Direction.WORSE) {
            return "worse (" + formatWorseMetrics(row) + ")";
        }
        boolean hasProblem = comparison.findings().stream().anyMatch(finding -> switch (finding) {
            case ComparisonFinding.NewFailure failure ->
                failure.variantName().equals(row.candidate().name());
            case ComparisonFinding.WeakerAudit weaker ->
                weaker.variantName().equals(row.candidate().name());
            case ComparisonFinding.Undecided undecided -> undecided.finding() instanceof RunFinding.MachineBusy;
            default -> false;
        });
        return hasProblem || row.changes().isEmpty() || row.candidate().getAuditVerdict() == AuditVerdict.INCONCLUSIVE
                ? "not comparable; see above"
                : formatName(row.getDirection()) + formatUndecidedOperations(row);
    }

    private static String formatUndecidedOperations(Comparison.Row row) {
        List<String> names = row.changes().stream()
                .filter(change -> change.direction() == Change.Direction.TOO_FEW_SAMPLES)
                .map(change -> "'" + change.operationName() + "'")
                .distinct()
                .toList();
        return names.isEmpty() ? "" : "; too few samples to tell for " + formatTruncatedList(names);
    }

    static String formatMetric(Change change) {
        return formatName(change.metric())
                + (change.operationName() == null ? "" : " of '" + change.operationName() + "'");
    }

    static String formatFinding(ComparisonFinding finding) {
        return switch (finding) {
            case ComparisonFinding.NewFailure failure ->
                "In the new run: "
                        + FindingFormatter.formatFinding(failure.finding()).getText();
            case ComparisonFinding.ExistingFailure(var cause) ->
                "Both runs fail. In the new one: "
                        + FindingFormatter.formatFinding(cause).getText();
            case ComparisonFinding.Undecided(boolean inCandidate, var cause) ->
                "In the %s run: %s"
                        .formatted(
                                inCandidate ? "new" : "base",
                                FindingFormatter.formatFinding(cause).getText());
            case ComparisonFinding.WeakerAudit(var name, var rules, var checkNames) ->
                "The audit of %s no longer tests %s."
                        .formatted(
                                name,
                                Formats.formatList(Stream.concat(
                                                rules.stream().map(Names::toExternalName),
                                                checkNames.stream().map(check -> "'" + check + "'"))
                                        .toList()));
            case ComparisonFinding.OnlyInBaseline(var names) ->
                "Only in the base run: " + formatTruncatedList(names) + ".";
            case ComparisonFinding.OnlyInCandidate(var names) ->
                "Only in the new run: " + formatTruncatedList(names) + ".";
        };
    }

    private static String formatName(Enum<?> constant) {
        return Names.toExternalName(constant).replace('-', ' ');
    }
}
