package io.lockbench.domain.operation;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The outcome of an {@link Invocation}. Each workload has its own type, with additional observations. */
public interface Completion {
    Reason reason();

    int attempts();

    int deadlocks();

    Timings timings();

    /** Returns the server's error message, if {@link #reason} alone does not explain a failure. */
    @Nullable
    ErrorInfo error();

    /** Returns the periods during which the invocation assumed that it held its lock. */
    List<OrderTimestamps.Span> getLockSpans();

    default Status getStatus() {
        return reason().getStatus();
    }

    /** Returns null unless the operation is user-defined and the target reported its steps. */
    default @Nullable StepTrace stepTrace() {
        return null;
    }
}
