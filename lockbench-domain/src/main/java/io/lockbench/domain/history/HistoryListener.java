package io.lockbench.domain.history;

import io.lockbench.domain.operation.Completion;
import io.lockbench.domain.operation.Invocation;

/** Receives the completion of every invocation of a trial exactly once. Calls are not concurrent. */
@FunctionalInterface
public interface HistoryListener<I extends Invocation, C extends Completion> {
    void recordCompletion(I invocation, C completion);
}
