package io.lockbench.domain.workload.order;

import io.lockbench.domain.history.HistoryListener;
import io.lockbench.domain.history.OutcomeLog;
import io.lockbench.domain.invariant.Race;
import io.lockbench.domain.operation.Status;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The status that each order's client received, by order id from 1. It uses 5 bytes per order, so that ten million fit
 * in a small heap. Not thread-safe.
 */
public final class OrderHistory implements HistoryListener<Order, OrderResult> {
    private static final int PAGE_SIZE = 1 << 14;

    private final OutcomeLog outcomes = new OutcomeLog();
    private final List<int[]> productPages = new ArrayList<>();
    private final Map<Integer, Long> releasedUnitsByProduct = new HashMap<>();
    private final RaceDetector raceDetector = new RaceDetector();
    private final StockSettings stock;

    public OrderHistory(StockSettings stock) {
        this.stock = stock;
    }

    @Override
    public void recordCompletion(Order order, OrderResult result) {
        recordOrder(order.id(), order.product(), result);
    }

    public void recordOrder(long id, int product, OrderResult result) {
        outcomes.recordStatus(id, result.getStatus());
        while (productPages.size() <= id / PAGE_SIZE) {
            productPages.add(new int[PAGE_SIZE]);
        }
        productPages.get((int) (id / PAGE_SIZE))[(int) (id % PAGE_SIZE)] = product;
        if (result.getStatus() == Status.PLACED && result.stockRead() != OrderResult.NOT_READ) {
            raceDetector.recordPlacedOrder(id, product, result);
        }
        if (result.reservationReleased() && result.getStatus() != Status.UNKNOWN) {
            releasedUnitsByProduct.merge(product, (long) stock.quantity(), Long::sum);
        }
    }

    public long countOrders(Status status) {
        return outcomes.countByStatus(status);
    }

    public long countUnknownAmong(BitSet ids) {
        return ids.stream().filter(id -> getStatus(id) == Status.UNKNOWN).count();
    }

    public Optional<Race> findRace(int product) {
        return raceDetector.findRace(product);
    }

    public long getLastId() {
        return outcomes.getLastId();
    }

    /** Returns null for an order that was never offered. */
    public @Nullable Status getStatus(long id) {
        return outcomes.getStatus(id);
    }

    public int getProduct(long id) {
        return productPages.get((int) (id / PAGE_SIZE))[(int) (id % PAGE_SIZE)];
    }

    /** Returns the units, by product, that orders reserved, visibly to other orders, and then released. */
    public Map<Integer, Long> getReleasedUnits() {
        return Collections.unmodifiableMap(releasedUnitsByProduct);
    }
}
