package io.lockbench.domain.load;

import static java.util.Comparator.comparingLong;

import io.lockbench.domain.operation.OperationInfo;
import java.time.Duration;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The operations that run once and have not started, earliest first. Not thread-safe. */
final class TimedOperations {
    record Entry(int operationIndex, long dueNanos) {}

    private final Queue<Entry> entries = new PriorityQueue<>(comparingLong(Entry::dueNanos));

    TimedOperations(List<OperationInfo> operations, long startNanos) {
        for (int index = 0; index < operations.size(); index++) {
            Duration at = operations.get(index).at();
            if (at != null) {
                entries.add(new Entry(index, startNanos + at.toNanos()));
            }
        }
    }

    int getRemainingCount() {
        return entries.size();
    }

    @Nullable
    Entry takeIfDue(long nowNanos) {
        return !entries.isEmpty() && entries.element().dueNanos() <= nowNanos ? entries.remove() : null;
    }

    /** Returns the earlier of {@code otherDueNanos} and the next operation's start. */
    long getEarlierDueNanos(long otherDueNanos) {
        return entries.isEmpty()
                ? otherDueNanos
                : Math.min(otherDueNanos, entries.element().dueNanos());
    }
}
