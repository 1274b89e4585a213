package io.lockbench.domain.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.operation.OrderTimestamps;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Timings;
import io.lockbench.domain.workload.order.OrderResult;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecoveryTrackerTest {
    private static final long SECOND = 1_000_000_000;

    private final RecoveryTracker recoveryTracker = new RecoveryTracker();

    private void recordCompletions(Reason reason, long... seconds) {
        Arrays.stream(seconds)
                .forEach(second -> recoveryTracker.recordCompletion(1, OrderResult.of(reason, null), second * SECOND));
    }

    private void recordLockSpan(int product, long from, long to) {
        recoveryTracker.recordCompletion(
                product,
                new OrderResult(
                        Reason.PLACED,
                        1,
                        0,
                        0,
                        false,
                        Timings.NONE,
                        new OrderTimestamps(0, 0, List.of(new OrderTimestamps.Span(from, to))),
                        null),
                0);
    }

    @Test
    void reportsLongestGapBetweenCompletionsAfterFault() {
        recordCompletions(Reason.PLACED, 0, 20);
        recoveryTracker.recordFaultStart(21 * SECOND);
        // A response that was already in flight does not indicate recovery.
        recordCompletions(Reason.PLACED, 22);
        recordCompletions(Reason.ERROR, 23, 24, 25);
        recordCompletions(Reason.PLACED, 29, 30);
        assertThat(recoveryTracker.createReport(List.of())).isEqualTo(new FaultReport(List.of(), 7, true, null));
    }

    @Test
    void reportsNoRecoveryWhenOrdersFailUntilStormEnds() {
        recoveryTracker.recordFaultStart(0);
        recordCompletions(Reason.PLACED, 1);
        recordCompletions(Reason.ERROR, 2, 3, 4);
        assertThat(recoveryTracker.createReport(List.of()).recovered()).isFalse();
    }

    @Test
    void countsOnlyConcurrentSpansOfSameLockAsOverlaps() {
        recordLockSpan(1, 20, 30);
        recordLockSpan(1, 40, 50);
        recordLockSpan(1, 10, 100);
        recordLockSpan(1, 100, 110);
        recordLockSpan(2, 10, 100);
        assertThat(recoveryTracker.createReport(List.of()).overlappingHolders()).isEqualTo(2);
    }

    @Test
    void reportsNoRecoveryWhenOrdersCompleteAfterStormEnds() {
        recoveryTracker.recordFaultStart(0);
        recoveryTracker.recordStormEnd(5, 8 * SECOND);
        recordCompletions(Reason.PLACED, 9);
        assertThat(recoveryTracker.createReport(List.of())).isEqualTo(new FaultReport(List.of(), 8, false, null));
    }
}
