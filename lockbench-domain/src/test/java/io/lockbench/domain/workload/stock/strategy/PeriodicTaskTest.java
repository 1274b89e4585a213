package io.lockbench.domain.workload.stock.strategy;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.Durations;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.Reason;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class PeriodicTaskTest {
    @Test
    void reportsUnexpectedExceptionAndContinues() {
        RuntimeException unexpected = new IllegalStateException();
        Queue<RuntimeException> failures =
                new ArrayDeque<>(List.of(new AttemptFailedException(Reason.ERROR), unexpected));
        List<Throwable> reported = new CopyOnWriteArrayList<>();
        CompletableFuture<Boolean> continued = new CompletableFuture<>();

        try (PeriodicTask _ = new PeriodicTask(Durations.MILLISECOND, () -> {
            Thread.currentThread().setUncaughtExceptionHandler((_, error) -> reported.add(error));
            if (!failures.isEmpty()) {
                throw failures.remove();
            }
            continued.complete(true);
        })) {
            assertThat(continued).succeedsWithin(Durations.MINUTE);
        }

        assertThat(reported).containsExactly(unexpected);
    }
}
