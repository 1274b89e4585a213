package io.lockbench.domain.workload.sql;

import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Reason;
import org.jspecify.annotations.Nullable;

/** The state of a {@link StepInterpreter} after one step. */
sealed interface StepResult {
    StepResult CONTINUE = new Continue();

    /** There is a next step. */
    record Continue() implements StepResult {}

    /** The attempt has ended. If {@code reason} is contention, the next step starts a retry. */
    record Ended(Reason reason, @Nullable ErrorInfo error) implements StepResult {
        Ended(Reason reason) {
            this(reason, null);
        }
    }
}
