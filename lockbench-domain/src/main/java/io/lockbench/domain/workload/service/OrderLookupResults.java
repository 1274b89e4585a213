package io.lockbench.domain.workload.service;

import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.order.OrderHistory;
import java.util.BitSet;

/** The results of a trial's order lookups, which may be incomplete, by history id. Not thread-safe. */
public final class OrderLookupResults {
    private final BitSet lookedUpIds = new BitSet();
    private final BitSet foundIds = new BitSet();

    public void recordLookup(int id, boolean found) {
        lookedUpIds.set(id);
        foundIds.set(id, found);
    }

    public boolean hasFoundAny() {
        return !foundIds.isEmpty();
    }

    /**
     * Returns the ids to audit as stored. An order that was not looked up is assumed to match its status in
     * {@code history}, so it causes no violation. If no order was found, the lookup may be misconfigured, and its
     * results are ignored.
     */
    public BitSet getStoredIds(OrderHistory history) {
        BitSet storedIds = (BitSet) foundIds.clone();
        for (int id = 1; id <= history.getLastId(); id++) {
            if (history.getStatus(id) == Status.PLACED && !(lookedUpIds.get(id) && hasFoundAny())) {
                storedIds.set(id);
            }
        }
        return storedIds;
    }
}
