package io.lockbench.domain.load;

import io.lockbench.domain.operation.Completion;
import io.lockbench.domain.operation.Invocation;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.ReadResult;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The load generator's interface to the system under test. Calls do not block. A callback runs asynchronously, at most
 * once and never within the call. The generator times out a request whose callback does not run.
 */
public interface Target<I extends Invocation, C extends Completion> {
    void submitInvocation(I invocation, Consumer<C> callback);

    void submitRead(Consumer<ReadResult> callback);

    /** Returns the latest counts without blocking, or null if they are unknown. */
    @Nullable
    PoolCounts getPoolCounts();

    /** The target supplies the clock, so that requests start on the thread that sends them. */
    Clock getClock();

    /** Completes exceptionally if the target cannot continue, which ends the run. */
    default CompletableFuture<?> getFailure() {
        return new CompletableFuture<>();
    }
}
