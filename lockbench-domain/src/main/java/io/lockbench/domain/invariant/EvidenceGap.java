package io.lockbench.domain.invariant;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A reason why an audit without violations is not a pass. */
public enum EvidenceGap {
    /** The rules held only because no order was stored. */
    @JsonProperty("nothing-placed")
    NOTHING_PLACED,
    /** No placed request was in flight together with another that could have raced it. */
    @JsonProperty("no-overlap")
    NO_OVERLAP,
    /** One of several operations may write, and overlapped no request that could have raced it. */
    @JsonProperty("no-operation-overlap")
    NO_OPERATION_OVERLAP,
    /** An earlier trial sent the same parameter values to a service that was not reset since. */
    @JsonProperty("reused-parameters")
    REUSED_PARAMETERS,

    /** Over 1% of the orders have an unknown outcome, and the audit's tolerance for them could hide a violation. */
    @JsonProperty("unknown-outcomes")
    UNKNOWN_OUTCOMES,
    /** The orders exceeded the stock, but none was answered with sold-out. */
    @JsonProperty("stock-not-exhausted")
    STOCK_NOT_EXHAUSTED;

    /** Returns whether the gap means that nothing at all raced, so that any trial with a race closes it. */
    public boolean indicatesNoContention() {
        return switch (this) {
            case NOTHING_PLACED, NO_OVERLAP, REUSED_PARAMETERS -> true;
            case NO_OPERATION_OVERLAP, UNKNOWN_OUTCOMES, STOCK_NOT_EXHAUSTED -> false;
        };
    }

    /** Returns whether {@code unknownCount} of {@code orderCount} orders are too many to tolerate in a pass. */
    public static boolean exceedsUnknownLimit(long unknownCount, long orderCount) {
        return unknownCount * 100 > orderCount;
    }
}
