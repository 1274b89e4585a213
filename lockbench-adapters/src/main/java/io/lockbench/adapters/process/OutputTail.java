package io.lockbench.adapters.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;

/** The last output lines of a process, for an error message. Thread-safe. */
final class OutputTail {
    static final int MAX_LINE_COUNT = 8;

    private final Deque<String> lines = new ConcurrentLinkedDeque<>();

    /** Blocks until the output of {@code process} closes, and passes each line to {@code listener}. */
    void readOutput(Process process, Consumer<String> listener) {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                lines.add(line);
                if (lines.size() > MAX_LINE_COUNT) {
                    lines.remove();
                }
                listener.accept(line);
            }
        } catch (IOException e) {
            // Killing the process closes its output.
        }
    }

    List<String> listLines() {
        return List.copyOf(lines);
    }
}
