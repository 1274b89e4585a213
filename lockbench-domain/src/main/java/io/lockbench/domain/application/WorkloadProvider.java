package io.lockbench.domain.application;

import io.lockbench.domain.experiment.Settings;
import java.util.Map;

/** Prepares the trials of one workload. This is the runner's only interface to the system under test. */
@FunctionalInterface
public interface WorkloadProvider extends AutoCloseable {
    /** Creates fresh data, fills the pool and opens the connections. {@code seed} is that of the trial's load. */
    TrialFixture<?, ?> prepareTrial(Settings settings, long seed);

    /** Returns whether the next trial of {@code settings} would run on a process that has lost its warm-up in a restart. */
    default boolean isCold(Settings settings) {
        return false;
    }

    /** Returns the versions and settings of the machine and servers, for the result. */
    default Map<String, String> readEnvironment() {
        return Map.of();
    }

    /** Stops the processes and closes the connections that the trials shared. */
    @Override
    default void close() {}
}
