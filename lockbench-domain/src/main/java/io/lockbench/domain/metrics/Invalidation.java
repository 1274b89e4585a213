package io.lockbench.domain.metrics;

/** The reason why a trial's metrics are excluded. */
public sealed interface Invalidation {
    /** The generator's lag accounts for over half of a latency percentile. */
    record GeneratorLag(RequestKind requestKind, int percentile, double lagMillis, double latencyMillis)
            implements Invalidation {}

    /** A configured fault did not take effect. */
    record FaultNotFired(String faultName) implements Invalidation {}

    /** The storm ended before the time of an operation that runs once. */
    record OperationNotStarted(String operationName) implements Invalidation {}

    /** Every order was answered with sold-out. */
    record AllSoldOut() implements Invalidation {}

    /** Other processes used {@code share} of the CPU, but only {@code baselineShare} in another trial of the variant. */
    record CpuDisturbance(double share, double baselineShare) implements Invalidation {}

    /** The probe stopped before the storm ended. */
    record ProbeEndedEarly() implements Invalidation {}

    /** A reason that was read from a result file, which contains only its text. */
    record Stored(String text) implements Invalidation {}

    /** The requests whose latency is measured. */
    enum RequestKind {
        READ,
        IDLE_READ,
        WRITE
    }
}
