package io.lockbench.adapters.http;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.EnvironmentException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.net.ConnectOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class EventLoopTest {
    private final EventLoop loop = new EventLoop();
    private final Error error = new OutOfMemoryError("simulated");

    @AfterEach
    void closeLoop() {
        Thread.interrupted();
        loop.close();
    }

    private CompletableFuture<Throwable> captureUncaughtException() {
        CompletableFuture<Throwable> uncaught = new CompletableFuture<>();
        loop.executeOnLoop(
                () -> Thread.currentThread().setUncaughtExceptionHandler((_, thrown) -> uncaught.complete(thrown)));
        return uncaught.orTimeout(20, SECONDS);
    }

    @Test
    void interruptedCallerStartsNoWorkAndCanClose() {
        AtomicBoolean started = new AtomicBoolean();
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> loop.callOnLoop("work", () -> Future.succeededFuture(started.getAndSet(true))))
                .isInstanceOf(CancellationException.class);
        loop.close();
        assertThat(Thread.currentThread().isInterrupted()).isTrue();
        assertThat(started).isFalse();
    }

    @Test
    void callFailsIfWorkTimesOutOrThrows() {
        assertThatThrownBy(() -> loop.callOnLoop(
                        "work", Duration.ofMillis(1), () -> Promise.promise().future()))
                .isInstanceOf(EnvironmentException.class);
        assertThatThrownBy(() -> loop.callOnLoop("work", () -> {
                    throw new IllegalStateException();
                }))
                .isInstanceOf(EnvironmentException.class);
    }

    @Test
    void callRethrowsError() {
        assertThatThrownBy(() -> loop.callOnLoop("work", () -> Future.failedFuture(error)))
                .isSameAs(error);
    }

    @Test
    void errorInListenerReachesUncaughtExceptionHandler() {
        CompletableFuture<Throwable> uncaught = captureUncaughtException();
        loop.executeOnLoop(() -> {
            Promise<Boolean> promise = Promise.promise();
            promise.future().onSuccess(_ -> {
                throw error;
            });
            promise.complete(true);
        });
        assertThat(uncaught.join()).isSameAs(error);
    }

    @Test
    void errorWhileConnectingDoesNotCompleteRequest() throws IOException {
        CompletableFuture<Throwable> uncaught = captureUncaughtException();
        try (ScriptedServer server = new ScriptedServer(ScriptedServer.HANG)) {
            Instance instance = Instance.createOnLoopback(server.getPort(), "token");
            ConnectOptions address = new ConnectOptions(instance.getAddress()) {
                @Override
                public Integer getPort() {
                    if (loop.isCurrentThread()) {
                        throw error;
                    }
                    return super.getPort();
                }
            };
            ConnectionGroup connections = new ConnectionGroup(loop, address);
            AtomicBoolean completed = new AtomicBoolean();
            loop.executeOnLoop(() -> connections.sendRequest(
                    new ConnectionGroup.Request(HttpMethod.GET, "/", instance.createHeaders(), null),
                    (_, _) -> completed.set(true)));
            assertThat(uncaught.join()).isSameAs(error);
            assertThat(loop.callOnLoop("read the flag", () -> Future.succeededFuture(completed.get())))
                    .isFalse();
        }
    }
}
