package io.lockbench.adapters.process;

import io.lockbench.domain.Formats;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;

/** Retains the first and the last lines of a text, and counts those in between. Not thread-safe. */
final class BoundedLines {
    static final int MAX_HEAD_LENGTH = 128 << 10;
    static final int MAX_TAIL_LENGTH = 384 << 10;

    private final List<String> head = new ArrayList<>();
    private final Deque<String> tail = new ArrayDeque<>();
    private int headLength;
    private int tailLength;
    private long omittedCount;

    void addLine(String line) {
        if (headLength < MAX_HEAD_LENGTH && omittedCount == 0) {
            head.add(line);
            headLength += line.length() + 1;
            return;
        }
        tail.add(line);
        tailLength += line.length() + 1;
        while (tailLength > MAX_TAIL_LENGTH) {
            tailLength -= tail.remove().length() + 1;
            omittedCount++;
        }
    }

    /** Appends the lines of {@code other}, each converted by {@code mapper}. */
    void addLines(BoundedLines other, UnaryOperator<String> mapper) {
        other.head.forEach(line -> addLine(mapper.apply(line)));
        if (other.omittedCount > 0) {
            omittedCount += tail.size() + other.omittedCount;
            tail.clear();
            tailLength = 0;
        }
        other.tail.forEach(line -> addLine(mapper.apply(line)));
    }

    boolean isEmpty() {
        return head.isEmpty();
    }

    List<String> listLines() {
        List<String> lines = new ArrayList<>(head);
        if (omittedCount > 0) {
            lines.add(ServiceLog.NOTE_PREFIX + Formats.formatCount(omittedCount, "line") + " omitted");
        }
        lines.addAll(tail);
        return lines;
    }
}
