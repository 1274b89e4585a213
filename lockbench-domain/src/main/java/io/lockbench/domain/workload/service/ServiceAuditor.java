package io.lockbench.domain.workload.service;

import static java.util.Objects.requireNonNull;

import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.EvidenceGap;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.order.StockInvariants;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Applies the {@link StockInvariants} to the data that a service exposes. An order with an unknown outcome may be stored
 * now or later, so the stock may or may not include it.
 */
public final class ServiceAuditor {
    /** The stock before and after the trial, by product number. */
    public record Levels(Map<Integer, Long> before, Map<Integer, Long> after) {}

    private final OrderHistory history;
    private final int quantity;
    private final long idOffset;
    private final StockInvariants invariants;
    private final Map<Integer, Long> unknownUnits = new HashMap<>();

    /**
     * The service's id of an order is its id in {@code history} plus {@code idOffset}.
     *
     * @param previousUnknownUnits the units, by product, of the previous trial's orders with an unknown outcome, which
     *     may commit during this trial
     */
    public ServiceAuditor(OrderHistory history, int quantity, long idOffset, Map<Integer, Long> previousUnknownUnits) {
        this.history = history;
        this.quantity = quantity;
        this.idOffset = idOffset;
        this.invariants = new StockInvariants(quantity);
        previousUnknownUnits.forEach(invariants::addUnknownUnits);
    }

    /**
     * Audits the trial. {@code storedIds} must have been looked up before {@code stock} was read. Either is null if the
     * service does not expose it.
     */
    public Audit auditTrial(@Nullable BitSet storedIds, @Nullable Levels stock) {
        Set<Rule> checkedRules = EnumSet.noneOf(Rule.class);
        for (int id = 1; id <= history.getLastId(); id++) {
            auditOrder(id, storedIds);
        }
        unknownUnits.forEach(invariants::addUnknownUnits);
        if (storedIds != null) {
            checkedRules.addAll(List.of(Rule.ACKNOWLEDGED_IS_STORED, Rule.STORED_WAS_ACCEPTED));
        }
        if (stock != null) {
            checkedRules.addAll(
                    List.of(Rule.NO_LOST_UPDATE, Rule.NO_VANISHED_STOCK, Rule.NO_OVERSELL, Rule.SOLD_OUT_IS_TRUE));
            stock.before()
                    .forEach((product, before) -> invariants.checkStock(
                            product, before, requireNonNull(stock.after().get(product)), null));
        }
        Audit audit = invariants.createAudit(
                List.copyOf(checkedRules),
                storedIds == null ? 0 : storedIds.cardinality(),
                storedIds == null ? 0 : history.countUnknownAmong(storedIds));
        // If the lookups account for the whole decrease, the tolerance for unknown outcomes was not used.
        boolean reliesOnTolerance = stock != null && (storedIds == null || invariants.hasUnexplainedDecrease());
        long unresolvedCount = history.countOrders(Status.UNKNOWN) - audit.unknownStored();
        return reliesOnTolerance && EvidenceGap.exceedsUnknownLimit(unresolvedCount, history.getLastId())
                ? audit.withGap(EvidenceGap.UNKNOWN_OUTCOMES)
                : audit;
    }

    /** Returns the units, by product, of orders with an unknown outcome. Call it after {@link #auditTrial}. */
    public Map<Integer, Long> getUnknownUnits() {
        return Map.copyOf(unknownUnits);
    }

    private void auditOrder(int id, @Nullable BitSet storedIds) {
        Status status = requireNonNull(history.getStatus(id));
        int product = history.getProduct(id);
        boolean stored = storedIds == null ? status == Status.PLACED : storedIds.get(id);
        invariants.checkOrder(idOffset + id, product, status, stored);
        if (stored) {
            invariants.addSoldUnits(product, quantity);
        } else if (status != Status.SOLD_OUT) {
            invariants.addReleasedUnits(product, quantity);
            if (status == Status.UNKNOWN || status == Status.PLACED) {
                unknownUnits.merge(product, (long) quantity, Long::sum);
            }
        }
    }
}
