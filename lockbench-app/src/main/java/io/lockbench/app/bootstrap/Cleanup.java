package io.lockbench.app.bootstrap;

import io.lockbench.domain.Waits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;

/**
 * Runs cleanup steps in reverse order of registration. Every step runs, even if one fails or the thread is interrupted.
 */
public final class Cleanup implements AutoCloseable {
    private final Deque<Runnable> steps = new ArrayDeque<>();

    /**
     * Returns the result of {@code work}. If it throws, runs {@code undo} and rethrows, with any exception from
     * {@code undo} added as suppressed.
     */
    public static <T> T undoOnFailure(Runnable undo, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException failure) {
            try {
                Waits.runUninterruptibly(undo);
            } catch (RuntimeException undoFailure) {
                failure.addSuppressed(undoFailure);
            }
            throw failure;
        }
    }

    void addStep(Runnable step) {
        steps.push(step);
    }

    @Override
    public void close() {
        Runnable step = steps.poll();
        if (step != null) {
            try (Cleanup _ = this) {
                Waits.runUninterruptibly(step);
            }
        }
    }
}
