package io.lockbench.domain.workload.order;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.Durations;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import java.time.Duration;
import java.util.Iterator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RetrierTest {
    private static OrderResult placeOrder(@Nullable Integer maxAttempts, Duration timeout, Reason... attemptReasons) {
        Iterator<Reason> reasons = Stream.concat(
                        Stream.of(attemptReasons), Stream.generate(() -> attemptReasons[attemptReasons.length - 1]))
                .iterator();
        RetrySettings settings =
                new RetrySettings(Backoff.FULL_JITTER, Durations.MILLISECOND, Durations.MILLISECOND, maxAttempts);
        Order order = new Order(1, 1, 1, System.nanoTime() + timeout.toNanos());
        return new Retrier(settings, () -> true)
                .placeOrder(new OrderContext(order, Duration.ZERO), _ -> reasons.next());
    }

    @Test
    void retriesContentionAndCountsDeadlocksOfPlacedOrder() {
        OrderResult result =
                placeOrder(null, Durations.MINUTE, Reason.DEADLOCK, Reason.LOCK_BUSY, Reason.DEADLOCK, Reason.PLACED);

        assertThat(result)
                .extracting(OrderResult::reason, OrderResult::attempts, OrderResult::deadlocks)
                .containsExactly(Reason.PLACED, 4, 2);
    }

    @ParameterizedTest
    @EnumSource(names = {"POOL_TIMEOUT", "COMMIT_LOST", "ERROR", "SOLD_OUT"})
    void doesNotRetryNonContentionReason(Reason reason) {
        assertThat(placeOrder(null, Durations.MINUTE, reason, Reason.PLACED).reason())
                .isEqualTo(reason);
    }

    @Test
    void stopsRetryingAtMaxAttempts() {
        assertThat(placeOrder(3, Durations.MINUTE, Reason.VERSION_CONFLICT))
                .extracting(OrderResult::reason, OrderResult::attempts)
                .containsExactly(Reason.VERSION_CONFLICT, 3);
    }

    @Test
    void retriesStopAtTheDeadlineAndNoAttemptStartsAfterIt() {
        assertThat(placeOrder(null, Duration.ofMillis(50), Reason.LOCK_BUSY).getStatus())
                .isEqualTo(Status.FAILED);
        assertThat(placeOrder(null, Duration.ZERO, Reason.PLACED))
                .extracting(OrderResult::reason, OrderResult::attempts)
                .containsExactly(Reason.DEADLINE, 0);
    }
}
