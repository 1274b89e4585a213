package io.lockbench.domain.activity;

import static io.lockbench.domain.activity.Sessions.ROW_LOCK;
import static io.lockbench.domain.activity.Sessions.createIdleTransaction;
import static io.lockbench.domain.activity.Sessions.createPool;
import static io.lockbench.domain.activity.Sessions.createWaiting;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PoolDeadlockDetectorTest {
    private static final List<SessionSample> BLOCKED_POOL =
            createPool(createIdleTransaction(0, "UPDATE a", 400), 9, id -> createWaiting(id, "UPDATE a", ROW_LOCK, 0L));
    private static final List<SessionSample> FREE_POOL =
            LongStream.range(0, 10).mapToObj(Sessions::createFree).toList();

    private final PoolDeadlockDetector detector = new PoolDeadlockDetector();
    private long nanos;

    /** Records one sample per 100 ms. */
    private void recordSamples(int count, List<SessionSample> sessions, long completedCount, long failedCount) {
        for (int index = 0; index < count; index++) {
            nanos += 100_000_000;
            detector.recordSample(nanos, sessions, new OrderCounts(completedCount, failedCount, 0));
        }
    }

    @Test
    void findsStallThatOutlastsTheClients() {
        recordSamples(11, BLOCKED_POOL, 0, 0);
        assertThat(detector.finishDetection(new OrderCounts(0, 60, 0)))
                .contains(new DatabaseActivity.PoolDeadlock("UPDATE a", 1, 9, Duration.ofSeconds(1)));
    }

    @ParameterizedTest
    @CsvSource({"0, 1, true", "9, 1, true", "1, 0, false"})
    void findsStallOnlyIfItEndsWithFailure(long completedCount, long failedCount, boolean expectsDeadlock) {
        recordSamples(11, BLOCKED_POOL, 0, 0);
        recordSamples(3, FREE_POOL, completedCount, failedCount);
        assertThat(detector.finishDetection(new OrderCounts(completedCount, failedCount, 0))
                        .isPresent())
                .isEqualTo(expectsDeadlock);
    }

    @Test
    void ignoresCallThatIsAsSlowWhileConnectionsAreFree() {
        recordSamples(11, BLOCKED_POOL, 0, 0);
        recordSamples(3, createPool(createIdleTransaction(0, "UPDATE a", 400), 0, Sessions::createFree), 1, 5);
        assertThat(detector.finishDetection(new OrderCounts(2, 5, 0))).isEmpty();
    }

    @Test
    void ignoresShortStall() {
        recordSamples(5, BLOCKED_POOL, 0, 0);
        assertThat(detector.finishDetection(new OrderCounts(0, 60, 0))).isEmpty();
    }

    @Test
    void ignoresStallWhileOrdersComplete() {
        LongStream.range(0, 11).forEach(completedCount -> recordSamples(1, BLOCKED_POOL, completedCount, 0));
        assertThat(detector.finishDetection(new OrderCounts(10, 60, 0))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"8, true", "3, false"})
    void toleratesOnlyFewConnectionsThatWereNeverUsed(int waiterCount, boolean expectsDeadlock) {
        recordSamples(
                11,
                createPool(
                        createIdleTransaction(0, "UPDATE a", 400),
                        waiterCount,
                        id -> createIdleTransaction(id, "UPDATE a", 400)),
                0,
                0);
        assertThat(detector.finishDetection(new OrderCounts(0, 60, 0)).isPresent())
                .isEqualTo(expectsDeadlock);
    }
}
