package io.lockbench.app.bootstrap;

import io.lockbench.adapters.process.ServiceInstance;
import io.lockbench.adapters.process.ServiceLaunch;
import io.lockbench.adapters.process.ServiceLog;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.ServiceExitedException;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.service.Readiness;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The instances and the data that the variants with one {@link ServiceSpec#getProcessKey} share for a whole run. */
final class StartedService {
    private enum Phase {
        IDLE,
        RESTORING,
        UNDER_LOAD
    }

    private final Network network;
    private final ServiceData data;
    private final CompletableFuture<RuntimeException> failure;
    private final List<ServiceInstance> instances = new ArrayList<>();
    private final MemoryStateCheck memoryStateCheck = new MemoryStateCheck();
    private volatile Phase phase = Phase.IDLE;
    private boolean running;

    /** Whether the running processes have served a trial, and so may hold its state. */
    private boolean used;

    /** Whether a process has been restarted, or will be, since the last storm. */
    private volatile boolean cold;

    /** Completes {@code failure}, normally, when an instance exits by itself. */
    StartedService(Network network, ServiceData data, CompletableFuture<RuntimeException> failure) {
        this.network = network;
        this.data = data;
        this.failure = failure;
    }

    ServiceInstance addInstance(String name, ServiceLaunch launch, Readiness readiness, ServiceLog log) {
        instances.add(new ServiceInstance(name, launch, readiness, log, this::reportExit));
        return instances.getLast();
    }

    private void reportExit(String description) {
        switch (phase) {
            case IDLE -> failure.complete(new EnvironmentException(description));
            case UNDER_LOAD -> failure.complete(new ServiceExitedException(description));
            // A restore may end a session, which is no failure of the service.
            case RESTORING -> {}
        }
    }

    /** Starts the instances, and takes the snapshot that each trial starts from. */
    void startService() {
        startInstances();
        data.takeSnapshot();
    }

    /** The first instance starts alone, so that migrations do not race. */
    private void startInstances() {
        data.cacheCredentials();
        instances.getFirst().launchProcess();
        instances.getFirst().waitUntilReady();
        List<ServiceInstance> others = instances.subList(1, instances.size());
        others.forEach(ServiceInstance::launchProcess);
        others.forEach(ServiceInstance::waitUntilReady);
        saveLogs();
        running = true;
        used = false;
    }

    /** Kills the instances. The next {@link #resetService} starts new ones. */
    void stopInstances() {
        instances.forEach(ServiceInstance::killProcess);
        running = false;
        cold = true;
    }

    /** Restores the data, and then starts any stopped instances. Returns whether all processes are new. */
    boolean resetService(boolean restart) {
        phase = Phase.RESTORING;
        if (running && ((restart && used) || data.restoreSnapshot())) {
            stopInstances();
        }
        phase = Phase.IDLE;
        if (running) {
            findExit().ifPresent(description -> {
                throw new EnvironmentException(description);
            });
        } else {
            data.restoreSnapshotWhileStopped();
            startInstances();
        }
        boolean isNew = !used;
        used = true;
        cold = false;
        return isNew;
    }

    /** Starts new processes on the current data. */
    void restartInstances() {
        stopInstances();
        startInstances();
    }

    FaultInjector createFaultInjector(DatabaseEngine engine) {
        return new FaultInjector(network, engine, instances::get, _ -> cold = true);
    }

    /** Until {@link #endTrial}, an exit is a failure of the service instead of the environment. */
    void beginLoad() {
        phase = Phase.UNDER_LOAD;
    }

    ServiceData getData() {
        return data;
    }

    void endTrial() {
        phase = Phase.IDLE;
        saveLogs();
    }

    MemoryStateCheck getMemoryStateCheck() {
        return memoryStateCheck;
    }

    boolean isCold() {
        return cold;
    }

    /** Describes the exit of an instance that no longer accepts connections. */
    Optional<String> findExit() {
        return instances.stream()
                .flatMap(instance -> instance.findExit().stream())
                .findFirst();
    }

    private void saveLogs() {
        instances.forEach(ServiceInstance::saveLog);
    }
}
