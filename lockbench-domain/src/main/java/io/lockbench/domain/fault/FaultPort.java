package io.lockbench.domain.fault;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Injects faults into the processes and connections of one trial. */
@FunctionalInterface
public interface FaultPort {
    /** The port for a workload that does not support faults. */
    FaultPort NONE = (fault, _) -> {
        throw new IllegalStateException("this workload does not support the fault " + fault);
    };

    /** Injects {@code fault}, and returns after it has ended and the affected components have recovered. */
    void injectFault(FaultAction.External fault, Trigger trigger);

    /** Synchronizes one fault with the storm. */
    interface Trigger {
        /** Records that the fault took effect. May be called more than once. */
        void markFired();

        /** Blocks until {@code timeout} elapses or the storm ends. With null, blocks until the storm ends. */
        void waitFor(@Nullable Duration timeout);

        /** Returns whether the fault affects the next candidate: always the first, then by seeded random choice. */
        boolean shouldInjectNext();
    }
}
