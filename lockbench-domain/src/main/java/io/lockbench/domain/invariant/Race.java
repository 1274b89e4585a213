package io.lockbench.domain.invariant;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Two placed orders that read the same stock value, so that one missed the other's update. */
public record Race(
        @JsonProperty("product") int product,
        @JsonProperty("stockRead") long stockRead,
        @JsonProperty("first") Side first,
        @JsonProperty("second") Side second) {
    /** One order of the race. Times are in epoch microseconds, or 0 if the target did not report them. */
    public record Side(
            @JsonProperty("order") long order,
            @JsonProperty("readMicros") long readMicros,
            @JsonProperty("endMicros") long endMicros) {}
}
