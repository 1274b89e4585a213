package io.lockbench.domain.analysis;

import io.lockbench.domain.metrics.MetricValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A finding about variants with injected faults. */
public sealed interface FaultFinding extends Finding {
    /** Variants that are declared safe under every injected fault, and had no violation. */
    record SafeVariantsPassed(List<String> variantNames) implements FaultFinding {}

    /** Variants that had no violation, although they are not declared safe under every injected fault. */
    record UnsafeVariantsPassed(List<String> variantNames) implements FaultFinding {}

    /**
     * The recovery of one variant from its faults.
     *
     * @param recoverySeconds {@link MetricValue.Text#FAILED} if orders were still failing at the end of a trial
     * @param unknownStoredCount the number of orders with an unknown outcome that the audit found stored; null if
     *     it cannot tell
     */
    record Recovery(
            String variantName,
            MetricValue recoverySeconds,
            long overlappingHolderCount,
            long unknownCount,
            @Nullable Long unknownStoredCount)
            implements FaultFinding {}
}
