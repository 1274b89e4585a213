package io.lockbench.domain.workload.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.order.OrderResult;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Orders 1 to 3 were placed, and order 4 failed. */
class OrderLookupResultsTest {
    private final OrderLookupResults lookups = new OrderLookupResults();

    private IntStream streamStoredIds() {
        OrderHistory history = new OrderHistory(new ScenarioBuilder().stock);
        IntStream.rangeClosed(1, 4)
                .forEach(id -> history.recordOrder(id, 1, OrderResult.of(id < 4 ? Reason.PLACED : Reason.ERROR, null)));
        return lookups.getStoredIds(history).stream();
    }

    @Test
    void assumesThatOrderWithoutLookupMatchesItsStatus() {
        lookups.recordLookup(1, true);
        lookups.recordLookup(2, false);

        assertThat(streamStoredIds()).containsExactly(1, 3);
    }

    @Test
    void ignoresLookupsThatFoundNothing() {
        lookups.recordLookup(1, false);

        assertThat(streamStoredIds()).containsExactly(1, 2, 3);
    }
}
