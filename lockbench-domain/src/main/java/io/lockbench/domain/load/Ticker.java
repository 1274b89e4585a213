package io.lockbench.domain.load;

import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** Runs a periodic task until its future completes, and propagates the task's exceptions to that future. */
final class Ticker {
    /** A wake-up per request costs more CPU than sending it, so at high rates one tick sends several requests. */
    private static final long MIN_INTERVAL_NANOS = 500_000;

    /** The interval between checks for timed-out requests. */
    static final long MAX_INTERVAL_NANOS = 50_000_000;

    private Ticker() {}

    /**
     * Runs {@code tick} at {@code dueNanos}, and repeats until {@code result} is done. It returns its next due time.
     */
    static void startTicking(Clock clock, long dueNanos, CompletableFuture<?> result, LongSupplier tick) {
        clock.scheduleAt(dueNanos, () -> {
            if (result.isDone()) {
                return;
            }
            try {
                long nowNanos = clock.getNanos();
                long delayNanos = Math.clamp(tick.getAsLong() - nowNanos, MIN_INTERVAL_NANOS, MAX_INTERVAL_NANOS);
                startTicking(clock, nowNanos + delayNanos, result, tick);
            } catch (RuntimeException | Error e) {
                result.completeExceptionally(e);
            }
        });
    }
}
