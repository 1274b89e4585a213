package io.lockbench.adapters.report;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.lockbench.domain.Formats;
import io.lockbench.domain.analysis.ExplorationAssessment;
import io.lockbench.domain.analysis.ExplorationFinding;
import io.lockbench.domain.analysis.ExplorationRow;
import io.lockbench.domain.analysis.Finding;
import io.lockbench.domain.explore.ActorDescription;
import io.lockbench.domain.explore.Anomaly;
import io.lockbench.domain.explore.Exploration;
import io.lockbench.domain.explore.ScheduleCounts;
import io.lockbench.domain.explore.ScheduleReport;
import io.lockbench.domain.explore.TraceEvent;
import io.lockbench.domain.invariant.AuditVerdict;
import io.lockbench.domain.invariant.Violation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Formats the findings of an exploration. */
final class ExplorationFormatter {
    /** With more variants, the table has the verdicts that need no action. */
    private static final int MAX_DESCRIBED_VARIANT_COUNT = 8;

    private ExplorationFormatter() {}

    /** Returns the findings that a report states in words. */
    static List<Finding> selectFindings(ExplorationAssessment assessment) {
        List<Finding> findings = assessment.findings();
        if (assessment.rows().size() <= MAX_DESCRIBED_VARIANT_COUNT) {
            return findings;
        }
        long leadingCount = 1
                + findings.stream()
                        .takeWhile(finding -> !(finding instanceof ExplorationFinding.Overview))
                        .count();
        return Stream.concat(
                        findings.stream().limit(leadingCount),
                        findings.stream().skip(leadingCount).filter(ExplorationFormatter::isLimitedPass))
                .toList();
    }

    private static boolean isLimitedPass(Finding finding) {
        if (!(finding instanceof ExplorationFinding.VariantVerdict(var row, var _))) {
            return false;
        }
        Exploration exploration = row.exploration();
        return exploration.getVerdict() == AuditVerdict.PASS
                && (!exploration.generatedColumns().isEmpty()
                        || (exploration.service() != null
                                && !exploration.service().guesses().isEmpty()));
    }

    static List<String> formatVerdict(ExplorationAssessment assessment) {
        return Stream.concat(
                        selectFindings(assessment).stream()
                                .map(finding ->
                                        FindingFormatter.formatFinding(finding).getText()),
                        assessment.result().scenario().notes().stream())
                .toList();
    }

    static Paragraph formatFinding(ExplorationFinding finding) {
        return switch (finding) {
            case ExplorationFinding.Unfinished(var state, var error) ->
                Paragraph.of(error == null ? "The exploration was interrupted." : "The exploration failed: " + error);
            case ExplorationFinding.Overview(var rows, boolean asExpected) ->
                Paragraph.of(formatOverview(rows, asExpected));
            case ExplorationFinding.VariantVerdict(var row, boolean asExpected) ->
                formatVerdict(asExpected ? "As expected, " + row.getName() : row.getName(), row.exploration())
                        .withSubject(row.getName());
            case ExplorationFinding.Untested(var row) ->
                Paragraph.of(CoverageFormatter.formatUntested(
                        row.getName(), row.exploration().coverage()));
        };
    }

    private static String formatOverview(List<ExplorationRow> rows, boolean asExpected) {
        List<String> sentences = new ArrayList<>();
        for (AuditVerdict verdict : List.of(AuditVerdict.FAIL, AuditVerdict.INCONCLUSIVE, AuditVerdict.PASS)) {
            List<String> names = rows.stream()
                    .filter(row -> row.exploration().getVerdict() == verdict)
                    .map(ExplorationRow::getName)
                    .toList();
            String subject = rows.size() > MAX_DESCRIBED_VARIANT_COUNT
                            || rows.stream()
                                    .anyMatch(row -> !row.variant().varied().isEmpty())
                    ? "%s of %s variants".formatted(names.size(), rows.size())
                    : Formats.formatList(names);
            if (!names.isEmpty()) {
                sentences.add(
                        switch (verdict) {
                            case FAIL -> (asExpected ? "As expected, a" : "A") + " schedule breaks " + subject + ".";
                            case PASS -> "No schedule that was run breaks " + subject + ".";
                            case INCONCLUSIVE, NONE -> "There is too little evidence for " + subject + ".";
                        });
            }
        }
        return String.join(" ", sentences);
    }

    private static Paragraph formatVerdict(String name, Exploration exploration) {
        return switch (exploration.getVerdict()) {
            case FAIL ->
                Paragraph.of(
                        formatFailure(name, exploration),
                        CoverageFormatter.formatUnfinishedSearch(exploration),
                        formatDivergence(exploration));
            case PASS ->
                Paragraph.of(
                        (formatPass(name, exploration) + " " + formatRetries(exploration)).strip(),
                        formatOracle(exploration),
                        exploration.service() == null
                                ? ""
                                : ServiceFormatter.formatGuesses(
                                        exploration.service().guesses()),
                        formatDivergence(exploration));
            case INCONCLUSIVE, NONE ->
                exploration.service() != null && exploration.service().obstacle() != null
                        ? Paragraph.of(name + " cannot be explored: "
                                + ServiceFormatter.formatObstacle(
                                        exploration.service().obstacle()))
                        : Paragraph.of(
                                "%s has no %sviolation in %s, but %s"
                                        .formatted(
                                                name,
                                                exploration.counts().violating() > 0 ? "confirmed " : "",
                                                formatScheduleCount(exploration),
                                                CoverageFormatter.formatGap(exploration)),
                                exploration.coverage().errorsByOperation().isEmpty() ? formatRetries(exploration) : "",
                                formatDivergence(exploration));
        };
    }

