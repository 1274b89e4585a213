package io.lockbench.app.bootstrap;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.http.ServiceRequests;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.workload.ServiceSpec;
import java.util.Map;
import java.util.Optional;

/** Provides the service of each variant: one that the user runs, or one that LockBench starts. */
interface ServiceHost extends AutoCloseable {
    default void startServices() {}

    ServiceRequests getRequests(ServiceSpec spec);

    /** Returns the administrator's URL of the server on which LockBench created the database of {@code spec}, if it did. */
    default Optional<ServerUrl> findAdminUrl(ServiceSpec spec) {
        return Optional.empty();
    }

    /** Prepares the service for the scenario's own reset. The lease ends with the trial. */
    ServiceLease beginTrial(Settings settings);

    /** Returns the versions and settings of the machine and of the service's servers. */
    Map<String, String> readEnvironment();

    /** Returns whether a process of {@code spec} has lost its warm-up in a restart. */
    default boolean isCold(ServiceSpec spec) {
        return false;
    }

    @Override
    default void close() {}
}
