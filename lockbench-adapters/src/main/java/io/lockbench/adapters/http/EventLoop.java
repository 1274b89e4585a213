package io.lockbench.adapters.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lockbench.domain.Durations;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Waits;
import io.lockbench.domain.load.Clock;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.internal.FutureInternal;
import io.vertx.core.net.ConnectOptions;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetClientOptions;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The load generator's single thread and its TCP client. A cross-thread wake-up would cost more than a request. */
public final class EventLoop implements Clock, AutoCloseable {
    static final Duration CALL_TIMEOUT = Duration.ofMinutes(3);
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(1);

    static {
        // Connector resolves names with the JDK. Netty's resolver ignores macOS's per-domain DNS settings.
        System.setProperty("vertx.disableDnsResolver", "true");
    }

    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(1)
            .setPreferNativeTransport(true)
            .setUseDaemonThread(true)
            .setDisableTCCL(true)
            .setFileSystemOptions(
                    new FileSystemOptions().setClassPathResolvingEnabled(false).setFileCachingEnabled(false)));
    private final ContextInternal context = (ContextInternal) vertx.getOrCreateContext();
    private final NetClient client = vertx.createNetClient(new NetClientOptions().setConnectTimeout(10_000));

    private final Map<Map.Entry<Instance, String>, ConnectionGroup> connectionGroups = new ConcurrentHashMap<>();
    private final Map<String, Connector> connectors = new ConcurrentHashMap<>();
    private final Connector.NameResolver resolver;
    private volatile @Nullable Thread thread;

    public EventLoop() {
        this(InetAddress::getAllByName);
    }

    EventLoop(Connector.NameResolver resolver) {
        this.resolver = resolver;
        vertx.exceptionHandler(EventLoop::reportUnhandled);
        executeOnLoop(() -> {
            thread = Thread.currentThread();
            // Otherwise Vert.x discards what is thrown by a listener of a future that has no context.
            FutureInternal.exceptionHandler(Thread.currentThread(), EventLoop::reportUnhandled);
        });
    }

    private static void reportUnhandled(Throwable failure) {
        if (!ErrorForwarder.reportIfFatal(failure)) {
            System.getLogger(EventLoop.class.getName())
                    .log(System.Logger.Level.ERROR, "Unhandled exception on the event loop", failure);
        }
    }

    Connector getConnector(ConnectOptions address) {
        return connectors.computeIfAbsent(
                address.getHost() + ":" + address.getPort(), _ -> new Connector(this, resolver, address.getHost()));
    }

    /**
     * Returns the cached connection group for {@code instance} and {@code purpose}. Groups are reused across trials,
     * because reconnecting often takes longer than the storm itself.
     */
    ConnectionGroup getConnections(Instance instance, String purpose) {
        return connectionGroups.computeIfAbsent(
                Map.entry(instance, purpose),
                _ -> new ConnectionGroup(this, instance.getAddress(), ConnectionGroup.MAX_LOAD_BODY_BYTES));
    }

    NetClient getClient() {
        return client;
    }

    /** Runs {@code task} now, as Vert.x runs a handler: in the loop's context, and reporting what it throws. */
    void dispatchInContext(Runnable task) {
        context.dispatch(task);
    }

    @Override
    public long getNanos() {
        return System.nanoTime();
    }

    @Override
    public void scheduleAt(long dueNanos, Runnable task) {
        // A Vert.x timer requires a delay of at least 1, and runs on the context that created it.
        Runnable startTimer = () ->
                vertx.timer(Math.max(1, dueNanos - getNanos()), NANOSECONDS).onSuccess(_ -> task.run());
        if (isCurrentThread()) {
            startTimer.run();
        } else {
            context.runOnContext(_ -> startTimer.run());
        }
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isCurrentThread() {
        return Thread.currentThread() == thread;
    }

    /** Runs {@code task} on the loop without waiting for it. Does nothing once the loop is closed. */
    void executeOnLoop(Runnable task) {
        try {
            context.runOnContext(_ -> task.run());
        } catch (RejectedExecutionException e) {
            // The loop's connections and timers were closed with it, so the task has nothing to act on.
        }
    }

    /** Returns a future that succeeds after {@code delay}. For use on the loop only. */
    Future<?> startTimer(Duration delay) {
        return vertx.timer(Math.max(1, delay.toNanos()), NANOSECONDS);
    }

    /** Unlike {@link Future#timeout}, this always completes on the loop. For use on the loop only. */
    <T> Future<T> withTimeout(Future<T> future, Duration timeout) {
        Promise<T> result = Promise.promise();
        long timerId = vertx.setTimer(timeout.toMillis(), _ -> result.tryFail(createTimeoutException(timeout)));
        future.onComplete((value, failure) -> {
            vertx.cancelTimer(timerId);
            var _ = failure == null ? result.tryComplete(value) : result.tryFail(failure);
        });
        return result.future();
    }

    private static TimeoutException createTimeoutException(Duration timeout) {
        return new TimeoutException("no response within " + Durations.format(timeout));
    }

    /**
     * Runs {@code step} for each index below {@code count}, at most {@code concurrency} at a time. No step starts after
     * a failure.
     */
    static Future<?> runForEachIndex(int count, int concurrency, IntFunction<Future<?>> step) {
        AtomicInteger nextIndex = new AtomicInteger();
        return Future.all(IntStream.range(0, concurrency)
                .mapToObj(_ -> Future.<Boolean>future(completion -> runNextStep(nextIndex, count, step, completion)))
                .toList());
    }

    private static void runNextStep(
            AtomicInteger nextIndex, int count, IntFunction<Future<?>> step, Promise<Boolean> completion) {
        int index = nextIndex.getAndIncrement();
        if (index >= count) {
            completion.complete(true);
            return;
        }
        Future.succeededFuture().compose(_ -> step.apply(index)).onComplete((_, failure) -> {
            if (failure == null) {
                runNextStep(nextIndex, count, step, completion);
            } else {
                nextIndex.set(count);
                completion.fail(failure);
            }
        });
    }

    <T> T callOnLoop(String purpose, Supplier<Future<T>> task) {
        return callOnLoop(purpose, CALL_TIMEOUT, task);
    }

    /**
     * Runs the untimed {@code task} on the loop and waits for its result. An interrupt throws
     * {@link CancellationException} immediately and cancels the task if it has not started. After any exception, the
     * caller stops a running task by closing its {@link ConnectionGroup}.
     */
    <T> T callOnLoop(String purpose, Duration timeout, Supplier<Future<T>> task) {
        Waits.checkInterrupted();
        CompletableFuture<AsyncResult<T>> completion = new CompletableFuture<AsyncResult<T>>()
                .completeOnTimeout(
                        Future.failedFuture(createTimeoutException(timeout)), timeout.toMillis(), MILLISECONDS);
        context.runOnContext(_ -> {
            if (!completion.isDone()) {
                Future.succeededFuture().compose(_ -> task.get()).onComplete(result -> completion.complete(result));
            }
        });
        AsyncResult<T> result;
        try {
            result = Waits.waitFor(completion);
        } finally {
            completion.cancel(false);
        }
        if (result.cause() instanceof Error error) {
            throw error;
        }
        if (result.failed()) {
            throw new EnvironmentException("could not " + purpose, result.cause());
        }
        return result.result();
    }

    /** Waits at most {@link #CLOSE_TIMEOUT}, even if the caller is interrupted. The loop's threads are daemons. */
    @Override
    public void close() {
        CompletableFuture<Boolean> closed = new CompletableFuture<>();
        vertx.close().onComplete(_ -> closed.complete(true));
        closed.completeOnTimeout(false, CLOSE_TIMEOUT.toMillis(), MILLISECONDS).join();
        if (thread != null) {
            FutureInternal.exceptionHandler(thread, null);
        }
    }
}
