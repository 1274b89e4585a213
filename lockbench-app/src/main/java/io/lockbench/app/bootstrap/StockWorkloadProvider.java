package io.lockbench.app.bootstrap;

import io.lockbench.adapters.http.EventLoop;
import io.lockbench.adapters.http.HttpTarget;
import io.lockbench.adapters.inprocess.DirectTarget;
import io.lockbench.adapters.jdbc.DeadlockRecorder;
import io.lockbench.adapters.process.AppProcess;
import io.lockbench.adapters.process.Servers;
import io.lockbench.domain.application.WorkloadProvider;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.metrics.Evidence;
import io.lockbench.domain.workload.Deployment;
import io.lockbench.domain.workload.StockSpec;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.order.OrderTarget;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.stock.StockAuditor;
import io.lockbench.domain.workload.stock.shop.Shop;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Creates a shop for each trial, called in process or over HTTP through the app instances. */
final class StockWorkloadProvider implements WorkloadProvider {
    private final Scenario scenario;
    private final ShopRepository shops;
    private final Instances instances;
    private final Network network;
    private @Nullable EventLoop eventLoop;

    /** An in-process or HTTP connection to a shop. {@code reopen} takes the index of a restarted instance. */
    private record ShopConnection(OrderTarget target, Runnable drain, IntConsumer reopen, Runnable close) {}

    private StockWorkloadProvider(Scenario scenario, ShopRepository shops, Instances instances, Network network) {
        this.scenario = scenario;
        this.shops = shops;
        this.instances = instances;
        this.network = network;
    }

    /** Starts the instances and the servers concurrently. */
    static StockWorkloadProvider startProvider(Servers servers, Scenario scenario) {
        Instances instances = new Instances();
        try {
            instances.launchProcesses(scenario);
            Network network = new Network(servers, scenario);
            return Cleanup.undoOnFailure(network::close, () -> {
                instances.sendRoutes(network.getRoutes());
                return new StockWorkloadProvider(
                        scenario, network.getRoutes().createShopRepository(), instances, network);
            });
        } catch (RuntimeException e) {
            // Close on this thread: if its interrupt status is set, an instance skips writing its class archive.
            instances.close();
            throw e;
        }
    }

    @Override
    public Map<String, String> readEnvironment() {
        Map<String, String> environment = EnvironmentInfo.collectProperties(
                network.servers, shops.readServerSettings(scenario.getRedisNodeCount() > 0));
        if (scenario.anyVariantMatches(settings -> settings.getVia() == Deployment.Via.HTTP)) {
            environment.put("app.jvm", String.join(" ", AppProcess.JVM_OPTIONS));
        }
        return environment;
    }

    @Override
    public OrderTrialFixture prepareTrial(Settings settings, long seed) {
        Cleanup cleanup = new Cleanup();
        ShopDefinition definition = ((StockSpec) settings.workload()).shop();
        ShopId id = shops.createShop(definition);
        cleanup.addStep(() -> shops.removeShop(id, definition));
        return Cleanup.undoOnFailure(cleanup::close, () -> {
            ShopConnection connection = settings.getVia() == Deployment.Via.DIRECT
                    ? connectInProcess(shops.openShop(id, definition), settings)
                    : connectOverHttp(id, settings);
            FaultInjector faultInjector = new FaultInjector(
                    network,
                    settings.getEngine(),
                    instanceIndex -> instances.getProcess(settings, instanceIndex),
                    connection.reopen());
            cleanup.addStep(faultInjector::close);
            cleanup.addStep(connection.close());
            faultInjector.prepareFaults(settings);
            DeadlockRecorder deadlocks = shops.startDeadlockRecorder(id, definition);
            cleanup.addStep(deadlocks::close);
            Function<OrderHistory, Audit> auditor = history -> {
                connection.drain().run();
                return shops.readFinalSnapshot(
                        id, definition, snapshot -> StockAuditor.auditTrial(definition.stock(), history, snapshot));
            };
            return new OrderTrialFixture(
                    connection.target(),
                    definition.stock(),
                    faultInjector,
                    auditor,
                    _ -> Evidence.NONE.withDeadlock(
                            deadlocks.findLatestDeadlock().orElse(null)),
                    cleanup);
        });
    }

    private static ShopConnection connectInProcess(Shop shop, Settings settings) {
        DirectTarget target =
                new DirectTarget(shop, settings.getThreads(), settings.storm().getExpectedInFlight());
        return new ShopConnection(target, shop::drainOrders, _ -> {}, () -> {
            target.close();
            shop.close();
        });
    }

    private ShopConnection connectOverHttp(ShopId id, Settings settings) {
        eventLoop = eventLoop == null ? new EventLoop() : eventLoop;
        HttpTarget target = new HttpTarget(eventLoop, instances.getInstances(settings), id);
        return Cleanup.undoOnFailure(target::close, () -> {
            target.openConnections(settings.storm().getExpectedInFlight());
            target.collectGarbage();
            return new ShopConnection(target, target::drainInstances, target::reopenInstance, target::close);
        });
    }

    @Override
    public void close() {
        try (instances;
                network;
                shops) {
            if (eventLoop != null) {
                eventLoop.close();
            }
        }
    }
}
