package io.lockbench.adapters.report;

import static java.util.stream.Collectors.joining;

import io.lockbench.domain.activity.DatabaseLock;
import io.lockbench.domain.activity.Deadlock;
import java.util.Optional;
import java.util.stream.IntStream;

/** Formats deadlocks and database locks. */
final class DeadlockFormatter {
    private DeadlockFormatter() {}

    static String formatDeadlock(Deadlock deadlock) {
        return IntStream.range(0, deadlock.participants().size())
                .mapToObj(index -> "%s %swaited for %s."
                        .formatted(
                                ActivityFormatter.quoteStatement(
                                        deadlock.participants().get(index).statement()),
                                formatHeldLock(deadlock, index)
                                        .map(lock -> "held " + lock + ", and ")
                                        .orElse(""),
                                formatRequestedLock(deadlock, index)))
                .collect(joining(" "));
    }

    /** Formats the lock with which participant {@code index} blocks the previous one. */
    static Optional<String> formatHeldLock(Deadlock deadlock, int index) {
        int previousIndex = Math.floorMod(index - 1, deadlock.participants().size());
        return Optional.ofNullable(deadlock.participants().get(index).held())
                .map(lock -> formatLock(lock, formatRow(deadlock, previousIndex)));
    }

    static String formatRequestedLock(Deadlock deadlock, int index) {
        return formatLock(deadlock.participants().get(index).requested(), formatRow(deadlock, index));
    }

    private static String formatRow(Deadlock deadlock, int index) {
        return deadlock.rowIndexes().isEmpty()
                ? ""
                : "row #" + (deadlock.rowIndexes().get(index) + 1) + " of ";
    }

    static String formatLock(DatabaseLock lock) {
        return formatLock(lock, "");
    }

    private static String formatLock(DatabaseLock lock, String rowPrefix) {
        String kind = switch (lock.kind()) {
            case ROW -> rowPrefix.isEmpty() ? "row lock" : "lock";
            case GAP -> "gap lock";
            case TABLE -> "table (metadata) lock";
            case NAMED -> "named lock";
            case OTHER -> "lock";
        };
        return (lock.shared() ? "a shared " : "a ")
                + kind
                + (lock.table() == null ? "" : " on " + rowPrefix + lock.table())
                + (lock.index() == null ? "" : " (index " + lock.index() + ")");
    }
}
