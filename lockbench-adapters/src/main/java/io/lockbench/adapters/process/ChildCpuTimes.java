package io.lockbench.adapters.process;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Reads the CPU time of child processes, with that of their descendants. PostgreSQL has one process per connection. */
final class ChildCpuTimes {
    /** Linux reports CPU time in units of 1/USER_HZ seconds, and USER_HZ is 100. */
    private static final Duration CLOCK_TICK = Duration.ofMillis(10);

    /** The indexes of utime, cutime and the field after cstime, among the fields that follow the name in /proc/PID/stat. */
    private static final int OWN_TIME_INDEX = 11;

    private static final int REAPED_TIME_INDEX = 13;
    private static final int END_INDEX = 15;
    private static final int MAX_READ_ATTEMPT_COUNT = 5;

    private static final Map<ProcessHandle, Duration> KILLED_CHILD_TIMES = new ConcurrentHashMap<>();

    private ChildCpuTimes() {}

    /** Retains the CPU time of {@code child}, which is unavailable after its exit. */
    static void recordBeforeKill(ProcessHandle child) {
        if (child.isAlive()) {
            readTreeTime(child).ifPresent(time -> KILLED_CHILD_TIMES.put(child, time));
        }
    }

    static Map<ProcessHandle, Duration> getKilledChildTimes() {
        return Map.copyOf(KILLED_CHILD_TIMES);
    }

    /** Returns the CPU time of {@code child} and its descendants. On Linux, it includes descendants that have exited. */
    static Optional<Duration> readTreeTime(ProcessHandle child) {
        for (int attempt = 1; ; attempt++) {
            Optional<Duration> reapedTime = readStatTime(child, REAPED_TIME_INDEX);
            Optional<Duration> treeTime = readProcessTime(child)
                    .map(childTime -> child.descendants()
                            .flatMap(descendant -> readProcessTime(descendant).stream())
                            .reduce(childTime, Duration::plus));
            // The sum omits a descendant that was reaped during the read.
            if (attempt == MAX_READ_ATTEMPT_COUNT || reapedTime.equals(readStatTime(child, REAPED_TIME_INDEX))) {
                return treeTime;
            }
        }
    }

    private static Optional<Duration> readProcessTime(ProcessHandle process) {
        return Processes.IS_LINUX
                ? readStatTime(process, OWN_TIME_INDEX)
                        .map(time -> Collections.max(List.of(time, readMainThreadTime(process))))
                : process.info().totalCpuDuration();
    }

    /**
     * Returns the scheduler's exact time, or zero if it is unavailable. The time in stat is rounded down to ticks, which
     * omits much of the work of a new PostgreSQL backend.
     */
    private static Duration readMainThreadTime(ProcessHandle process) {
        try {
            String schedstat = Files.readString(Path.of("/proc", String.valueOf(process.pid()), "schedstat"));
            return Duration.ofNanos(Long.parseLong(schedstat.split(" ", -1)[0]));
        } catch (IOException | NumberFormatException e) {
            return Duration.ZERO;
        }
    }

    /** Sums the time fields from {@code startIndex}. Returns empty if the process has exited or there is no /proc. */
    private static Optional<Duration> readStatTime(ProcessHandle process, int startIndex) {
        try {
            String stat = Files.readString(
                    Path.of("/proc", String.valueOf(process.pid()), "stat"), StandardCharsets.ISO_8859_1);
            // The name is in parentheses, and may contain any character.
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            return Optional.of(CLOCK_TICK.multipliedBy(Arrays.stream(fields, startIndex, END_INDEX)
                    .mapToLong(Long::parseLong)
                    .sum()));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
