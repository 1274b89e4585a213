package io.lockbench.adapters.inprocess;

import io.lockbench.domain.load.Clock;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.ReadResult;
import io.lockbench.domain.workload.Deployment;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.order.OrderService;
import io.lockbench.domain.workload.order.OrderTarget;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Calls a shop on one thread for each request in flight. */
public final class DirectTarget implements OrderTarget, AutoCloseable {
    private static final ThreadLocal<Writer> CURRENT_WRITER = new ThreadLocal<>();

    private final OrderService shop;
    private final ExecutorService workers;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("generator").factory());
    private final Clock clock = Clock.fromExecutor(timer);
    private final CompletableFuture<Void> failure = new CompletableFuture<>();

    /** Prestarts {@code expectedInFlight} platform threads, so that thread creation is not measured. */
    public DirectTarget(OrderService shop, Deployment.Threads threads, int expectedInFlight) {
        this.shop = shop;
        Thread.UncaughtExceptionHandler failureHandler = (_, error) -> failure.completeExceptionally(error);
        if (threads == Deployment.Threads.VIRTUAL) {
            this.workers = Executors.newThreadPerTaskExecutor(
                    Thread.ofVirtual().uncaughtExceptionHandler(failureHandler).factory());
        } else {
            ThreadPoolExecutor pool = new ThreadPoolExecutor(
                    expectedInFlight,
                    Integer.MAX_VALUE,
                    1,
                    TimeUnit.MINUTES,
                    new SynchronousQueue<>(),
                    Thread.ofPlatform()
                            .daemon()
                            .name("writer-", 0)
                            .uncaughtExceptionHandler(failureHandler)
                            .factory());
            pool.prestartAllCoreThreads();
            this.workers = pool;
        }
    }

    @Override
    public void submitInvocation(Order order, Consumer<OrderResult> callback) {
        Runnable job = () -> callback.accept(shop.placeOrder(order));
        Writer writer = CURRENT_WRITER.get();
        if (writer != null && writer.nextJob == null) {
            writer.nextJob = job;
        } else {
            workers.execute(new Writer(job));
        }
    }

    @Override
    public void submitRead(Consumer<ReadResult> callback) {
        workers.execute(() -> callback.accept(shop.runProbeRead()));
    }

    @Override
    public PoolCounts getPoolCounts() {
        return shop.getPoolCounts();
    }

    @Override
    public Clock getClock() {
        return clock;
    }

    @Override
    public CompletableFuture<?> getFailure() {
        return failure;
    }

    @Override
    public void close() {
        timer.shutdownNow();
        workers.shutdownNow();
    }

    /** Runs an order submitted from the previous order's callback on the same thread, as in a closed loop. */
    private static final class Writer implements Runnable {
        private @Nullable Runnable nextJob;

        Writer(Runnable firstJob) {
            this.nextJob = firstJob;
        }

        @Override
        public void run() {
            CURRENT_WRITER.set(this);
            try {
                while (nextJob != null) {
                    Runnable job = nextJob;
                    nextJob = null;
                    job.run();
                }
            } finally {
                CURRENT_WRITER.remove();
            }
        }
    }
}
