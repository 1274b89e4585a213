package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.Waits;
import io.lockbench.domain.operation.AttemptFailedException;
import java.time.Duration;
import java.util.concurrent.CancellationException;

/** Runs a task periodically on a dedicated thread until it is closed. */
public final class PeriodicTask implements AutoCloseable {
    private final Thread thread;
    private volatile boolean closed;

    /**
     * An exception from {@code task} does not stop the repetition. Any but {@link AttemptFailedException} or
     * {@link CancellationException} goes to the thread's uncaught exception handler, as does an {@link Error}, which
     * terminates the thread.
     */
    public PeriodicTask(Duration interval, Runnable task) {
        this.thread = Thread.ofPlatform().daemon().name("periodic-task").start(() -> repeatTask(interval, task));
    }

    private void repeatTask(Duration interval, Runnable task) {
        while (!closed) {
            try {
                Waits.sleep(interval);
                task.run();
            } catch (AttemptFailedException | CancellationException e) {
                // A server is down, the pool is exhausted, or close() has interrupted the thread.
            } catch (RuntimeException e) {
                // After close(), the task's clients may be shut down while it is still running.
                if (!closed) {
                    Thread current = Thread.currentThread();
                    current.getUncaughtExceptionHandler().uncaughtException(current, e);
                }
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }
}
