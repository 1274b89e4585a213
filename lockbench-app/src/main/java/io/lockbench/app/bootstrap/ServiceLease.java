package io.lockbench.app.bootstrap;

import io.lockbench.domain.fault.FaultPort;
import io.lockbench.domain.workload.order.OrderHistory;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One trial's use of a service. The defaults are those of a service that LockBench does not control. */
interface ServiceLease extends AutoCloseable {
    ServiceLease NONE = new ServiceLease() {};

    /** Returns whether no order of an earlier trial can still commit. */
    default boolean hasNewProcesses() {
        return false;
    }

    /** Throws if the values that were read before the storm show that the service was not reset. */
    default void checkInitialState(Map<Integer, Long> stockLevels, Map<String, @Nullable Object> state) {}

    /** Applies the trial's {@code latency}, and returns the port of its faults. Call it just before the load. */
    default FaultPort beginLoad() {
        return FaultPort.NONE;
    }

    /** Throws {@link ServiceExitedException} if an instance did not survive the load. */
    default void endLoad(OrderHistory history, boolean hasPendingOrders) {}

    @Override
    default void close() {}
}
