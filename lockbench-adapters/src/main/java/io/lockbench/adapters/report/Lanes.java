package io.lockbench.adapters.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.adapters.TrialFormatter;
import io.lockbench.domain.Formats;
import io.lockbench.domain.Names;
import io.lockbench.domain.ShellCommands;
import io.lockbench.domain.analysis.ExplorationAssessment;
import io.lockbench.domain.analysis.ExplorationFinding;
import io.lockbench.domain.analysis.ExplorationRow;
import io.lockbench.domain.explore.Exploration;
import io.lockbench.domain.explore.RowChanges;
import io.lockbench.domain.explore.ScheduleReport;
import io.lockbench.domain.explore.SerialDifference;
import io.lockbench.domain.explore.TraceEvent;
import io.lockbench.domain.operation.Reason;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * One schedule as text, with a lane for each actor.
 *
 * @param actors the heading of each lane
 * @param conclusions what was wrong at the end
 * @param command replays the schedule; empty if the run had no command
 */
public record Lanes(
        @JsonProperty("title") String title,
        @JsonProperty("actors") List<String> actors,
        @JsonProperty("rows") List<Row> rows,
        @JsonProperty("conclusions") List<String> conclusions,
        @JsonProperty("command") String command) {
    private static final int MAX_ROW_LENGTH = 300;

    /** One event. {@code code} is a statement or a condition, and may be empty. */
    public record Row(
            @JsonProperty("lane") int lane,
            @JsonProperty("code") String code,
            @JsonProperty("result") String result) {}

    /** Returns the example of each variant, with those that failed a gate first. */
    static List<Lanes> createAll(ExplorationAssessment assessment) {
        return assessment.findings().stream()
                .flatMap(finding -> finding instanceof ExplorationFinding.VariantVerdict(var row, var _)
                                && row.exploration().example() != null
                        ? Stream.of(row)
                        : Stream.empty())
                .map(row -> createLanes(
                        row,
                        requireNonNull(row.exploration().example()),
                        assessment.result().scenario().command()))
                .toList();
    }

    static List<Lanes> createSerialTraces(ExplorationAssessment assessment) {
        return assessment.rows().stream()
                .flatMap(row -> ServiceFormatter.createSerialLanes(row).stream())
                .toList();
    }

    private static Lanes createLanes(ExplorationRow row, ScheduleReport report, List<String> command) {
        return new Lanes(
                "%s of %s".formatted(formatKind(row.exploration(), report), row.getName())
                        + (report.anomaly() == null || !report.isCounterexample()
                                ? ""
                                : ": " + ExplorationFormatter.formatAnomaly(report.anomaly())),
                row.exploration().actorSets().get(report.schedule().actorSetNumber() - 1).stream()
                        .map(actor -> actor.name() + ": " + ExplorationFormatter.formatActor(actor))
                        .toList(),
                formatEvents(report.trace().events()),
                formatConclusions(report),
                command.isEmpty()
                        ? ""
                        : ShellCommands.formatCommand(
                                Stream.concat(command.stream(), Stream.of("--replay", row.formatSchedule(report)))
                                        .toList()));
    }

    private static String formatKind(Exploration exploration, ScheduleReport report) {
        if (exploration.state() == Exploration.State.REPLAYED) {
            return "Replay";
        }
        if (report.isCounterexample()) {
            return exploration.hasUnconfirmedDifference() ? "Unconfirmed difference" : "Shortest counterexample";
        }
        return report.hasDeadlock() ? "Cured deadlock" : "Failed actor";
    }

    private static List<Row> formatEvents(List<TraceEvent> events) {
        List<Row> rows = new ArrayList<>();
        Set<Character> waitingActors = new HashSet<>();
        for (TraceEvent event : events) {
            int lane = event.actor() - 'A';
            boolean resumes = event instanceof TraceEvent.Statement && waitingActors.remove(event.actor());
            if (event instanceof TraceEvent.Wait) {
                waitingActors.add(event.actor());
            }
            rows.add(
                    switch (event) {
                        case TraceEvent.Statement statement
                        when resumes -> new Row(lane, "", ("resumes " + formatResult(statement)).strip());
                        case TraceEvent.Statement statement -> new Row(lane, statement.text(), formatResult(statement));
                        case TraceEvent.Wait wait ->
                            new Row(
                                    lane,
                                    wait.text(),
                                    "waits for "
                                            + String.join(
                                                    " and ",
                                                    wait.blockers()
                                                            .split(
                                                                    "",
                                                                    wait.blockers()
                                                                            .length())));
                        case TraceEvent.BranchTaken(var _, var branch) ->
                            new Row(
                                    lane,
                                    "",
                                    "%s, so %s".formatted(branch.condition(), Names.toExternalName(branch.action())));
                        case TraceEvent.Start start ->
                            new Row(lane, start.request(), "starts on instance " + start.instance());
                        case TraceEvent.HiddenWait _ ->
                            new Row(lane, "", "sends nothing, so it waits inside the service");
                        case TraceEvent.LeaseExpiry expiry ->
                            new Row(lane, "", "its lease of %s expires".formatted(expiry.key()));
                        case TraceEvent.End end -> new Row(lane, "", formatEnd(end.reason()));
                    });
        }
        return rows;
    }

    private static String formatResult(TraceEvent.Statement statement) {
        if (statement.failure() != null) {
            return "→ " + statement.failure().message();
        }
        if (statement.rowCount() == null) {
            return statement.firstRow().isEmpty()
                    ? ""
                    : "→ "
                            + StringUtils.abbreviate(
                                    String.join(", ", statement.firstRow().values()), "…", MAX_ROW_LENGTH);
        }
        String count = Formats.formatCount(statement.rowCount(), "row");
        if (statement.firstRow().isEmpty()) {
            return "→ " + count;
        }
        return "→ " + (statement.rowCount() == 1 ? "" : count + ", first ") + formatValues(statement.firstRow());
    }

    private static String formatEnd(Reason reason) {
        String status = Names.toExternalName(reason.getStatus());
        return "ends as " + status
                + (reason.getStatus().isCompleted() ? "" : " (" + Names.toExternalName(reason) + ")");
    }

    private static String formatValues(Map<String, String> values) {
        return StringUtils.abbreviate(
                values.entrySet().stream()
                        .map(entry -> entry.getKey() + " = " + entry.getValue())
                        .collect(joining(", ")),
                "…",
                MAX_ROW_LENGTH);
    }

    private static List<String> formatConclusions(ScheduleReport report) {
        List<String> conclusions = new ArrayList<>();
        report.violations().stream()
                .flatMap(violation -> violation.counterexamples().stream())
                .forEach(counterexample -> conclusions.add(
                        StringUtils.capitalize(TrialFormatter.formatCounterexample(counterexample)) + "."));
        if (report.difference() != null) {
            conclusions.addAll(formatDifference(report.difference()));
        }
        if (report.diverged()) {
            conclusions.add("The replay of this schedule diverged.");
        }
        return conclusions;
    }

    private static List<String> formatDifference(SerialDifference difference) {
        String order = difference.order().isEmpty()
                ? "With no actor"
                : "In the serial order "
                        + String.join(
                                ", ",
                                difference.order().split("", difference.order().length()));
        List<String> sentences = new ArrayList<>();
        if (!difference.unexpectedRows().isEmpty()) {
            sentences.add("This schedule leaves %s.".formatted(formatRows(difference.unexpectedRows())));
        }
        if (!difference.missingRows().isEmpty()) {
            sentences.add("%s, the result has %s.".formatted(order, formatRows(difference.missingRows())));
        } else if (difference.statuses().isEmpty()) {
            sentences.add(order + ", the result has fewer such rows.");
        }
        List<String> redisColumns = Stream.concat(
                        difference.unexpectedRows().stream(), difference.missingRows().stream())
                .filter(RowChanges.Row::isExpiring)
                .map(row -> row.table() + ".value")
                .distinct()
                .toList();
        if (!redisColumns.isEmpty()) {
            sentences.add("If such a value may differ until it expires, add %s to explore.ignore."
                    .formatted(Formats.formatList(redisColumns)));
        }
        difference
                .statuses()
                .forEach((actor, status) ->
                        sentences.add("%s, %s ends as %s.".formatted(order, actor, Names.toExternalName(status))));
        return sentences;
    }

    private static String formatRows(List<RowChanges.Row> rows) {
        return Formats.formatList(rows.stream()
                .map(row -> row.table() + " (" + formatValues(row.values()) + ")")
                .toList());
    }
}
