package io.lockbench.adapters.report;

import io.lockbench.domain.Formats;
import io.lockbench.domain.Names;
import io.lockbench.domain.analysis.ExplorationAssessment;
import io.lockbench.domain.analysis.ExplorationRow;
import io.lockbench.domain.explore.Exploration;
import io.lockbench.domain.explore.ScheduleCounts;
import io.lockbench.domain.invariant.AuditVerdict;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables of an exploration. */
final class ExplorationTables {
    private static final String ISOLATION_KEY = "transaction.isolation";

    private ExplorationTables() {}

    /** Returns the non-empty sections, in display order. */
    static List<Section> createSections(ExplorationAssessment assessment) {
        return Stream.of(
                        createIsolationSection(assessment.rows()),
                        createSchedulesSection(assessment.rows()),
                        createActorsSection(assessment.rows()),
                        Section.createExpectationsSection(assessment),
                        Section.createEnvironmentSection(assessment.result()))
                .filter(section -> !section.rows().isEmpty())
                .toList();
    }

    /** Returns the matrix of variants by isolation level. It has no rows unless the level was varied. */
    static Section createIsolationSection(List<ExplorationRow> rows) {
        Map<String, Map<String, String>> matrix = new LinkedHashMap<>();
        Set<String> levels = new LinkedHashSet<>();
        for (ExplorationRow row : rows) {
            String level = row.variant().varied().get(ISOLATION_KEY);
            if (level != null) {
                levels.add(level);
                matrix.computeIfAbsent(
                                row.variant().getNameWithout(ISOLATION_KEY).replace(" database.engine=", " on "),
                                _ -> new HashMap<>())
                        .put(level, formatCell(row.exploration()));
            }
        }
        return new Section(
                "Isolation levels",
                Stream.concat(Stream.of("variant"), levels.stream()).toList(),
                matrix.entrySet().stream()
                        .map(entry -> Stream.concat(
                                        Stream.of(entry.getKey()),
                                        levels.stream()
                                                .map(level -> entry.getValue().getOrDefault(level, "-")))
                                .toList())
                        .toList(),
                "FAIL: a schedule breaks it. pass: none does. retry: some attempts end in a database error, so the code must retry. ?: inconclusive.");
    }

    private static String formatCell(Exploration exploration) {
        return switch (exploration.getVerdict()) {
            case FAIL -> exploration.counts().violating() > 0 ? "FAIL" : "FAIL, deadlock";
            case PASS -> exploration.counts().aborted() > 0 ? "pass, retry" : "pass";
            case INCONCLUSIVE, NONE -> "?";
        };
    }

    static Section createSchedulesSection(List<ExplorationRow> rows) {
        return new Section(
                "Schedules",
                List.of("variant", "audit", "schedules", "violating", "deadlock", "aborted", "exhaustive"),
                rows.stream().map(ExplorationTables::formatRow).toList(),
                "A schedule is an order in which the actors start their statements. deadlock and aborted count those in which an attempt ended in a deadlock, or in any database error.");
    }

    private static List<String> formatRow(ExplorationRow row) {
        Exploration exploration = row.exploration();
        ScheduleCounts counts = exploration.counts();
        return List.of(
                row.getName(),
                exploration.getVerdict() == AuditVerdict.FAIL ? "FAIL" : Names.toExternalName(exploration.getVerdict()),
                Formats.formatCount(counts.total()),
                Formats.formatCount(counts.violating()),
                Formats.formatCount(counts.deadlocked()),
                Formats.formatCount(counts.aborted()),
                exploration.isExhaustive() ? "yes" : "no");
    }

    private static Section createActorsSection(List<ExplorationRow> rows) {
        return new Section(
                "Actors",
                List.of("variant", "set", "actors"),
                rows.stream()
                        .flatMap(row -> IntStream.range(
                                        0, row.exploration().actorSets().size())
                                .mapToObj(index -> List.of(
                                        row.getName(),
                                        String.valueOf(index + 1),
                                        Formats.formatList(row.exploration().actorSets().get(index).stream()
                                                .map(ExplorationFormatter::formatActor)
                                                .toList()))))
                        .toList(),
                "");
    }
}
