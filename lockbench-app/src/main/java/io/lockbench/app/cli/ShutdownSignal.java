package io.lockbench.app.cli;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Converts SIGINT or SIGTERM to a cancellation, and delays JVM shutdown until the command's cleanup has completed. */
final class ShutdownSignal implements AutoCloseable {
    private static final Duration CLEANUP_TIMEOUT = Duration.ofSeconds(30);

    private final CompletableFuture<Boolean> shutdownRequested = new CompletableFuture<>();
    private final CompletableFuture<Boolean> cleanupCompleted = new CompletableFuture<>();

    ShutdownSignal() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            shutdownRequested.complete(true);
            cleanupCompleted
                    .completeOnTimeout(false, CLEANUP_TIMEOUT.toSeconds(), SECONDS)
                    .join();
        }));
    }

    CompletableFuture<?> getShutdownFuture() {
        return shutdownRequested;
    }

    @Override
    public void close() {
        cleanupCompleted.complete(true);
    }
}
