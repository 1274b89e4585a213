package io.lockbench.domain.analysis;

import io.lockbench.domain.Names;
import io.lockbench.domain.explore.ScheduleCounts;
import io.lockbench.domain.metrics.MetricValue;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** A column of an exploration's {@code summary.csv}, which expectations can also use. */
public record ExplorationColumn(String name, Function<ExplorationRow, MetricValue> extractor) {
    private static final List<ExplorationColumn> ALL = List.of(
            createTextColumn("variant", ExplorationRow::getName),
            createCountColumn("schedules", ScheduleCounts::total),
            createCountColumn("violating_schedules", ScheduleCounts::violating),
            createCountColumn("deadlock_schedules", ScheduleCounts::deadlocked),
            createCountColumn("aborted_schedules", ScheduleCounts::aborted),
            createTextColumn(
                    "exhaustive", row -> String.valueOf(row.exploration().isExhaustive())),
            createTextColumn(
                    "audit", row -> Names.toExternalName(row.exploration().getVerdict())),
            createTextColumn(
                    "counterexample",
                    row -> row.exploration()
                            .findCounterexample()
                            .map(row::formatSchedule)
                            .orElse("")),
            createCountColumn("failed_schedules", ScheduleCounts::failed));

    public static final List<String> NAMES =
            ALL.stream().map(ExplorationColumn::name).toList();

    static MetricValue computeValue(String name, ExplorationRow row) {
        return ALL.get(NAMES.indexOf(name)).extractor().apply(row);
    }

    private static ExplorationColumn createTextColumn(String name, Function<ExplorationRow, String> text) {
        return new ExplorationColumn(name, row -> new MetricValue.Text(text.apply(row)));
    }

    private static ExplorationColumn createCountColumn(String name, ToLongFunction<ScheduleCounts> count) {
        return new ExplorationColumn(
                name,
                row -> MetricValue.of(
                        (double) count.applyAsLong(row.exploration().counts())));
    }
}
