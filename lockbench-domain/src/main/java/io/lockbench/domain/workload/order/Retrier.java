package io.lockbench.domain.workload.order;

import static java.util.Objects.requireNonNullElse;

import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Reason;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Repeats a strategy's attempts, with backoff, until the result is final or the order's deadline passes. */
final class Retrier {

    private final RetrySettings settings;
    private final BooleanSupplier open;
    private final Retry retry;

    Retrier(RetrySettings settings, BooleanSupplier open) {
        this.settings = settings;
        this.open = open;
        this.retry = Retry.of(
                "order",
                RetryConfig.<Attempts>custom()
                        .maxAttempts(requireNonNullElse(settings.attempts(), Integer.MAX_VALUE))
                        .retryOnResult(Attempts::shouldRetry)
                        .retryOnException(_ -> false)
                        .intervalBiFunction((_, result) -> result.get().computeNextSleepMillis())
                        .build());
    }

    OrderResult placeOrder(OrderContext context, OrderAttempt attempt) {
        Attempts attempts = new Attempts(context, attempt);
        try {
            retry.executeSupplier(attempts::runNextAttempt);
        } catch (RuntimeException e) {
            // Resilience4j throws when its backoff is interrupted. The order keeps the reason of its last attempt.
            if (!Thread.currentThread().isInterrupted()) {
                throw e;
            }
        }
        return context.toResult(attempts.reason, attempts.attemptCount, attempts.deadlockCount, attempts.error);
    }

    /** The state of one order between its attempts. */
    private final class Attempts {
        private final OrderContext context;
        private final OrderAttempt attempt;
        private Reason reason = Reason.DEADLINE;
        private @Nullable ErrorInfo error;
        private int attemptCount;
        private int deadlockCount;
        private long sleepMillis;
        private long backoffStartNanos;

        Attempts(OrderContext context, OrderAttempt attempt) {
            this.attempt = attempt;
            this.context = context;
        }

        Attempts runNextAttempt() {
            if (attemptCount > 0) {
                context.recordElapsed(OrderContext.Phase.BACKOFF, backoffStartNanos);
            }
            // If the deadline passes during the backoff, the order keeps the reason of its last attempt.
            if (context.getRemainingNanos() > 0) {
                runAttempt();
            }
            return this;
        }

        private void runAttempt() {
            attemptCount++;
            try {
                reason = attempt.attemptOrder(context);
                error = null;
            } catch (AttemptFailedException failure) {
                reason = failure.getReason();
                error = failure.getError();
            }
            if (reason == Reason.DEADLOCK) {
                deadlockCount++;
            }
        }

        boolean shouldRetry() {
            return reason.isContention()
                    && context.isRetryable()
                    && context.getRemainingNanos() > 0
                    && open.getAsBoolean();
        }

        long computeNextSleepMillis() {
            backoffStartNanos = System.nanoTime();
            sleepMillis = settings.backoff()
                    .getSleepMillis(
                            settings.base().toMillis(),
                            settings.cap().toMillis(),
                            attemptCount - 1,
                            sleepMillis,
                            ThreadLocalRandom.current());
            return Math.clamp(Math.ceilDiv(context.getRemainingNanos(), 1_000_000), 0, sleepMillis);
        }
    }
}