    private static String formatScheduleCount(Exploration exploration) {
        return Formats.formatCount(exploration.counts().total(), "schedule");
    }

    private static String formatFailure(String name, Exploration exploration) {
        ScheduleReport report = exploration.findCounterexample().orElseThrow();
        if (!report.hasViolation()) {
            return exploration.state() == Exploration.State.STALLED
                            || report.trace().findFailedEnd().isEmpty()
                    ? name + " has a deadlock that the server does not detect, so it lasts until a lock timeout."
                    : "%s deadlocks in %s of %s, and retries do not cure it."
                            .formatted(
                                    name,
                                    Formats.formatCount(exploration.counts().deadlocked()),
                                    formatScheduleCount(exploration));
        }
        String problem = report.violations().isEmpty()
                ? "a result that no serial order gives"
                : formatViolation(report.violations().getFirst());
        return "%s breaks in %s of %s%s: %s%s."
                .formatted(
                        name,
                        Formats.formatCount(exploration.counts().violating()),
                        formatScheduleCount(exploration),
                        formatCondition(report),
                        report.anomaly() == null ? "" : formatAnomaly(report.anomaly()) + ", with ",
                        problem);
    }

    private static String formatCondition(ScheduleReport report) {
        if (report.trace().events().stream().anyMatch(TraceEvent.LeaseExpiry.class::isInstance)) {
            return ", once a Redis key expires";
        }
        return report.schedule().steps().matches("(?:(.)\\1*+(?!.*\\1))+") ? ", even with no overlap" : "";
    }

    private static String formatViolation(Violation violation) {
        return switch (violation.rule()) {
            case CHECKS_HOLD ->
                "a violation of " + AuditFormatter.formatCheckNames(violation.checkNames())
                        + (violation.sameBeforeLoad() ? ", which the initial data already has" : "");
            case RESULT_IS_RIGHT -> "a wrong result";
            default -> AuditFormatter.formatViolationCount(violation);
        };
    }

    static String formatAnomaly(Anomaly anomaly) {
        return switch (anomaly) {
            case LOST_UPDATE -> "a lost update";
            case WRITE_SKEW -> "write skew";
            case DUPLICATE_INSERT -> "a duplicate insert";
            case DEADLOCK -> "a deadlock";
        };
    }

    private static String formatPass(String name, Exploration exploration) {
        if (exploration.state() == Exploration.State.REPLAYED) {
            return name + " passes this one schedule.";
        }
        String scope = exploration.completedBound() == null
                ? ""
                : " with at most " + Formats.formatCount(exploration.completedBound(), "preemption");
        return "%s passes %s%s%s of %s."
                .formatted(
                        name,
                        exploration.counts().diverged() == 0 ? "all " : "",
                        formatScheduleCount(exploration),
                        scope,
                        formatActorSets(exploration.actorSets()));
    }

    private static String formatActorSets(List<List<ActorDescription>> actorSets) {
        if (actorSets.size() == 1) {
            Map<String, Long> counts = actorSets.getFirst().stream()
                    .collect(groupingBy(ExplorationFormatter::formatActor, LinkedHashMap::new, counting()));
            return Formats.formatList(counts.entrySet().stream()
                    .map(entry -> (entry.getValue() == 1 ? "" : entry.getValue() + " × ") + entry.getKey())
                    .toList());
        }
        Set<String> operationNames = new LinkedHashSet<>();
        Map<String, Set<String>> valuesByName = new LinkedHashMap<>();
        actorSets.stream().flatMap(List::stream).forEach(actor -> {
            operationNames.add(actor.operationName());
            actor.values()
                    .forEach((name, value) -> valuesByName
                            .computeIfAbsent(name, _ -> new TreeSet<>())
                            .add(value));
        });
        List<String> values = valuesByName.entrySet().stream()
                .map(entry -> entry.getKey() + " " + String.join(" or ", entry.getValue()))
                .toList();
        return "%s pairs of %s requests%s"
                .formatted(
                        actorSets.size(),
                        Formats.formatList(List.copyOf(operationNames)),
                        values.isEmpty() ? "" : " (" + String.join("; ", values) + ")");
    }

    static String formatActor(ActorDescription actor) {
        return actor.operationName()
                + (actor.values().isEmpty()
                        ? ""
                        : actor.values().entrySet().stream()
                                .map(entry -> entry.getKey() + " " + entry.getValue())
                                .collect(joining(", ", " (", ")")));
    }

    private static String formatOracle(Exploration exploration) {
        if (!exploration.comparesWithSerial()) {
            return "";
        }
        return "With no checks, each result was compared with those of the serial orders"
                + (exploration.generatedColumns().isEmpty()
                        ? "."
                        : ", allowing for the generated values in " + Formats.formatList(exploration.generatedColumns())
                                + ".");
    }

    private static String formatRetries(Exploration exploration) {
        ScheduleCounts counts = exploration.counts();
        List<String> sentences = new ArrayList<>();
        if (counts.deadlocked() > 0) {
            sentences.add("It deadlocks in %s, and recovers each time."
                    .formatted(Formats.formatCount(counts.deadlocked(), "schedule")));
        }
        if (counts.failed() > 0) {
            sentences.add("In %s an actor fails, so its client would get an error."
                    .formatted(Formats.formatCount(counts.failed(), "schedule")));
        }
        return String.join(" ", sentences);
    }

    private static String formatDivergence(Exploration exploration) {
        return exploration.counts().diverged() == 0 || exploration.state() == Exploration.State.REPLAYED
                ? ""
                : "%s diverged from an earlier run of the same steps, so the search was not exhaustive. The cause can be a random value, a short lock timeout, parallel queries, or waiters that race when a lock is released."
                        .formatted(Formats.formatCount(exploration.counts().diverged(), "replay"));
    }
}
