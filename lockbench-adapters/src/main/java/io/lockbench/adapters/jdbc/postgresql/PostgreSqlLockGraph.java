package io.lockbench.adapters.jdbc.postgresql;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The waits between sessions in one snapshot of {@code pg_locks}. */
final class PostgreSqlLockGraph {
    private final Map<Integer, List<Wait>> waitsByPid = new LinkedHashMap<>();

    /** The lock modes, in the order of the manual's table of conflicts. */
    enum Mode {
        ACCESS_SHARE(".......X"),
        ROW_SHARE("......XX"),
        ROW_EXCLUSIVE("....XXXX"),
        SHARE_UPDATE_EXCLUSIVE("...XXXXX"),
        SHARE("..XX.XXX"),
        SHARE_ROW_EXCLUSIVE("..XXXXXX"),
        EXCLUSIVE(".XXXXXXX"),
        ACCESS_EXCLUSIVE("XXXXXXXX");

        private static final Map<String, Mode> MODES_BY_NAME =
                Stream.of(values()).collect(toMap(mode -> mode.name().replace("_", "") + "LOCK", mode -> mode));

        private final String conflicts;

        Mode(String conflicts) {
            this.conflicts = conflicts;
        }

        /** Parses a name such as {@code RowShareLock}. */
        static Mode parse(String name) {
            return requireNonNull(MODES_BY_NAME.get(name.toUpperCase(Locale.ROOT)), name);
        }

        boolean conflictsWith(Mode other) {
            return conflicts.charAt(List.of(values()).indexOf(other)) == 'X';
        }
    }

    /**
     * A row of {@code pg_locks}.
     *
     * @param object identifies the locked object
     * @param table null unless the object is a table or a tuple
     * @param waitStartMicros since the epoch; 0 unless the session is waiting for this lock
     */
    record Lock(
            int pid,
            String type,
            String object,
            Mode mode,
            boolean granted,
            @Nullable String table,
            long waitStartMicros) {}

    /** An edge from the session of {@code requested} to the session of {@code held}. */
    record Wait(Lock requested, Lock held) {}

    /** Ignores waits behind another waiter, because the server resolves their cycles by reordering the queue. */
    PostgreSqlLockGraph(List<Lock> locks) {
        Map<String, List<Lock>> holdersByObject =
                locks.stream().filter(Lock::granted).collect(groupingBy(Lock::object));
        locks.stream()
                .filter(lock -> !lock.granted())
                .forEach(requested -> waitsByPid.put(
                        requested.pid(),
                        holdersByObject.getOrDefault(requested.object(), List.of()).stream()
                                .filter(held -> held.pid() != requested.pid()
                                        && held.mode().conflictsWith(requested.mode()))
                                .map(held -> new Wait(requested, held))
                                .toList()));
    }

    /** Returns, in order, the waits of a shortest cycle through a session that satisfies {@code pidFilter}. */
    Optional<List<Wait>> findShortestCycle(IntPredicate pidFilter) {
        return waitsByPid.keySet().stream()
                .filter(pidFilter::test)
                .flatMap(pid -> findCycleThrough(pid).stream())
                .min(comparingInt(List::size));
    }

    /** Searches breadth first. */
    private Optional<List<Wait>> findCycleThrough(int startPid) {
        Set<Integer> visitedPids = new HashSet<>();
        Deque<List<Wait>> paths = new ArrayDeque<>(List.of(List.of()));
        while (!paths.isEmpty()) {
            List<Wait> path = paths.remove();
            int pid = path.isEmpty() ? startPid : path.getLast().held().pid();
            if (pid == startPid && !path.isEmpty()) {
                return Optional.of(path);
            }
            for (Wait wait : waitsByPid.getOrDefault(pid, List.of())) {
                if (visitedPids.add(wait.held().pid())) {
                    paths.add(Stream.concat(path.stream(), Stream.of(wait)).toList());
                }
            }
        }
        return Optional.empty();
    }
}
