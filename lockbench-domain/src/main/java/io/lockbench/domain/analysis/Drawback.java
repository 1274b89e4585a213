package io.lockbench.domain.analysis;

import io.lockbench.domain.workload.stock.strategy.Traits;

/** A property that ranks a variant below all variants without it, whatever their speed. The worst is first. */
public enum Drawback {
    STALLS_READS,
    /** The hold simulates a payment, and runs before the stock is decremented or locked. */
    HOLDS_BEFORE_STOCK,
    /** It loses data under a known failure mode, or on a second instance. */
    CAN_LOSE_DATA,
    DEADLOCKS;

    boolean appliesTo(VariantSummary row) {
        Traits traits = row.getVariant().traits();
        return switch (this) {
            case STALLS_READS -> row.getReads().hasStalled();
            case HOLDS_BEFORE_STOCK ->
                row.getVariant().settings().getStock().hasPayment() && traits.holdsBeforeSecuringStock();
            case CAN_LOSE_DATA -> !traits.failureModes().isEmpty() || !traits.isSafeOn(2);
            case DEADLOCKS -> row.hasDeadlocks();
        };
    }
}
