package io.lockbench.domain.workload.stock.strategy;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lockbench.domain.Durations;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderContext;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The queue of orders. The first is the leader: its thread processes all queued orders as a batch, and
 * then transfers leadership to the next waiter.
 */
final class BatchQueue {
    /** How long after its deadline an order that is already in a batch waits for the result. */
    private static final Duration BATCH_TIMEOUT = Durations.MINUTE;

    /** Processes a batch on the leader's thread. */
    interface BatchProcessor {
        /** Takes the orders once, and returns one reason for each of them, in the same order. */
        List<Reason> processBatch(OrderContext leader, BatchSource source);
    }

    /** A leader's view of the queue, which includes its own order. */
    final class BatchSource {
        private final OrderContext leader;
        private final List<Waiter> followers = new ArrayList<>();

        private BatchSource(OrderContext leader) {
            this.leader = leader;
        }

        Set<Integer> listProducts() {
            Set<Integer> products = new HashSet<>(Set.of(leader.getOrder().product()));
            synchronized (BatchQueue.this) {
                waiters.forEach(
                        waiter -> products.add(waiter.context().getOrder().product()));
            }
            return products;
        }

        /** Removes the orders for {@code products} from the queue. Returns them after the leader's. */
        List<OrderContext> takeOrders(Set<Integer> products) {
            synchronized (BatchQueue.this) {
                for (int count = waiters.size(); count > 0; count--) {
                    Waiter waiter = waiters.remove();
                    (products.contains(waiter.context().getOrder().product()) ? followers : waiters).add(waiter);
                }
            }
            List<OrderContext> batch = new ArrayList<>(followers.size() + 1);
            batch.add(leader);
            followers.forEach(follower -> batch.add(follower.context()));
            return batch;
        }
    }

    /** A queued order. Completing {@code result} with null makes it the leader. */
    private record Waiter(OrderContext context, CompletableFuture<@Nullable Reason> result) {}

    private final BatchProcessor processor;
    private final Queue<Waiter> waiters = new ArrayDeque<>();
    private boolean hasLeader;

    BatchQueue(BatchProcessor processor) {
        this.processor = processor;
    }

    Reason submitOrder(OrderContext context) {
        Waiter waiter = new Waiter(context, new CompletableFuture<>());
        if (enqueueUnlessLeader(waiter)) {
            long startNanos = System.nanoTime();
            Reason reason = waitForResult(waiter);
            context.recordElapsed(OrderContext.Phase.LOCK, startNanos);
            if (reason != null) {
                return reason;
            }
        }
        return runAsLeader(context);
    }

    /** Returns null if {@code waiter} has become the leader. */
    private @Nullable Reason waitForResult(Waiter waiter) {
        try {
            try {
                return waiter.result().get(waiter.context().getRemainingNanos(), NANOSECONDS);
            } catch (TimeoutException e) {
                return leaveQueue(waiter) ? Reason.DEADLINE : waiter.result().get(BATCH_TIMEOUT.toNanos(), NANOSECONDS);
            }
        } catch (InterruptedException e) {
            AttemptFailedException interrupted = AttemptFailedException.createInterrupted();
            if (leaveQueue(waiter)) {
                throw interrupted;
            }
            return waiter.result().getNow(Reason.NO_ANSWER);
        } catch (ExecutionException | TimeoutException e) {
            return Reason.NO_ANSWER;
        }
    }

    /**
     * Returns false if {@code waiter} is in a batch, which may store its order. If it has just become the leader,
     * transfers leadership to the next waiter.
     */
    private synchronized boolean leaveQueue(Waiter waiter) {
        if (waiter.result().isDone() && waiter.result().resultNow() == null) {
            transferLeadership();
            return true;
        }
        return waiters.remove(waiter);
    }

    private Reason runAsLeader(OrderContext leader) {
        BatchSource source = new BatchSource(leader);
        IntFunction<Reason> reasonByIndex = _ -> Reason.NO_ANSWER;
        try {
            List<Reason> reasons = processor.processBatch(leader, source);
            reasonByIndex = reasons::get;
            return reasons.getFirst();
        } catch (AttemptFailedException failure) {
            reasonByIndex = _ -> failure.getReason();
            throw failure;
        } finally {
            for (int i = 0; i < source.followers.size(); i++) {
                source.followers.get(i).result().complete(reasonByIndex.apply(i + 1));
            }
            transferLeadership();
        }
    }

    private synchronized boolean enqueueUnlessLeader(Waiter waiter) {
        if (hasLeader) {
            return waiters.add(waiter);
        }
        hasLeader = true;
        return false;
    }

    private synchronized void transferLeadership() {
        Waiter next = waiters.poll();
        hasLeader = next != null;
        if (next != null) {
            next.result().complete(null);
        }
    }
}
