package io.lockbench.domain.workload.order;

import io.lockbench.domain.invariant.Race;
import io.lockbench.domain.operation.OrderTimestamps;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Detects races as results arrive. Racing orders complete at about the same time, so only recent reads are cached. */
final class RaceDetector {
    private static final int CACHE_SIZE = 1 << 14;
    private static final int MAX_PRODUCT_COUNT = 1_000;

    private record StockRead(
            long order,
            int product,
            long stockRead,
            @Nullable OrderTimestamps timestamps) {
        Race.Side toRaceSide() {
            return new Race.Side(
                    order,
                    timestamps == null ? 0 : timestamps.readMicros(),
                    timestamps == null ? 0 : timestamps.endMicros());
        }
    }

    private final @Nullable StockRead[] recentReads = new StockRead[CACHE_SIZE];
    private final Map<Integer, Race> firstRaceByProduct = new HashMap<>();

    void recordPlacedOrder(long orderId, int product, OrderResult result) {
        StockRead current = new StockRead(orderId, product, result.stockRead(), result.timestamps());
        int index = Math.floorMod(current.stockRead() + product * 2_654_435_761L, CACHE_SIZE);
        StockRead previous = recentReads[index];
        if (previous != null
                && previous.product() == product
                && previous.stockRead() == current.stockRead()
                && firstRaceByProduct.size() < MAX_PRODUCT_COUNT) {
            firstRaceByProduct.computeIfAbsent(
                    product, _ -> new Race(product, current.stockRead(), previous.toRaceSide(), current.toRaceSide()));
        }
        recentReads[index] = current;
    }

    Optional<Race> findRace(int product) {
        return Optional.ofNullable(firstRaceByProduct.get(product));
    }
}
