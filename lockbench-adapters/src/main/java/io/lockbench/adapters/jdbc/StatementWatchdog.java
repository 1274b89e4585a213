package io.lockbench.adapters.jdbc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Cancels statements that are still running after their order's deadline. The server's lock timeout may be in whole seconds,
 * would cost a round trip per order to set, and does not end a slow statement.
 */
final class StatementWatchdog implements AutoCloseable {
    private static final long SWEEP_INTERVAL_MILLIS = 20;
    /** A more recent statement is not considered blocked, so an order whose hold passed the deadline can commit. */
    private static final long MIN_STATEMENT_AGE_NANOS = MILLISECONDS.toNanos(100);

    private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("statement-watchdog").factory());

    StatementWatchdog() {
        var _ = timer.scheduleWithFixedDelay(
                () -> watches.forEach(Watch::cancelIfOverdue),
                SWEEP_INTERVAL_MILLIS,
                SWEEP_INTERVAL_MILLIS,
                MILLISECONDS);
    }

    Watch startWatch(long deadlineNanos) {
        Watch watch = new Watch(deadlineNanos);
        watches.add(watch);
        return watch;
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    /** Tracks the running statement of one borrowed connection. */
    final class Watch implements AutoCloseable {
        private volatile long deadlineNanos;
        /** Held during a cancellation, so that it cannot affect the connection's next statement. */
        private final ReentrantLock lock = new ReentrantLock();

        private volatile @Nullable Statement statement;
        private volatile long startNanos;
        private volatile boolean cancelled;

        private Watch(long deadlineNanos) {
            this.deadlineNanos = deadlineNanos;
        }

        void beginStatement(Statement started) {
            startNanos = System.nanoTime();
            statement = started;
        }

        void endStatement() {
            lock.lock();
            try {
                statement = null;
            } finally {
                lock.unlock();
            }
        }

        /** Moves the deadline to at least {@code duration} from now. No statement may be running. */
        void extendDeadline(Duration duration) {
            long nowNanos = System.nanoTime();
            deadlineNanos = nowNanos + Math.max(deadlineNanos - nowNanos, duration.toNanos());
            cancelled = false;
        }

        boolean isCancelled() {
            return cancelled;
        }

        private void cancelIfOverdue() {
            if (isOverdue() && !lock.isLocked()) {
                // The driver opens a connection to cancel a statement, which may block.
                Thread.startVirtualThread(this::cancelStatement);
            }
        }

        private boolean isOverdue() {
            long nowNanos = System.nanoTime();
            return statement != null && nowNanos - deadlineNanos > 0 && nowNanos - startNanos > MIN_STATEMENT_AGE_NANOS;
        }

        private void cancelStatement() {
            lock.lock();
            try {
                Statement running = statement;
                if (running != null && isOverdue()) {
                    cancelled = true;
                    startNanos = System.nanoTime();
                    running.cancel();
                }
            } catch (SQLException | RuntimeException e) {
                // The next sweep retries the cancellation.
            } finally {
                lock.unlock();
            }
        }

        @Override
        public void close() {
            watches.remove(this);
        }
    }
}
