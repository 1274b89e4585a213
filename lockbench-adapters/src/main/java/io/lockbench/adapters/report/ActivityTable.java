package io.lockbench.adapters.report;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.Formats;
import io.lockbench.domain.analysis.ActivitySummary;
import io.lockbench.domain.analysis.VariantSummary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table of what each variant's database connections spent their time on. */
final class ActivityTable {
    private static final double MIN_SHARE = 0.01;
    private static final int MAX_ROWS_PER_VARIANT = 8;

    private record Row(
            long sessionSampleCount, String state, @Nullable String statement, String blockerStatement) {}

    private ActivityTable() {}

    static Section createSection(List<VariantSummary> variants) {
        return new Section(
                "Database sessions",
                List.of("variant", "share", "connections", "statement", "state", "blocker"),
                variants.stream().flatMap(ActivityTable::formatRows).toList(),
                "From samples during the storms. share: of the time of all open connections. connections: the mean number in that state. Literals are shown as ?.",
                List.of(3, 5));
    }

    private static Stream<List<String>> formatRows(VariantSummary variant) {
        ActivitySummary activity = variant.getActivity();
        List<Row> rows = new ArrayList<>();
        activity.groupWaits()
                .forEach(group -> rows.add(new Row(
                        group.sessionSampleCount(),
                        "waiting for %s behind %s"
                                .formatted(
                                        DeadlockFormatter.formatLock(
                                                group.mainWait().lock()),
                                        StatementTables.describeBlocker(group.mainWait())),
                        group.mainWait().statement(),
                        requireNonNullElse(group.mainWait().blockerStatement(), ""))));
        activity.listIdleTransactions()
                .forEach(idle -> rows.add(new Row(
                        idle.sessionSampleCount(),
                        "idle in a transaction for about %s after it%s"
                                .formatted(
                                        Formats.formatMillis(idle.estimateIdleMillis()),
                                        idle.holdsLocks() ? ", holding locks" : ""),
                        idle.statement(),
                        "")));
        activity.listRunningStatements()
                .forEach(
                        running -> rows.add(new Row(running.sessionSampleCount(), "running", running.statement(), "")));
        return rows.stream()
                .filter(row -> activity.computeShare(row.sessionSampleCount()) >= MIN_SHARE)
                .sorted(Comparator.comparingLong(Row::sessionSampleCount).reversed())
                .limit(MAX_ROWS_PER_VARIANT)
                .map(row -> List.of(
                        variant.getName(),
                        Formats.formatPercent(activity.computeShare(row.sessionSampleCount())),
                        Formats.formatRounded(activity.computeMeanCount(row.sessionSampleCount())),
                        requireNonNullElse(row.statement(), "not visible"),
                        row.state(),
                        row.blockerStatement()));
    }
}
