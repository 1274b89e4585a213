package io.lockbench.adapters.http;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends an untimed request with a timeout, and repeats it after a transient failure.
 *
 * @param initialBackoff doubles after each attempt
 * @param retryWindow no attempt starts later than this after the first
 */
record RetryPolicy(Duration requestTimeout, int maxAttemptCount, Duration initialBackoff, Duration retryWindow) {
    static final RetryPolicy READ_ONLY =
            new RetryPolicy(Duration.ofSeconds(15), 7, Duration.ofMillis(100), Duration.ofSeconds(30));

    /** For a request that changes data. */
    static final RetryPolicy SINGLE_ATTEMPT = new RetryPolicy(Duration.ofSeconds(60), 1, Duration.ZERO, Duration.ZERO);

    Duration getMaxDuration() {
        return retryWindow.plus(requestTimeout);
    }

    /** Returns the response or the failure of the last attempt. For use on the event loop only. */
    Future<ConnectionGroup.Response> sendWithRetries(
            EventLoop loop, ConnectionGroup connections, Supplier<ConnectionGroup.Request> request) {
        return sendAttempt(loop, connections, request, 1, loop.getNanos() + retryWindow.toNanos());
    }

    private Future<ConnectionGroup.Response> sendAttempt(
            EventLoop loop,
            ConnectionGroup connections,
            Supplier<ConnectionGroup.Request> request,
            int attemptNumber,
            long deadlineNanos) {
        Future<ConnectionGroup.Response> attempt = connections.sendRequest(request.get(), requestTimeout);
        return attempt.transform((response, failure) -> {
            if (attemptNumber == maxAttemptCount || connections.isClosed() || !isTransient(response, failure)) {
                return attempt;
            }
            Duration backoff = initialBackoff.multipliedBy(1L << (attemptNumber - 1));
            Duration delay = failure == null ? applyRetryAfter(response, backoff) : backoff;
            return loop.getNanos() + delay.toNanos() > deadlineNanos
                    ? attempt
                    : loop.startTimer(delay)
                            .compose(_ -> sendAttempt(loop, connections, request, attemptNumber + 1, deadlineNanos));
        });
    }

    private static boolean isTransient(ConnectionGroup.Response response, @Nullable Throwable failure) {
        if (failure != null) {
            return !(failure instanceof ConnectionGroup.ConnectFailedException connectFailure
                    && connectFailure.isPermanent());
        }
        return response.status() / 100 == 5 || response.status() == 429 || response.status() == 408;
    }

    /**
     * Applies a Retry-After in seconds, capped at a third of {@code retryWindow} so that further attempts remain
     * possible.
     */
    private Duration applyRetryAfter(ConnectionGroup.Response response, Duration backoff) {
        String seconds = response.headers().get("Retry-After");
        if (seconds == null || !seconds.matches("\\d{1,9}")) {
            return backoff;
        }
        long requestedMillis = Math.min(Long.parseLong(seconds) * 1000, retryWindow.toMillis() / 3);
        return Duration.ofMillis(Math.max(requestedMillis, backoff.toMillis()));
    }
}
