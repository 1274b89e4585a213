package io.lockbench.domain.workload.stock.strategy;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.Durations;
import io.lockbench.domain.Waits;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class BatchQueueTest {
    private final CompletableFuture<Boolean> collectAllowed = new CompletableFuture<>();
    private final CompletableFuture<Boolean> batchCollected = new CompletableFuture<>();
    private final CompletableFuture<Boolean> commitAllowed = new CompletableFuture<>();
    private final List<Long> processedIds = new CopyOnWriteArrayList<>();
    private volatile Runnable beforeCommit = () -> {};
    private final BatchQueue queue = new BatchQueue((_, source) -> {
        collectAllowed.join();
        List<OrderContext> batch = source.takeOrders(source.listProducts());
        batch.forEach(context -> processedIds.add(context.getOrder().id()));
        batchCollected.complete(true);
        beforeCommit.run();
        commitAllowed.join();
        return Collections.nCopies(batch.size(), Reason.PLACED);
    });

    private record Caller(Thread thread, CompletableFuture<Reason> result) {
        Reason waitForResult() {
            return Waits.waitFor(result);
        }
    }

    /** Returns once the caller is waiting or has ended. */
    private Caller startCaller(long id, Duration timeout) {
        OrderContext context = createContext(id, timeout);
        CompletableFuture<Reason> result = new CompletableFuture<>();
        Thread thread = Thread.startVirtualThread(() -> {
            try {
                result.complete(queue.submitOrder(context));
            } catch (AttemptFailedException failure) {
                result.complete(failure.getReason());
            }
        });
        waitUntilParked(thread);
        return new Caller(thread, result);
    }

    private static OrderContext createContext(long id, Duration timeout) {
        return new OrderContext(new Order(id, 1, 1, System.nanoTime() + timeout.toNanos()), Duration.ZERO);
    }

    /** Releases the queue's monitor meanwhile, even if the calling thread holds it. */
    private void waitUntilParked(Thread thread) {
        synchronized (queue) {
            while (thread.getState() == Thread.State.RUNNABLE || thread.getState() == Thread.State.BLOCKED) {
                try {
                    queue.wait(1);
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }
        }
    }

    @Test
    void queuedFollowerLeavesOnInterruptOrDeadline() {
        Caller leader = startCaller(1, Durations.HOUR);
        Caller interrupted = startCaller(2, Durations.HOUR);
        interrupted.thread().interrupt();

        assertThat(interrupted.waitForResult()).isEqualTo(Reason.ERROR);
        assertThat(startCaller(3, Durations.MILLISECOND).waitForResult()).isEqualTo(Reason.DEADLINE);
        collectAllowed.complete(true);
        commitAllowed.complete(true);
        assertThat(leader.waitForResult()).isEqualTo(Reason.PLACED);
        assertThat(processedIds).containsExactly(1L);
    }

    @Test
    void orderForUnlockedProductWaitsForNextBatch() throws InterruptedException {
        List<List<Integer>> batches = new CopyOnWriteArrayList<>();
        BatchQueue productQueue = new BatchQueue((_, source) -> {
            Set<Integer> lockedProducts = source.listProducts();
            collectAllowed.join();
            List<OrderContext> batch = source.takeOrders(lockedProducts);
            batches.add(
                    batch.stream().map(context -> context.getOrder().product()).toList());
            return Collections.nCopies(batch.size(), Reason.PLACED);
        });
        List<Thread> threads = new ArrayList<>();
        for (int product : List.of(1, 2, 1, 3)) {
            Order order = new Order(threads.size() + 1, product, 1, System.nanoTime() + Durations.HOUR.toNanos());
            threads.add(
                    Thread.startVirtualThread(() -> productQueue.submitOrder(new OrderContext(order, Duration.ZERO))));
            waitUntilParked(threads.getLast());
        }
        collectAllowed.complete(true);
        for (Thread thread : threads) {
            thread.join();
        }

        assertThat(batches).containsExactly(List.of(1, 1), List.of(2, 3));
    }

    @Test
    void followerInterruptedInsideBatchIsUnknown() {
        startCaller(1, Durations.HOUR);
        Caller follower = startCaller(2, Durations.HOUR);
        collectAllowed.complete(true);
        Waits.waitFor(batchCollected);
        follower.thread().interrupt();

        assertThat(follower.waitForResult()).isEqualTo(Reason.NO_ANSWER);
        commitAllowed.complete(true);
    }

    @Test
    void followerInterruptedDuringLeadershipTransferPromotesNextWaiter() {
        List<Caller> followers = new ArrayList<>();
        collectAllowed.complete(true);
        commitAllowed.complete(true);
        beforeCommit = () -> {
            beforeCommit = () -> {};
            followers.add(startCaller(2, Durations.HOUR));
            followers.add(startCaller(3, Durations.HOUR));
            Thread first = followers.getFirst().thread();
            first.interrupt();
            while (first.getState() != Thread.State.BLOCKED) {
                Waits.sleep(Durations.MILLISECOND);
            }
        };
        // This thread is the leader and holds the monitor, so the follower becomes leader before it can dequeue.
        synchronized (queue) {
            assertThat(queue.submitOrder(createContext(1, Durations.HOUR))).isEqualTo(Reason.PLACED);
        }

        assertThat(followers).map(Caller::waitForResult).containsExactly(Reason.ERROR, Reason.PLACED);
    }
}
