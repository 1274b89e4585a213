package io.lockbench.domain.metrics;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.activity.DatabaseActivity;
import io.lockbench.domain.activity.Deadlock;
import org.jspecify.annotations.Nullable;

/**
 * Diagnostics read from the database. A component is null if it is absent or the account lacks access.
 *
 * @param deadlockText the latest deadlock as a run of format 1 stored it; later runs store {@code deadlock}
 * @param probeRows the number of rows that the probe's query examines
 */
public record Evidence(
        @JsonProperty("deadlock") @Nullable String deadlockText,
        @JsonProperty("deadlockCycle") @Nullable Deadlock deadlock,
        @JsonProperty("probeRows") @Nullable Long probeRows,
        @JsonProperty("activity") @Nullable DatabaseActivity activity) {
    public static final Evidence NONE = new Evidence(null, null, null, null);

    public Evidence withDeadlock(@Nullable Deadlock latestDeadlock) {
        return new Evidence(deadlockText, latestDeadlock, probeRows, activity);
    }

    public Evidence withProbeRows(@Nullable Long rowCount) {
        return new Evidence(deadlockText, deadlock, rowCount, activity);
    }

    public Evidence withActivity(DatabaseActivity sampledActivity) {
        return new Evidence(deadlockText, deadlock, probeRows, sampledActivity);
    }
}
