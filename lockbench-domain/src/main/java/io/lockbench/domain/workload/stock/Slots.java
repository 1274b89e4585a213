package io.lockbench.domain.workload.stock;

import java.util.OptionalInt;

/** The rows that one product's stock is split over, within a session's transaction. */
public interface Slots {
    int getSlotCount();

    /** Locks a slot with enough units for the order, skipping slots that other transactions have locked. */
    OptionalInt lockFreeSlot();

    /** Locks every slot in order, blocking as needed, and returns the quantity of each. */
    long[] lockAllSlots();

    /** Locks {@code slot} and subtracts {@code units}. Returns false if the slot has fewer units. */
    boolean subtractUnits(int slot, long units);
}
