package io.lockbench.domain.workload.stock;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.invariant.Race;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.invariant.Violation;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.operation.Timings;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.order.StockSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

/** Each test injects one fault into a consistent snapshot: two products of 10 units, with 2 units per order. */
class StockAuditorTest {
    private static final StockSettings STOCK = new StockSettings(2, 10, 2, StockSettings.Keys.UNIFORM, 1);

    private final OrderHistory history = new OrderHistory(STOCK);
    private final long[] remaining = {10, 10, 10};
    private final List<StockSnapshot.Row> rows = new ArrayList<>();

    private void recordResponse(long id, int product, Reason reason) {
        history.recordOrder(
                id, product, new OrderResult(reason, 1, 0, remaining[product], false, Timings.NONE, null, null));
    }

    private void storeOrder(long id, int product) {
        rows.add(new StockSnapshot.Row(id, product, 2));
        remaining[product] -= 2;
    }

    private void placeOrder(long id, int product) {
        recordResponse(id, product, Reason.PLACED);
        storeOrder(id, product);
    }

    private StockSnapshot createSnapshot() {
        return new StockSnapshot() {
            @Override
            public long[] getRemainingStock() {
                return remaining;
            }

            @Override
            public void forEachOrder(Consumer<Row> reader) {
                rows.forEach(reader);
            }
        };
    }

    private List<Violation> findViolations() {
        return StockAuditor.auditTrial(STOCK, history, createSnapshot()).violations();
    }

    private void assertSingleViolation(Rule rule, long expectedCount, Counterexample expectedCounterexample) {
        assertThat(findViolations())
                .containsExactly(new Violation(rule, expectedCount, List.of(expectedCounterexample)));
    }

    @Property(seed = "1")
    void consistentShopPassesWhetherOrNotUnknownOrdersAreStored(
            @ForAll @Size(max = 40) List<Reason> reasons, @ForAll long seed) {
        StockAuditorTest fixture = new StockAuditorTest();
        SplittableRandom random = new SplittableRandom(seed);
        for (int id = 1; id <= reasons.size(); id++) {
            int product = random.nextInt(1, 3);
            Reason reasonIfInStock = reasons.get(id - 1) == Reason.SOLD_OUT ? Reason.PLACED : reasons.get(id - 1);
            Reason reason = fixture.remaining[product] == 0 ? Reason.SOLD_OUT : reasonIfInStock;
            fixture.recordResponse(id, product, reason);
            if (reason == Reason.PLACED || (reason.getStatus() == Status.UNKNOWN && random.nextBoolean())) {
                fixture.storeOrder(id, product);
            }
        }

        assertThat(fixture.findViolations()).isEmpty();
    }

    @Test
    void reportsLostUpdateWithTwoOrdersThatReadSameStock() {
        placeOrder(1, 1);
        recordResponse(17, 1, Reason.PLACED);
        placeOrder(23, 1);
        rows.add(new StockSnapshot.Row(17, 1, 2));

        assertSingleViolation(
                Rule.NO_LOST_UPDATE,
                2,
                new Counterexample.LostUpdate(new Race(1, 8, new Race.Side(17, 0, 0), new Race.Side(23, 0, 0))));
        assertThat(StockAuditor.auditTrial(STOCK, history, createSnapshot())
                        .race()
                        .stockRead())
                .isEqualTo(8);
    }

    @Test
    void detectsStockDecreaseWithoutOrder() {
        remaining[2] -= 3;

        assertSingleViolation(Rule.NO_VANISHED_STOCK, 3, new Counterexample.StockMismatch(2, 10, 7, 0, 0, null));
    }

    @Test
    void faultsInTwoProductsDoNotCancelOut() {
        placeOrder(1, 1);
        remaining[1] += 2;
        remaining[2] -= 2;

        assertThat(findViolations())
                .extracting(Violation::rule)
                .containsExactly(Rule.NO_LOST_UPDATE, Rule.NO_VANISHED_STOCK);
    }

    @Test
    void detectsOversellEvenIfStockMatchesOrders() {
        LongStream.rangeClosed(1, 6).forEach(id -> placeOrder(id, 1));

        assertSingleViolation(Rule.NO_OVERSELL, 2, new Counterexample.StockMismatch(1, 10, -2, 12, 0, null));
    }

    @Test
    void detectsAcknowledgedOrderWithoutRow() {
        recordResponse(40_000, 1, Reason.PLACED);

        assertSingleViolation(Rule.ACKNOWLEDGED_IS_STORED, 1, new Counterexample.MissingOrder(40_000));
    }

    @Test
    void detectsFailedOrderWithRow() {
        recordResponse(1, 1, Reason.DEADLOCK);
        storeOrder(1, 1);

        assertSingleViolation(Rule.STORED_WAS_ACCEPTED, 1, new Counterexample.RefusedOrderStored(1, Status.FAILED));
    }

    @Test
    void detectsRowWithoutOfferedOrder() {
        storeOrder(Long.MAX_VALUE, 1);

        assertSingleViolation(
                Rule.STORED_WAS_ACCEPTED,
                1,
                new Counterexample.InvalidRow(Long.MAX_VALUE, Counterexample.RowDefect.NEVER_SENT));
    }

    @Test
    void detectsRowWithWrongProduct() {
        recordResponse(1, 1, Reason.PLACED);
        storeOrder(1, 2);

        assertSingleViolation(
                Rule.STORED_WAS_ACCEPTED, 1, new Counterexample.InvalidRow(1, Counterexample.RowDefect.ALTERED));
    }

    @Test
    void detectsDuplicateOrderRow() {
        placeOrder(1, 1);
        storeOrder(1, 1);

        assertSingleViolation(
                Rule.STORED_WAS_ACCEPTED, 1, new Counterexample.InvalidRow(1, Counterexample.RowDefect.DUPLICATED));
    }

    @Test
    void detectsFalseSoldOutUnlessStockWasReturned() {
        LongStream.rangeClosed(1, 4).forEach(id -> placeOrder(id, 1));
        recordResponse(5, 1, Reason.SOLD_OUT);
        assertSingleViolation(Rule.SOLD_OUT_IS_TRUE, 1, new Counterexample.FalseSoldOut(5, 1, 2));

        history.recordOrder(
                6, 1, new OrderResult(Reason.POOL_TIMEOUT, 1, 0, OrderResult.NOT_READ, true, Timings.NONE, null, null));
        assertThat(findViolations()).isEmpty();
    }

    @Test
    void toleratesSoldOutWhileUnknownOrderMayHaveReservedLastUnits() {
        LongStream.rangeClosed(1, 4).forEach(id -> placeOrder(id, 1));
        recordResponse(5, 1, Reason.SOLD_OUT);
        recordResponse(6, 1, Reason.NO_ANSWER);

        assertThat(findViolations()).isEmpty();
    }

    @Test
    void checksStockWithoutHistory() {
        storeOrder(1, 1);
        rows.add(new StockSnapshot.Row(2, 1, 2));

        Audit audit = StockAuditor.auditStock(STOCK, createSnapshot());

        assertThat(audit.storedOrders()).isEqualTo(2);
        assertThat(audit.violations()).map(Violation::rule).containsExactly(Rule.NO_LOST_UPDATE);
    }
}
