package io.lockbench.domain.load;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.ScheduledExecutorService;

/** The time source and scheduler of the load generator. Tests use a simulated clock. */
public interface Clock {
    long getNanos();

    /** Runs the task when {@link #getNanos} reaches {@code dueNanos}. Tasks run one at a time. */
    void scheduleAt(long dueNanos, Runnable task);

    static Clock fromExecutor(ScheduledExecutorService executor) {
        return new Clock() {
            @Override
            public long getNanos() {
                return System.nanoTime();
            }

            @Override
            public void scheduleAt(long dueNanos, Runnable task) {
                var _ = executor.schedule(task, dueNanos - getNanos(), NANOSECONDS);
            }
        };
    }
}
