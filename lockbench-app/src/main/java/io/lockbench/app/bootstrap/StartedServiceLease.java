package io.lockbench.app.bootstrap;

import io.lockbench.domain.ServiceExitedException;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.fault.FailureMode;
import io.lockbench.domain.fault.FaultAction;
import io.lockbench.domain.fault.FaultPort;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.order.OrderHistory;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One trial on a started service: restores its data, injects the faults, and stops processes that the trial may have damaged. */
final class StartedServiceLease implements ServiceLease {
    private final StartedService service;
    private final Settings settings;
    private final ServiceSpec spec;

    private final FaultInjector faultInjector;
    private final boolean hasNewProcesses;
    private boolean needsRestart;

    StartedServiceLease(StartedService service, Settings settings) {
        this.service = service;
        this.settings = settings;
        this.spec = (ServiceSpec) settings.workload();

        this.faultInjector = service.createFaultInjector(spec.engine());
        this.hasNewProcesses = service.resetService(spec.service().restart());
        // A pool may find a broken connection only when an order of the next trial uses it.
        this.needsRestart = settings.hasFault(
                kind -> kind.killsRedis() || kind.getFailureModes().contains(FailureMode.LOST_CONNECTION));
    }

    @Override
    public boolean hasNewProcesses() {
        return hasNewProcesses;
    }

    @Override
    public void checkInitialState(Map<Integer, Long> stockLevels, Map<String, @Nullable Object> state) {
        service.getMemoryStateCheck().checkValues(spec, stockLevels, state, hasNewProcesses);
    }

    @Override
    public FaultPort beginLoad() {
        faultInjector.prepareFaults(settings);
        service.beginLoad();
        return (fault, trigger) -> {
            faultInjector.injectFault(fault, trigger);
            if (fault instanceof FaultAction.KillDatabase) {
                service.getData().cacheCredentials();
            }
        };
    }

    @Override
    public void endLoad(OrderHistory history, boolean hasPendingOrders) {
        if (hasPendingOrders) {
            service.getData().waitUntilIdle();
            // A pending order could still commit after the next restore.
            needsRestart = true;
        }
        service.findExit().ifPresent(description -> {
            throw new ServiceExitedException(description);
        });
        if (settings.faults().isEmpty()) {
            service.getMemoryStateCheck().checkOutcomes(spec, history, hasNewProcesses);
        }
    }

    @Override
    public void close() {
        try (faultInjector) {
            if (needsRestart) {
                service.stopInstances();
            }
            service.endTrial();
        }
    }
}
