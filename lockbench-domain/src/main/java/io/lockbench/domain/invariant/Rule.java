package io.lockbench.domain.invariant;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.EnumSet;
import java.util.List;

/** An invariant that must hold after a trial. */
public enum Rule {
    @JsonProperty("no-lost-update")
    NO_LOST_UPDATE,
    @JsonProperty("no-vanished-stock")
    NO_VANISHED_STOCK,
    @JsonProperty("no-oversell")
    NO_OVERSELL,
    @JsonProperty("acknowledged-is-stored")
    ACKNOWLEDGED_IS_STORED,
    @JsonProperty("stored-was-accepted")
    STORED_WAS_ACCEPTED,
    @JsonProperty("sold-out-is-true")
    SOLD_OUT_IS_TRUE,
    @JsonProperty("checks-hold")
    CHECKS_HOLD,
    @JsonProperty("result-is-right")
    RESULT_IS_RIGHT,
    @JsonProperty("no-leaked-lock")
    NO_LEAKED_LOCK;

    /** The rules of the stock workloads. The other rules apply to a user's checks and SQL steps. */
    public static final List<Rule> STOCK_RULES = List.copyOf(EnumSet.range(NO_LOST_UPDATE, SOLD_OUT_IS_TRUE));
}
