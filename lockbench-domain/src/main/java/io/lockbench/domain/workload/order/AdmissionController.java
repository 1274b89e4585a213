package io.lockbench.domain.workload.order;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.Reason;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Admits a limited number of concurrent orders in FIFO order, and sheds an order if the queue is full. */
final class AdmissionController {
    private final Semaphore capacityPermits;
    private final Semaphore executionPermits;

    AdmissionController(int limit, int queueCapacity) {
        this.capacityPermits = new Semaphore(limit + queueCapacity);
        this.executionPermits = new Semaphore(limit, true);
    }

    OrderResult admitOrder(OrderContext context, Supplier<OrderResult> action) {
        if (!capacityPermits.tryAcquire()) {
            return OrderResult.of(Reason.SHED, null);
        }
        try {
            long startNanos = System.nanoTime();
            boolean admitted = executionPermits.tryAcquire(context.getRemainingNanos(), NANOSECONDS);
            context.recordElapsed(OrderContext.Phase.QUEUE, startNanos);
            if (!admitted) {
                return context.toResult(Reason.DEADLINE, 0, 0, null);
            }
            try {
                return action.get();
            } finally {
                executionPermits.release();
            }
        } catch (InterruptedException e) {
            return OrderResult.of(
                    Reason.SHED, AttemptFailedException.createInterrupted().getError());
        } finally {
            capacityPermits.release();
        }
    }
}
