package io.lockbench.domain.workload.stock.strategy;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lockbench.domain.Durations;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.fault.FailureMode;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.stock.strategy.LockNodePort.Request;
import io.lockbench.domain.workload.stock.strategy.Traits.HoldConcurrency;
import io.lockbench.domain.workload.stock.strategy.Traits.RequiredResource;
import io.lockbench.domain.workload.stock.strategy.Traits.Safety;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

/**
 * A leased key on a majority of three Redis nodes guards an otherwise unprotected write, so one node may fail.
 *
 * <p>The node timeout only determines when the next request is sent. A late grant still counts, so a slow network or a
 * stalled client fails no order. The result of an order carries the error or timeout of a node that was not needed for the majority.
 */
final class Redlock implements LockPort {
    // A holder with only two grants loses its majority if one of those nodes restarts without its data.
    static final StrategyType TYPE = new StrategyType(
            "REDLOCK",
            "SET NX PX on a majority of three Redis nodes",
            new Traits(Safety.ACROSS_PROCESSES, true, HoldConcurrency.EXCLUSIVE, RequiredResource.THREE_REDIS_NODES)
                    .withFailureModes(FailureMode.STALL, FailureMode.LOST_REDIS_DATA, FailureMode.LOST_CONNECTION),
            ports -> new LockingStrategy(
                    new Redlock(
                            IntStream.range(0, 3)
                                    .mapToObj(ports::createLockNode)
                                    .toList(),
                            ports.getLockSettings().lease()),
                    new NoLock(ports.getStockAccess())));

    private static final Duration MAX_NODE_TIMEOUT = Duration.ofMillis(50);

    private final List<Node> nodes;
    private final int quorum;
    private final long validityNanos;
    private final long nodeTimeoutNanos;

    Redlock(List<LockNodePort> ports, Duration lease) {
        this.nodes = IntStream.range(0, ports.size())
                .mapToObj(index -> new Node(ports.get(index), "Redis node " + (index + 1)))
                .toList();
        this.quorum = nodes.size() / 2 + 1;
        // 1% of the lease is the margin for clock drift.
        this.validityNanos = lease.toNanos() - lease.toNanos() / 100;
        this.nodeTimeoutNanos = Math.min(lease.toNanos() / 10, MAX_NODE_TIMEOUT.toNanos());
    }

    @Override
    public HeldLock acquireLock(OrderContext context) {
        Attempt attempt = new Attempt(context);
        boolean acquired = attempt.tryAcquire();
        List<ErrorInfo> errors = attempt.listErrors();
        errors.forEach(context::recordToleratedError);
        if (acquired) {
            attempt.findUnresponsiveNode()
                    .ifPresent(node -> context.recordToleratedError(new ErrorInfo(
                            node.name, "no reply within " + Durations.format(Duration.ofNanos(nodeTimeoutNanos)))));
            return attempt::release;
        }
        attempt.release();
        if (Thread.currentThread().isInterrupted()) {
            throw AttemptFailedException.createInterrupted();
        }
        throw nodes.size() - errors.size() < quorum
                ? new AttemptFailedException(Reason.ERROR, errors.getFirst())
                : new AttemptFailedException(Reason.LOCK_BUSY);
    }

    /** Returns false on a timeout or an interrupt, and leaves the interrupt status set. */
    private static boolean waitForCompletion(Future<?> future, long timeoutNanos) {
        try {
            future.get(timeoutNanos, NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            // The caller reads the state of the future.
        }
        return future.isDone();
    }

    /** No order waits for a node while one of its requests has timed out and is still pending. */
    private final class Node {
        private final LockNodePort port;
        private final String name;
        private volatile Future<?> lastLateReply = CompletableFuture.completedFuture(true);

        Node(LockNodePort port, String name) {
            this.name = name;
            this.port = port;
        }

        boolean hasTimedOutRequest() {
            return !lastLateReply.isDone();
        }

        void waitForReply(Future<?> reply) {
            if (!hasTimedOutRequest() && !waitForCompletion(reply, nodeTimeoutNanos)) {
                lastLateReply = reply;
            }
        }
    }

    /** The requests of one attempt to acquire the lock. */
    private final class Attempt {
        private final OrderContext context;
        private final long startNanos = System.nanoTime();
        private final SequencedMap<Node, Request> requests = new LinkedHashMap<>();

        Attempt(OrderContext context) {
            this.context = context;
        }

        boolean tryAcquire() {
            // Sequential requests in a fixed order make a split vote between two orders unlikely.
            List<Node> timedOutNodes = new ArrayList<>();
            for (Node node : nodes) {
                int remainingNodeCount = nodes.size() - requests.size() - timedOutNodes.size();
                if (countReplies(false) > 0 && countReplies(true) + remainingNodeCount < quorum) {
                    return false;
                }
                if (node.hasTimedOutRequest()) {
                    timedOutNodes.add(node);
                } else {
                    Request request = node.port.requestLock(context.getOrder());
                    requests.put(node, request);
                    node.waitForReply(request.reply());
                }
            }
            if (isUndecided()) {
                timedOutNodes.forEach(node -> requests.put(node, node.port.requestLock(context.getOrder())));
                waitForLateReplies();
            }
            return countReplies(true) >= quorum && System.nanoTime() - startNanos < validityNanos;
        }

        List<ErrorInfo> listErrors() {
            List<ErrorInfo> errors = new ArrayList<>();
            requests.forEach((node, request) -> {
                if (request.reply().state() == Future.State.FAILED) {
                    errors.add(new ErrorInfo(
                            node.name,
                            EnvironmentException.getRootMessage(request.reply().exceptionNow())));
                }
            });
            return errors;
        }

        /** Returns a node that this attempt skipped after a timeout, or whose reply is still pending. */
        Optional<Node> findUnresponsiveNode() {
            return nodes.stream()
                    .filter(node -> {
                        Request request = requests.get(node);
                        return request == null || !request.reply().isDone();
                    })
                    .findFirst();
        }

        /** A denial ends the wait: two orders with a split vote must not both wait for an unresponsive node. */
        private boolean isUndecided() {
            return countReplies(true) < quorum && countReplies(false) == 0;
        }

        private void waitForLateReplies() {
            while (true) {
                // Listed before the replies are counted, so that a reply that completes in between is not missed.
                CompletableFuture<?>[] pending = requests.values().stream()
                        .map(Request::reply)
                        .filter(reply -> !reply.isDone())
                        .toArray(CompletableFuture[]::new);
                long timeoutNanos =
                        Math.min(context.getRemainingNanos(), startNanos + validityNanos - System.nanoTime());
                if (!isUndecided()
                        || pending.length == 0
                        || !waitForCompletion(CompletableFuture.anyOf(pending), timeoutNanos)) {
                    return;
                }
            }
        }

        private int countReplies(boolean granted) {
            int count = 0;
            for (Request request : requests.values()) {
                if (hasReply(request, granted)) {
                    count++;
                }
            }
            return count;
        }

        private static boolean hasReply(Request request, boolean granted) {
            return request.reply().state() == Future.State.SUCCESS
                    && request.reply().resultNow() == granted;
        }

        /** A node that has not replied, or whose reply was lost, may still have set the key. */
        void release() {
            for (Map.Entry<Node, Request> entry : requests.reversed().entrySet()) {
                if (!hasReply(entry.getValue(), false)) {
                    entry.getKey().waitForReply(entry.getValue().unlock().get());
                }
            }
        }
    }
}
