package io.lockbench.domain.analysis;

import io.lockbench.domain.invariant.Violation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An audit with violations. {@code trialNumber} is null for the warm-up. */
public record FailedAudit(@Nullable Integer trialNumber, List<Violation> violations) {}
