package io.lockbench.domain.workload.stock.strategy;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.Durations;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderContext;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class RedlockTest {
    private final OrderContext context =
            new OrderContext(new Order(1, 1, 1, System.nanoTime() + Durations.HOUR.toNanos()), Duration.ZERO);
    private final StubNode unresponsiveNode = new StubNode(CompletableFuture::new);
    private final StubNode grantingNode = new StubNode(() -> CompletableFuture.completedFuture(true));

    private static final class StubNode implements LockNodePort {
        private final Supplier<CompletableFuture<Boolean>> replies;
        private int requestCount;
        private int unlockCount;

        StubNode(Supplier<CompletableFuture<Boolean>> replies) {
            this.replies = replies;
        }

        @Override
        public Request requestLock(Order order) {
            requestCount++;
            return new Request(replies.get(), () -> {
                unlockCount++;
                return replies.get();
            });
        }
    }

    private static Redlock createLock(LockNodePort... nodes) {
        return new Redlock(List.of(nodes), Durations.HOUR);
    }

    @Test
    void unlocksUnresponsiveNodeAndThenSkipsIt() {
        Redlock lock = createLock(unresponsiveNode, grantingNode, grantingNode);
        lock.acquireLock(context).release();
        lock.acquireLock(context).release();

        assertThat(unresponsiveNode.requestCount).isEqualTo(1);
        assertThat(unresponsiveNode.unlockCount).isEqualTo(1);
        assertThat(grantingNode.unlockCount).isEqualTo(4);
        assertThat(context.toResult(Reason.PLACED, 1, 0, null).error())
                .isEqualTo(new ErrorInfo("Redis node 1", "no reply within 50ms"));
    }

    @Test
    void countsGrantsThatArriveAfterNodeTimeout() {
        StubNode slowNode =
                new StubNode(() -> new CompletableFuture<Boolean>().completeOnTimeout(true, 200, MILLISECONDS));
        Redlock lock = createLock(slowNode, slowNode, slowNode);
        lock.acquireLock(context).release();
        lock.acquireLock(context).release();

        assertThat(slowNode.unlockCount).isEqualTo(slowNode.requestCount);
    }

    @Test
    void splitVoteDoesNotWaitForUnresponsiveNode() {
        Redlock lock = createLock(
                unresponsiveNode, grantingNode, new StubNode(() -> CompletableFuture.completedFuture(false)));

        assertThatThrownBy(() -> lock.acquireLock(context))
                .isInstanceOfSatisfying(
                        AttemptFailedException.class,
                        failure -> assertThat(failure.getReason()).isEqualTo(Reason.LOCK_BUSY));
        assertThat(List.of(unresponsiveNode, grantingNode)).allMatch(node -> node.unlockCount == 1);
    }

    @Test
    void interruptEndsWaitForQuorumAndUnlocksAllNodes() {
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> createLock(unresponsiveNode, unresponsiveNode, grantingNode)
                        .acquireLock(context))
                .isInstanceOf(AttemptFailedException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(unresponsiveNode.unlockCount + grantingNode.unlockCount).isEqualTo(3);
    }
}
