package io.lockbench.domain.metrics;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.operation.PoolCounts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The time series of a trial, in equal steps from the storm's start. */
public record Timeline(
        @JsonProperty("stepMillis") long stepMillis,
        @JsonProperty("points") List<Point> points) {
    /**
     * One step. Orders are assigned to steps by completion time, and reads by scheduled time. A latency is null if the
     * step has no requests. {@code pool} has the maximum sampled counts, or is null if there was no sample.
     */
    public record Point(
            @JsonProperty("placed") long placed,
            @JsonProperty("notCompleted") long notCompleted,
            @JsonProperty("writeMeanMs") @Nullable Double writeMeanMs,
            @JsonProperty("writeMaxMs") @Nullable Double writeMaxMs,
            @JsonProperty("readMeanMs") @Nullable Double readMeanMs,
            @JsonProperty("readMaxMs") @Nullable Double readMaxMs,
            @JsonProperty("readsFailed") long readsFailed,
            @JsonProperty("pool") @Nullable PoolCounts pool) {}
}
