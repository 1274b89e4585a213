package io.lockbench.domain.workload.stock;

import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.order.StockInvariants;
import io.lockbench.domain.workload.order.StockSettings;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** Applies the {@link StockInvariants} to a snapshot of the shop's tables and the order history. */
public final class StockAuditor {
    private static final List<Rule> RULES_WITHOUT_HISTORY =
            List.of(Rule.NO_LOST_UPDATE, Rule.NO_VANISHED_STOCK, Rule.NO_OVERSELL);

    private final StockSettings stock;
    private final OrderHistory history;
    private final StockInvariants invariants;
    private final long[] remainingUnits;
    private final BitSet storedIds = new BitSet();
    private long rowCount;

    private StockAuditor(StockSettings stock, OrderHistory history, StockSnapshot snapshot) {
        this.stock = stock;
        this.history = history;
        this.invariants = new StockInvariants(stock.quantity());
        this.remainingUnits = snapshot.getRemainingStock();
        snapshot.listReservations().forEach(this::countReservation);
    }

    /**
     * Counts reserved units as stock, because they return at the expiry. A completed order must have confirmed or
     * released its reservation, so the units of one that it leaked are not counted.
     */
    private void countReservation(StockSnapshot.Row reservation) {
        Status status = history.getStatus(reservation.id());
        if (status == null || !status.isCompleted()) {
            remainingUnits[reservation.product()] += reservation.quantity();
        }
    }

    public static Audit auditTrial(StockSettings stock, OrderHistory history, StockSnapshot snapshot) {
        StockAuditor auditor = new StockAuditor(stock, history, snapshot);
        snapshot.forEachOrder(row -> {
            auditor.countRow(row);
            auditor.matchRowWithRequest(row);
        });
        auditor.checkOrders();
        auditor.checkProducts();
        return auditor.invariants.createAudit(
                Rule.STOCK_RULES, auditor.rowCount, history.countUnknownAmong(auditor.storedIds));
    }

    /** Checks only the rules that need no order history. */
    public static Audit auditStock(StockSettings stock, StockSnapshot snapshot) {
        StockAuditor auditor = new StockAuditor(stock, new OrderHistory(stock), snapshot);
        snapshot.forEachOrder(auditor::countRow);
        auditor.checkProducts();
        // Without the history, it is unknown which rules the orders tested.
        Audit audit = auditor.invariants.createAudit(RULES_WITHOUT_HISTORY, auditor.rowCount, 0);
        return new Audit(
                audit.checked(), audit.storedOrders(), 0, audit.violations(), null, List.of(), List.of(), Map.of());
    }

    private void countRow(StockSnapshot.Row row) {
        rowCount++;
        invariants.addSoldUnits(row.product(), row.quantity());
    }

    private void matchRowWithRequest(StockSnapshot.Row row) {
        if (history.getStatus(row.id()) == null) {
            invariants.addInvalidRow(row.id(), Counterexample.RowDefect.NEVER_SENT);
            return;
        }
        if (row.product() != history.getProduct(row.id()) || row.quantity() != stock.quantity()) {
            invariants.addInvalidRow(row.id(), Counterexample.RowDefect.ALTERED);
        } else if (storedIds.get((int) row.id())) {
            invariants.addInvalidRow(row.id(), Counterexample.RowDefect.DUPLICATED);
        }
        storedIds.set((int) row.id());
    }

    private void checkOrders() {
        for (int id = 1; id <= history.getLastId(); id++) {
            Status status = history.getStatus(id);
            if (status == null) {
                continue;
            }
            invariants.checkOrder(id, history.getProduct(id), status, storedIds.get(id));
            // An order with an unknown outcome may have held a reservation that was released later.
            if (status == Status.UNKNOWN && !storedIds.get(id)) {
                invariants.addReleasedUnits(history.getProduct(id), stock.quantity());
            }
        }
    }

    private void checkProducts() {
        history.getReleasedUnits().forEach(invariants::addReleasedUnits);
        for (int product = 0; product <= stock.products(); product++) {
            invariants.checkStock(
                    product,
                    stock.initial(),
                    remainingUnits[product],
                    history.findRace(product).orElse(null));
        }
    }
}
