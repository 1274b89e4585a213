package io.lockbench.domain.workload.order;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.Durations;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Formats;
import io.lockbench.domain.Waits;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Reason;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Applies admission control and retries to orders, and counts the orders in flight. */
public final class OrderProcessor {
    private static final Duration DRAIN_TIMEOUT = Duration.ofMinutes(2);

    private final Hold hold;
    private final double declinedShare;
    private final Retrier retrier;
    private final @Nullable AdmissionController admission;
    private final AtomicLong startedCount = new AtomicLong();
    private final AtomicLong completedCount = new AtomicLong();
    private volatile boolean open = true;

    public OrderProcessor(Hold hold, StockSettings stock, RetrySettings retry, AdmissionSettings admission) {
        this.hold = hold;
        this.declinedShare = requireNonNullElse(stock.declined(), 0.0);
        this.retrier = new Retrier(retry, () -> open);
        this.admission =
                admission.limit() == null ? null : new AdmissionController(admission.limit(), admission.queue());
    }

    public OrderResult placeOrder(Order order, OrderAttempt attempt) {
        // Incremented before the check: either drainOrders() counts this order, or this order reads open == false.
        startedCount.incrementAndGet();
        try {
            if (!open) {
                return OrderResult.of(Reason.SHED, ErrorInfo.of("the shop is closed"));
            }
            OrderContext context = createContext(order);
            return admission == null
                    ? retrier.placeOrder(context, attempt)
                    : admission.admitOrder(context, () -> retrier.placeOrder(context, attempt));
        } finally {
            completedCount.incrementAndGet();
        }
    }

    private OrderContext createContext(Order order) {
        RandomGenerator random = order.createRandom();
        boolean declined = random.nextDouble() < declinedShare;
        return new OrderContext(order, hold.sampleDuration(random), declined);
    }

    public long getInFlightCount() {
        // Reading completedCount first can overestimate the result, but never underestimate it.
        long completed = completedCount.get();
        return startedCount.get() - completed;
    }

    /** Calls {@code reader}. Returns empty if an order was in flight at any time during the call. */
    public <T> Optional<T> readIfIdle(Supplier<T> reader) {
        long completedBefore = completedCount.get();
        if (startedCount.get() != completedBefore) {
            return Optional.empty();
        }
        T result = reader.get();
        return startedCount.get() == completedBefore ? Optional.of(result) : Optional.empty();
    }

    /** Rejects further orders, and stops the retries of those in flight. */
    public void close() {
        open = false;
    }

    /** Closes the processor and waits for the orders in flight, so that an audit reads a stable snapshot. */
    public void drainOrders() {
        close();
        long deadlineNanos = System.nanoTime() + DRAIN_TIMEOUT.toNanos();
        while (getInFlightCount() > 0) {
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new EnvironmentException("draining timed out after %s with %s in flight"
                        .formatted(Durations.format(DRAIN_TIMEOUT), Formats.formatCount(getInFlightCount(), "order")));
            }
            Waits.sleep(Durations.MILLISECOND);
        }
    }
}
