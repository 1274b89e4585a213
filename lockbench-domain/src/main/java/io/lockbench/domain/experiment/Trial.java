package io.lockbench.domain.experiment;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.fault.FaultReport;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.metrics.CpuUse;
import io.lockbench.domain.metrics.Evidence;
import io.lockbench.domain.metrics.Invalidation;
import io.lockbench.domain.metrics.Measurement;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a variant on fresh data.
 *
 * @param number the 1-based sequence number among the variant's trials
 * @param invalidation the reason for excluding its metrics, or null if it is valid; the audit counts in both cases
 */
public record Trial(
        @JsonProperty("variant") String variant,
        @JsonProperty("number") int number,
        @JsonProperty("invalid") @Nullable Invalidation invalidation,
        @JsonProperty("measurement") Measurement measurement,
        @JsonProperty("cpu") CpuUse cpu,
        @JsonProperty("audit") Audit audit,
        @JsonProperty("evidence") Evidence evidence,
        @JsonProperty("faults") @Nullable FaultReport faults) {
    public boolean isValid() {
        return invalidation == null;
    }

    public Trial withInvalidation(Invalidation reason) {
        return new Trial(variant, number, reason, measurement, cpu, audit, evidence, faults);
    }
}
