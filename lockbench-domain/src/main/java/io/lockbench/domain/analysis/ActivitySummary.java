package io.lockbench.domain.analysis;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import io.lockbench.domain.activity.DatabaseActivity;
import io.lockbench.domain.activity.DatabaseActivity.BlockerState;
import io.lockbench.domain.activity.DatabaseActivity.IdleTransaction;
import io.lockbench.domain.activity.DatabaseActivity.PoolDeadlock;
import io.lockbench.domain.activity.DatabaseActivity.RunningStatement;
import io.lockbench.domain.activity.DatabaseActivity.Wait;
import io.lockbench.domain.activity.Visibility;
import io.lockbench.domain.experiment.Trial;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The sampled database activity of one variant's trials. */
public final class ActivitySummary {
    private final List<DatabaseActivity> activities;

    /**
     * The waits of one statement for one kind of lock.
     *
     * @param mainWait the most frequent wait; if idle blockers caused most waiting, the most frequent of those
     */
    public record WaitGroup(Wait mainWait, long sessionSampleCount) {}

    ActivitySummary(List<Trial> trials) {
        this.activities = trials.stream()
                .flatMap(trial -> Stream.ofNullable(trial.evidence().activity()))
                .toList();
    }

    public int getSampleCount() {
        return activities.stream().mapToInt(DatabaseActivity::sampleCount).sum();
    }

    /** Returns {@code sessionSampleCount} as a share of the time of all connections. */
    public double computeShare(long sessionSampleCount) {
        return (double) sessionSampleCount
                / Math.max(
                        1,
                        activities.stream()
                                .mapToLong(DatabaseActivity::sessionSampleCount)
                                .sum());
    }

    /** Returns {@code sessionSampleCount} as a mean number of connections. */
    public double computeMeanCount(long sessionSampleCount) {
        return (double) sessionSampleCount / Math.max(1, getSampleCount());
    }

    /** Returns the waits by descending time. */
    List<Wait> listWaits() {
        Map<Wait, Long> counts = new LinkedHashMap<>();
        activities.forEach(activity -> activity.waits()
                .forEach(wait -> counts.merge(wait.withCount(0), wait.sessionSampleCount(), Long::sum)));
        return sortDescending(
                counts.entrySet().stream().map(entry -> entry.getKey().withCount(entry.getValue())),
                Wait::sessionSampleCount);
    }

    /** Returns the waits by statement and kind of lock, by descending time. */
    public List<WaitGroup> groupWaits() {
        return sortDescending(
                listWaits().stream()
                        .collect(groupingBy(
                                wait -> Arrays.asList(
                                        wait.statement(), wait.lock().kind()),
                                LinkedHashMap::new,
                                Collectors.toList()))
                        .values()
                        .stream()
                        .map(waits -> new WaitGroup(selectMainWait(waits), sumSamples(waits))),
                WaitGroup::sessionSampleCount);
    }

    /** An idle blocker appears as active in its first milliseconds. PostgreSQL does not show the table of every wait. */
    private static Wait selectMainWait(List<Wait> waits) {
        boolean mostlyIdle = 2
                        * sumSamples(waits.stream()
                                .filter(wait -> wait.blockerState() == BlockerState.IDLE)
                                .toList())
                > sumSamples(waits);
        return Collections.min(
                waits,
                comparing((Wait wait) -> (wait.blockerState() == BlockerState.IDLE) != mostlyIdle)
                        .thenComparing(wait -> wait.lock().table() == null));
    }

    static long sumSamples(List<Wait> waits) {
        return waits.stream().mapToLong(Wait::sessionSampleCount).sum();
    }

    /** Returns, by descending time, the statements after which transactions were mostly idle for more than a round trip. */
    public List<IdleTransaction> listIdleTransactions() {
        Map<Optional<String>, IdleTransaction> totals = new LinkedHashMap<>();
        activities.forEach(activity -> activity.idleTransactions()
                .forEach(idle -> totals.merge(Optional.ofNullable(idle.statement()), idle, IdleTransaction::plus)));
        return sortDescending(
                totals.values().stream().filter(idle -> 2 * idle.longSampleCount() >= idle.sessionSampleCount()),
                IdleTransaction::sessionSampleCount);
    }

    /** Returns the time in all pauses within transactions, including the short ones. */
    long sumIdleSamples() {
        return activities.stream()
                .flatMap(activity -> activity.idleTransactions().stream())
                .mapToLong(IdleTransaction::sessionSampleCount)
                .sum();
    }

    /** Returns the statements by descending running time. */
    public List<RunningStatement> listRunningStatements() {
        Map<String, Long> counts = new LinkedHashMap<>();
        activities.forEach(activity -> activity.runningStatements()
                .forEach(running -> counts.merge(running.statement(), running.sessionSampleCount(), Long::sum)));
        return sortDescending(
                counts.entrySet().stream().map(entry -> new RunningStatement(entry.getKey(), entry.getValue())),
                RunningStatement::sessionSampleCount);
    }

    Optional<PoolDeadlock> findPoolDeadlock() {
        return activities.stream()
                .flatMap(activity -> Stream.ofNullable(activity.poolDeadlock()))
                .max(comparing(PoolDeadlock::duration));
    }

    Optional<DatabaseActivity.LeakedTransactions> findLeakedTransactions() {
        return activities.stream()
                .flatMap(activity -> Stream.ofNullable(activity.leakedTransactions()))
                .max(Comparator.comparingInt(DatabaseActivity.LeakedTransactions::count));
    }

    int getMaxLeakedLockCount() {
        return activities.stream()
                .mapToInt(DatabaseActivity::leakedLockCount)
                .max()
                .orElse(0);
    }

    /** Returns the server's count, or NaN if that is unknown for any trial. */
    double sumDeadlocks() {
        return activities.isEmpty()
                ? Double.NaN
                : activities.stream()
                        .mapToDouble(activity ->
                                activity.deadlockCount() == null ? Double.NaN : (double) activity.deadlockCount())
                        .sum();
    }

    List<Visibility> listUnavailable() {
        return activities.stream()
                .flatMap(activity -> activity.unavailable().stream())
                .distinct()
                .sorted()
                .toList();
    }

    private static <T> List<T> sortDescending(Stream<T> entries, ToLongFunction<T> size) {
        return entries.sorted(Comparator.comparingLong(size).reversed()).toList();
    }
}
