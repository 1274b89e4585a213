package io.lockbench.domain.load;

import io.lockbench.domain.operation.Completion;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Invocation;
import io.lockbench.domain.operation.OperationInfo;
import io.lockbench.domain.operation.Reason;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creates the invocations of one trial, and the completions that the generator decides itself. Not thread-safe. */
public interface InvocationFactory<I extends Invocation, C extends Completion> {
    I createInvocation(long id, long deadlineNanos);

    /** Returns the completion of an invocation that was not sent, or that got no response. */
    C createNoResponse(Reason reason, @Nullable ErrorInfo error);

    /** Returns the same invocation with a first hold of {@code duration}, for the slow-hold fault. */
    I withFirstHold(I invocation, Duration duration);

    /** Returns the user-defined operations, or an empty list for a built-in workload. */
    default List<OperationInfo> listOperations() {
        return List.of();
    }

    /** Creates an invocation of an operation that runs once. */
    default I createTimedInvocation(int operationIndex, long id, long deadlineNanos) {
        throw new IllegalStateException("the workload has no operation " + operationIndex);
    }
}
