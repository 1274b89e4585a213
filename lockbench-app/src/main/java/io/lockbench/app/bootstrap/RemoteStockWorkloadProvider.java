package io.lockbench.app.bootstrap;

import static java.util.stream.Collectors.joining;

import io.lockbench.adapters.http.EventLoop;
import io.lockbench.adapters.http.HttpTarget;
import io.lockbench.adapters.http.Instance;
import io.lockbench.adapters.http.RemoteAdmin;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Names;
import io.lockbench.domain.Waits;
import io.lockbench.domain.application.WorkloadProvider;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.fault.Fault;
import io.lockbench.domain.fault.FaultPort;
import io.lockbench.domain.metrics.Evidence;
import io.lockbench.domain.workload.Deployment;
import io.lockbench.domain.workload.StockSpec;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.stock.StockAuditor;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Creates a shop for each trial on externally managed instances, which must share the same servers. */
final class RemoteStockWorkloadProvider implements WorkloadProvider {
    private final EventLoop eventLoop = new EventLoop();
    private final List<Instance> instances;
    private final RemoteAdmin adminClient;
    private final Scenario scenario;

    RemoteStockWorkloadProvider(List<Instance> instances, Scenario scenario) {
        this.scenario = scenario;
        this.instances = instances;
        this.adminClient = new RemoteAdmin(eventLoop, instances.getFirst());
    }

    /**
     * Throws {@link InvalidInputException} if {@code scenario} has a setting that requires processes started by
     * LockBench, or needs more distinct instances than {@code instances} contains.
     */
    static void checkScenario(Scenario scenario, List<Instance> instances) {
        if (scenario.anyVariantMatches(
                settings -> !(settings.workload() instanceof StockSpec) || settings.getVia() != Deployment.Via.HTTP)) {
            throw new InvalidInputException("--instance requires the stock workload and via: http");
        }
        if (scenario.anyVariantMatches(
                settings -> settings.needsProxy() || settings.hasFault(kind -> kind != Fault.Kind.SLOW_HOLD))) {
            throw new InvalidInputException(
                    "--instance supports neither latency nor any fault except slow-hold, because LockBench injects faults only into processes that it started");
        }
        if (scenario.anyVariantMatches(settings -> settings.getInstanceCount() > instances.size())
                || Set.copyOf(instances).size() < instances.size()) {
            throw new InvalidInputException(
                    "--instance has %s URLs, of which %s are distinct; they must all differ, and their count must be at least the scenario's instances setting"
                            .formatted(instances.size(), Set.copyOf(instances).size()));
        }
    }

    /**
     * Returns the environment of the first remote instance, because the shops run there. The local properties have the
     * prefix {@code generator.}.
     */
    @Override
    public Map<String, String> readEnvironment() {
        for (Instance instance : instances) {
            Deployment.Threads instanceThreads = new RemoteAdmin(eventLoop, instance)
                    .fetchInfo(scenario.listEngines())
                    .threads();
            if (scenario.anyVariantMatches(settings -> settings.getThreads() != instanceThreads)) {
                throw new InvalidInputException("the app at %1$s uses %2$s threads. Add --set threads=%2$s"
                        .formatted(instance, Names.toExternalName(instanceThreads)));
            }
        }
        Map<String, String> environment = new LinkedHashMap<>(
                adminClient.fetchInfo(scenario.listEngines()).environment());
        environment.put("instances", instances.stream().map(Instance::toString).collect(joining(", ")));
        EnvironmentInfo.collectProperties().forEach((name, value) -> environment.put("generator." + name, value));
        return environment;
    }

    @Override
    public OrderTrialFixture prepareTrial(Settings settings, long seed) {
        ShopDefinition definition = ((StockSpec) settings.workload()).shop();
        // Not interruptible: only the response contains the id that is needed to remove the shop.
        ShopId id = Waits.callUninterruptibly(() -> adminClient.createShop(definition));
        HttpTarget target = new HttpTarget(eventLoop, instances.subList(0, settings.getInstanceCount()), id);
        Cleanup cleanup = new Cleanup();
        cleanup.addStep(target::close);
        return Cleanup.undoOnFailure(cleanup::close, () -> {
            target.openConnections(settings.storm().getExpectedInFlight());
            return new OrderTrialFixture(
                    target,
                    settings.getStock(),
                    FaultPort.NONE,
                    history -> {
                        target.drainInstances();
                        return StockAuditor.auditTrial(settings.getStock(), history, adminClient.fetchSnapshot(id));
                    },
                    _ -> Evidence.NONE,
                    cleanup);
        });
    }

    @Override
    public void close() {
        eventLoop.close();
    }
}
