package io.lockbench.domain.workload.order;

import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.OrderTimestamps;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Timings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The mutable state and timings of one order in flight. One thread uses it at a time. */
public final class OrderContext {
    /** The phases that an order's latency is attributed to. */
    public enum Phase {
        QUEUE,
        CONNECTION,
        LOCK,
        DATABASE,
        BACKOFF,
        HOLD,
        COMMIT
    }

    /** The time to commit after a hold that ended past the deadline. The client's timeout is longer. */
    private static final Duration LATE_HOLD_GRACE = Duration.ofSeconds(1);

    private final Order order;
    private final Duration hold;
    private final boolean declined;
    private final long startNanos = System.nanoTime();
    private long queueNanos;
    private long connectionNanos;
    private long lockNanos;
    private long databaseNanos;
    private long backoffNanos;
    private long holdNanos;
    private long commitNanos;
    private long lateHoldOverrunNanos;
    private long stockRead = OrderResult.NOT_READ;
    private boolean reservationReleased;
    private boolean retryable = true;
    private long readMicros;
    private long lockedMicros;
    private @Nullable List<OrderTimestamps.Span> lockSpans;
    private @Nullable ErrorInfo toleratedError;

    public OrderContext(Order order, Duration hold) {
        this(order, hold, /* declined= */ false);
    }

    OrderContext(Order order, Duration hold, boolean declined) {
        this.order = order;
        this.hold = hold;
        this.declined = declined;
    }

    public Order getOrder() {
        return order;
    }

    /**
     * Simulates the order's business logic. Throws instead if the deadline has passed, in whichever phase. Throws
     * afterwards, with {@link Reason#REJECTED}, if the order's payment is declined.
     */
    public void runHold() {
        if (getRemainingNanos() <= 0) {
            throw new AttemptFailedException(Reason.DEADLINE);
        }
        Duration holdDuration =
                holdNanos == 0 && order.firstHoldNanos() > 0 ? Duration.ofNanos(order.firstHoldNanos()) : hold;
        if (holdDuration.isPositive()) {
            long phaseStartNanos = System.nanoTime();
            try {
                Thread.sleep(holdDuration);
            } catch (InterruptedException e) {
                throw AttemptFailedException.createInterrupted();
            }
            recordElapsed(Phase.HOLD, phaseStartNanos);
            lateHoldOverrunNanos = Math.max(0, -getRemainingNanos());
        }
        if (declined) {
            throw new AttemptFailedException(Reason.REJECTED);
        }
    }

    /** Throws if the deadline has passed. A hold that overran the deadline extends it by a grace period. */
    public void checkDeadline() {
        long allowedNanos = lateHoldOverrunNanos == 0 ? 0 : lateHoldOverrunNanos + LATE_HOLD_GRACE.toNanos();
        if (-getRemainingNanos() >= allowedNanos) {
            throw new AttemptFailedException(Reason.DEADLINE);
        }
    }

    /** Runs the hold unless it has already run. A retry need not repeat a hold that precedes all reads. */
    public void runHoldOnce() {
        if (holdNanos == 0) {
            runHold();
        }
    }

    public long getRemainingNanos() {
        return order.deadlineNanos() - System.nanoTime();
    }

    /** Adds the time from {@code sinceNanos} until now to {@code phase}. */
    public void recordElapsed(Phase phase, long sinceNanos) {
        long nanos = System.nanoTime() - sinceNanos;
        switch (phase) {
            case CONNECTION -> connectionNanos += nanos;
            case LOCK -> lockNanos += nanos;
            case QUEUE -> queueNanos += nanos;
            case DATABASE -> databaseNanos += nanos;
            case BACKOFF -> backoffNanos += nanos;
            case HOLD -> holdNanos += nanos;
            case COMMIT -> commitNanos += nanos;
        }
    }

    /** Calls {@code action} and adds its duration to {@code phase}, even if it throws. */
    public <T> T measurePhase(Phase phase, Supplier<T> action) {
        long phaseStartNanos = System.nanoTime();
        try {
            return action.get();
        } finally {
            recordElapsed(phase, phaseStartNanos);
        }
    }

    public void recordStockRead(long quantity) {
        stockRead = quantity;
        readMicros = OrderTimestamps.toEpochMicros(System.nanoTime());
    }

    /** Records the acquisition time. For nested locks, the inner lock's time is kept. */
    public void recordLockAcquired() {
        lockedMicros = OrderTimestamps.toEpochMicros(System.nanoTime());
    }

    /** Call this before releasing the lock, or the recorded span may overlap the next holder's. */
    public void recordLockReleased() {
        if (lockedMicros != 0) {
            lockSpans = lockSpans == null ? new ArrayList<>(1) : lockSpans;
            lockSpans.add(new OrderTimestamps.Span(lockedMicros, OrderTimestamps.toEpochMicros(System.nanoTime())));
            lockedMicros = 0;
        }
    }

    /** Makes the current attempt the last, even if it ends in a conflict. */
    public void disableRetries() {
        retryable = false;
    }

    public boolean isRetryable() {
        return retryable;
    }

    public void recordReservationReleased() {
        reservationReleased = true;
    }

    /** Records an error that did not end the order. The result carries it, unless another error ended the order. */
    public void recordToleratedError(ErrorInfo error) {
        toleratedError = error;
    }

    public OrderResult toResult(Reason reason, int attemptCount, int deadlockCount, @Nullable ErrorInfo error) {
        long nowNanos = System.nanoTime();
        Timings timings = new Timings(
                nowNanos - startNanos,
                queueNanos,
                connectionNanos,
                lockNanos,
                databaseNanos,
                backoffNanos,
                holdNanos,
                commitNanos);
        return new OrderResult(
                reason,
                attemptCount,
                deadlockCount,
                stockRead,
                reservationReleased,
                timings,
                new OrderTimestamps(readMicros, OrderTimestamps.toEpochMicros(nowNanos), lockSpans),
                error != null ? error : toleratedError);
    }
}
