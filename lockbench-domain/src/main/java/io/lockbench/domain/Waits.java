package io.lockbench.domain;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Blocking waits that a cancellation can end. A run is cancelled by interrupting its thread: the wait then throws
 * {@link CancellationException} and leaves the interrupt status set.
 */
public final class Waits {
    private Waits() {}

    /**
     * Returns the result of {@code future}, which the caller bounds with {@code orTimeout} or
     * {@code completeOnTimeout}.
     * An unchecked cause is rethrown as it is, and a checked one in a {@link CompletionException}.
     */
    public static <T extends @Nullable Object> T waitFor(Future<T> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            throw createCancellation();
        } catch (ExecutionException e) {
            throw unwrapCause(e);
        }
    }

    public static void sleep(Duration duration) {
        try {
            Thread.sleep(duration);
        } catch (InterruptedException e) {
            throw createCancellation();
        }
    }

    public static void joinThread(Thread thread, Duration timeout) {
        try {
            thread.join(timeout);
        } catch (InterruptedException e) {
            throw createCancellation();
        }
    }

    public static void checkInterrupted() {
        if (Thread.currentThread().isInterrupted()) {
            throw createCancellation();
        }
    }

    /** Runs {@code task} on another thread, so that an interrupt cannot abort it. It must enforce its own timeout. */
    public static <T> T callUninterruptibly(Supplier<T> task) {
        try {
            return CompletableFuture.supplyAsync(task, Thread::startVirtualThread)
                    .join();
        } catch (CompletionException e) {
            throw unwrapCause(e);
        }
    }

    public static void runUninterruptibly(Runnable task) {
        callUninterruptibly(() -> {
            task.run();
            return true;
        });
    }

    /** Restores the interrupt status, and returns the exception for an interrupted wait. */
    public static CancellationException createCancellation() {
        Thread.currentThread().interrupt();
        return new CancellationException("the run was cancelled");
    }

    private static RuntimeException unwrapCause(Exception wrapper) {
        return switch (requireNonNullElse(wrapper.getCause(), wrapper)) {
            case Error error -> throw error;
            case RuntimeException unchecked -> unchecked;
            case Throwable checked -> new CompletionException(checked);
        };
    }
}
