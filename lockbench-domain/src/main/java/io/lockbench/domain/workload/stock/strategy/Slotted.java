package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.stock.Slots;
import io.lockbench.domain.workload.stock.StockAccessPort;
import io.lockbench.domain.workload.stock.StockSession;
import io.lockbench.domain.workload.stock.strategy.Traits.HoldConcurrency;
import io.lockbench.domain.workload.stock.strategy.Traits.RequiredResource;
import io.lockbench.domain.workload.stock.strategy.Traits.Safety;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiPredicate;

/** The stock is split over several rows, so that several orders for one product can commit at once. */
record Slotted(StockAccessPort stockAccess) implements LockStrategy {
    static final StrategyType TYPE = new StrategyType(
            "SLOTTED",
            "Stock split over rows, taken with SKIP LOCKED",
            new Traits(Safety.ACROSS_PROCESSES, true, HoldConcurrency.OVERLAPPING, RequiredResource.SLOTS)
                    .withHoldBeforeSecuringStock(),
            ports -> new Slotted(ports.getStockAccess()));

    /** In order of increasing cost. Only a failure of the last proves that the product is sold out. */
    private static final List<BiPredicate<Slots, Integer>> ALLOCATORS =
            List.of(Slotted::allocateFromFreeSlot, Slotted::allocateFromRandomSlot, Slotted::allocateFromAllSlots);

    @Override
    public Reason attemptOrder(OrderContext context) {
        context.runHoldOnce();
        try (StockSession session = stockAccess.openSession(context)) {
            for (BiPredicate<Slots, Integer> allocator : ALLOCATORS) {
                session.begin();
                if (allocator.test(session.getSlots(), context.getOrder().quantity())) {
                    session.insertOrder();
                    session.commit();
                    return Reason.PLACED;
                }
                // A failed allocation keeps its scanned slots locked, and waiting while holding them would deadlock.
                session.rollback();
            }
            return Reason.SOLD_OUT;
        }
    }

    private static boolean allocateFromFreeSlot(Slots slots, int units) {
        OptionalInt freeSlot = slots.lockFreeSlot();
        return freeSlot.isPresent() && slots.subtractUnits(freeSlot.getAsInt(), units);
    }

    private static boolean allocateFromRandomSlot(Slots slots, int units) {
        return slots.subtractUnits(ThreadLocalRandom.current().nextInt(slots.getSlotCount()), units);
    }

    /** The total of all slots may be sufficient even if no single slot is. */
    private static boolean allocateFromAllSlots(Slots slots, int units) {
        long[] slotQuantities = slots.lockAllSlots();
        if (Arrays.stream(slotQuantities).sum() < units) {
            return false;
        }
        long remainingUnits = units;
        for (int slot = 0; remainingUnits > 0; slot++) {
            long slotUnits = Math.min(remainingUnits, slotQuantities[slot]);
            if (slotUnits > 0 && slots.subtractUnits(slot, slotUnits)) {
                remainingUnits -= slotUnits;
            }
        }
        return true;
    }
}
