package io.lockbench.adapters.process;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Waits;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Starts one server on a dedicated thread, so that callers can stop waiting and another thread can abort it. */
final class ServerStartup {
    /** Longer than the installer's timeout. It bounds Docker's image pull, which has none of its own. */
    private static final Duration START_TIMEOUT = Duration.ofMinutes(45);

    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(2);

    private final CompletableFuture<Server> server = new CompletableFuture<>();
    private final String name;
    private final Thread thread;

    /** @param launcher releases what it has created if it fails or is interrupted */
    ServerStartup(String name, Supplier<Server> launcher) {
        this.name = name;
        this.thread = Thread.ofVirtual().name(name + " start").start(() -> {
            try {
                server.complete(launcher.get());
            } catch (RuntimeException | Error e) {
                server.completeExceptionally(
                        Thread.currentThread().isInterrupted()
                                ? new CancellationException("the start of " + name + " was cancelled")
                                : e);
            }
        });
    }

    Server waitForServer() {
        // A running server is also returned to an interrupted thread, which needs it to clean up.
        return findServer()
                .or(() -> Waits.waitFor(server.thenApply(Optional::of)
                        .completeOnTimeout(Optional.empty(), START_TIMEOUT.toMillis(), MILLISECONDS)))
                .orElseThrow(() -> new EnvironmentException(
                        "%s did not start within %s minutes".formatted(name, START_TIMEOUT.toMinutes())));
    }

    Optional<Server> findServer() {
        return server.isDone() && !hasFailed() ? Optional.of(server.join()) : Optional.empty();
    }

    boolean hasFailed() {
        return server.isCompletedExceptionally();
    }

    /** Aborts the start or stops the server. The result completes when that is done or has timed out. */
    CompletableFuture<?> stopServer() {
        thread.interrupt();
        return server.thenAcceptAsync(started -> started.stop().run(), Thread::startVirtualThread)
                .handle((_, _) -> true)
                .completeOnTimeout(false, STOP_TIMEOUT.toMillis(), MILLISECONDS);
    }
}
