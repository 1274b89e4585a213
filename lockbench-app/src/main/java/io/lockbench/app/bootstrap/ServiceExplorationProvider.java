package io.lockbench.app.bootstrap;

import io.lockbench.adapters.http.ServiceLoops;
import io.lockbench.adapters.http.ServiceRequests;
import io.lockbench.adapters.http.ServiceSessions;
import io.lockbench.adapters.http.ServiceSetupClient;
import io.lockbench.adapters.process.Servers;
import io.lockbench.adapters.report.ServiceFormatter;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.application.ExplorationProvider;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.explore.ActorFactory;
import io.lockbench.domain.explore.ExplorationTarget;
import io.lockbench.domain.explore.ExploreSettings;
import io.lockbench.domain.explore.service.ExploredService;
import io.lockbench.domain.explore.service.ServiceExplorationTarget;
import io.lockbench.domain.explore.service.TrafficGate;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.mix.ParameterSampler;
import io.lockbench.domain.workload.service.LoginUsers;
import io.lockbench.domain.workload.service.ServiceCommand;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Starts the services of a scenario behind holding proxies, and prepares one for each variant that is explored. */
final class ServiceExplorationProvider implements ExplorationProvider {
    private final Servers servers;
    private final Path scenarioDirectory;
    private final ServiceLoops loops = new ServiceLoops();
    private final Map<Object, TrafficGate> gatesByProcessKey = new HashMap<>();
    private final StartedServiceHost host;

    /** Starts nothing yet. Completes {@code failure}, normally, when an instance exits by itself. */
    ServiceExplorationProvider(
            Servers servers,
            Scenario scenario,
            Path scenarioDirectory,
            Path logDirectory,
            CompletableFuture<RuntimeException> failure) {
        this.servers = servers;
        this.scenarioDirectory = scenarioDirectory;
        this.host = new StartedServiceHost(scenario, servers, scenarioDirectory, logDirectory, failure, this::getGate);
    }

    /** Throws {@link InvalidInputException} unless LockBench can put its proxies between the service and its servers. */
    static void checkSettings(ServiceSpec spec, ExploreSettings settings) {
        ServiceCommand command = spec.service().getCommand();
        if (!spec.isStartedService()) {
            throw new InvalidInputException(
                    "explore must hold the service's statements, so it needs service.command in place of service.url");
        }
        if (!command.usesDatabase() && !(command.usesRedis() && settings.setup().isEmpty())) {
            throw new InvalidInputException(
                    "explore needs a service whose service.env uses ${database.…}, or ${redis.…} with no explore.setup");
        }
        if (settings.expireLeases() && !command.usesRedis()) {
            throw new InvalidInputException("explore.expire-leases needs a service whose service.env uses ${redis.…}");
        }
    }

    private TrafficGate getGate(ServiceSpec spec) {
        return gatesByProcessKey.computeIfAbsent(spec.getProcessKey(), _ -> new TrafficGate(spec.engine()));
    }

    /** A service that needs TLS fails to start, with an error that may not say so. */
    void startServices() {
        try {
            host.startServices();
        } catch (EnvironmentException e) {
            throw gatesByProcessKey.values().stream()
                    .flatMap(gate -> gate.findUnframedTraffic().stream())
                    .findFirst()
                    .map(obstacle ->
                            new EnvironmentException(StringUtils.capitalize(ServiceFormatter.formatObstacle(obstacle))
                                    + " The result: " + e.getMessage()))
                    .orElse(e);
        }
    }

    @Override
    public Map<String, String> readEnvironment() {
        return host.readEnvironment();
    }

    @Override
    public ExplorationTarget openTarget(Settings settings) {
        ServiceSpec spec = (ServiceSpec) settings.workload();
        ServiceRequests requests = host.getRequests(spec);
        StartedService service = host.getService(spec);
        ExploreSettings explore = settings.getExploreOrDefault();
        long[] userIndexes = listUserIndexes(spec, explore);
        Supplier<ServiceSessions> preparation = () -> {
            service.resetService(/* restart= */ false);
            ServiceSessions sessions = new ServiceSetupClient(loops.main(), requests)
                    .prepareSessions(() -> userIndexes, new ResetStepRunner(requests, scenarioDirectory));
            service.getData().findSandbox().ifPresent(sandbox -> sandbox.runSetup(explore.setup()));
            return sessions;
        };
        ExploredService explored = new ExploredStartedService(settings, service, requests, loops, preparation, servers);
        return new ServiceExplorationTarget(spec, explore, explored, getGate(spec));
    }

    private static long[] listUserIndexes(ServiceSpec spec, ExploreSettings settings) {
        long[] indexes = new ActorFactory(spec)
                .createActorSets(settings, spec.service()::usesVariable).stream()
                        .flatMap(List::stream)
                        .flatMap(actor -> Stream.ofNullable(actor.selections().get(LoginUsers.PARAMETER_NAME)))
                        .mapToLong(ParameterSampler.Selection::index)
                        .distinct()
                        .sorted()
                        .toArray();
        if (!spec.service().login().isEmpty() && indexes.length > 0 && indexes[0] < 0) {
            throw new InvalidInputException(
                    "explore.actors has a user that the parameter user does not list, so it cannot log in");
        }
        return indexes;
    }

    @Override
    public void close() {
        try (host) {
            loops.close();
        }
    }
}
