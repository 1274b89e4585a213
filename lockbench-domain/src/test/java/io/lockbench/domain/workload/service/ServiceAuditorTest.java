package io.lockbench.domain.workload.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.AuditVerdict;
import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.invariant.Violation;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.order.StockSettings;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One product of 10 units: 3 orders were placed, 2 are unknown, and 1 failed. */
class ServiceAuditorTest {
    private Map<Integer, Long> previousUnknownUnits = Map.of();

    private List<Rule> findViolatedRules(long stockAfter, int @Nullable [] storedIds) {
        OrderHistory history = new OrderHistory(new StockSettings(1, 10, 1, StockSettings.Keys.UNIFORM, 1));
        List<Reason> reasons =
                List.of(Reason.PLACED, Reason.PLACED, Reason.PLACED, Reason.NO_ANSWER, Reason.NO_ANSWER, Reason.ERROR);
        IntStream.range(0, reasons.size())
                .forEach(index -> history.recordOrder(index + 1, 1, OrderResult.of(reasons.get(index), null)));
        BitSet foundIds =
                storedIds == null ? null : Arrays.stream(storedIds).collect(BitSet::new, BitSet::set, BitSet::or);
        return new ServiceAuditor(history, 1, 0, previousUnknownUnits)
                        .auditTrial(foundIds, new ServiceAuditor.Levels(Map.of(1, 10L), Map.of(1, stockAfter)))
                        .violations()
                        .stream()
                        .map(Violation::rule)
                        .toList();
    }

    @Test
    void toleratesStockDecreaseUpToUnknownUnits() {
        assertThat(findViolatedRules(8, null)).containsExactly(Rule.NO_LOST_UPDATE);
        assertThat(LongStream.of(7, 6, 5))
                .allMatch(after -> findViolatedRules(after, null).isEmpty());
        assertThat(findViolatedRules(4, null)).containsExactly(Rule.NO_VANISHED_STOCK);
    }

    @Test
    void countsUnknownOrderAsSoldIfLookupFindsIt() {
        assertThat(findViolatedRules(7, new int[] {1, 2, 3, 4})).containsExactly(Rule.NO_LOST_UPDATE);
    }

    @Test
    void lookupDetectsMissingPlacedOrderAndStoredFailedOrder() {
        assertThat(findViolatedRules(7, new int[] {1, 2, 6}))
                .containsExactly(Rule.ACKNOWLEDGED_IS_STORED, Rule.STORED_WAS_ACCEPTED);
    }

    @Test
    void toleratesUnknownUnitsOfPreviousTrial() {
        previousUnknownUnits = Map.of(1, 1L);
        assertThat(findViolatedRules(4, null)).isEmpty();
        assertThat(findViolatedRules(3, null)).containsExactly(Rule.NO_VANISHED_STOCK);
    }

    @Test
    void toleratesSoldOutWhileFailedOrderMayHaveReservedLastUnit() {
        OrderHistory history = new OrderHistory(new ScenarioBuilder().stock);
        history.recordOrder(1, 1, OrderResult.of(Reason.SOLD_OUT, null));
        history.recordOrder(2, 1, OrderResult.of(Reason.ERROR, null));
        IntFunction<Audit> auditWithStock = units -> new ServiceAuditor(history, 1, 500, Map.of())
                .auditTrial(null, new ServiceAuditor.Levels(Map.of(1, (long) units), Map.of(1, (long) units)));

        assertThat(auditWithStock.apply(1).violations()).isEmpty();
        assertThat(auditWithStock.apply(2).violations())
                .containsExactly(
                        new Violation(Rule.SOLD_OUT_IS_TRUE, 1, List.of(new Counterexample.FalseSoldOut(501, 1, 2))));
        assertThat(auditWithStock.apply(2).checked()).doesNotContain(Rule.ACKNOWLEDGED_IS_STORED);
    }

    /** Audits 100 orders, of which the first {@code count} end with {@code reason}. */
    private static Audit auditOrders(Reason reason, int count, long stockBefore, long stockAfter, boolean hasLookup) {
        OrderHistory history = new OrderHistory(new ScenarioBuilder().stock);
        IntStream.rangeClosed(1, 100)
                .forEach(id -> history.recordOrder(id, 1, OrderResult.of(id <= count ? reason : Reason.PLACED, null)));
        BitSet storedIds = new BitSet();
        storedIds.set(count + 1, 101);
        return new ServiceAuditor(history, 1, 0, Map.of())
                .auditTrial(
                        hasLookup ? storedIds : null,
                        new ServiceAuditor.Levels(Map.of(1, stockBefore), Map.of(1, stockAfter)));
    }

    @ParameterizedTest
    @CsvSource({
        "1, 901, false, PASS",
        "20, 910, false, INCONCLUSIVE",
        "20, 920, false, INCONCLUSIVE",
        "20, 920, true, PASS",
        "20, 910, true, INCONCLUSIVE",
        "20, 921, false, FAIL"
    })
    void unknownOutcomesThatCouldHideViolationAreInconclusive(
            int unknownCount, long stockAfter, boolean hasLookup, AuditVerdict expectedVerdict) {
        assertThat(auditOrders(Reason.NO_ANSWER, unknownCount, 1_000, stockAfter, hasLookup)
                        .getVerdict())
                .isEqualTo(expectedVerdict);
    }

    @ParameterizedTest
    @CsvSource({
        "ERROR, 50, INCONCLUSIVE, true",
        "ERROR, 100, PASS, true",
        "REJECTED, 50, PASS, true",
        "SOLD_OUT, 40, PASS, false"
    })
    void oversellingIsTestedOnlyIfStockRanOut(
            Reason reasonOf60Orders, long stockBefore, AuditVerdict expectedVerdict, boolean expectedUntested) {
        Audit audit = auditOrders(reasonOf60Orders, 60, stockBefore, stockBefore - 40, false);

        assertThat(audit.getVerdict()).isEqualTo(expectedVerdict);
        assertThat(audit.untested().contains(Rule.NO_OVERSELL)).isEqualTo(expectedUntested);
    }
}
