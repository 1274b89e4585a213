package io.lockbench.app.bootstrap;

import static java.util.Objects.requireNonNull;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.http.SecretFilter;
import io.lockbench.adapters.http.ServiceAddresses;
import io.lockbench.adapters.http.ServiceRequests;
import io.lockbench.adapters.process.Servers;
import io.lockbench.adapters.process.ServiceEnvironment;
import io.lockbench.adapters.process.ServiceInstance;
import io.lockbench.adapters.process.ServiceLog;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.explore.service.TrafficListener;
import io.lockbench.domain.fault.Fault;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.service.ServiceCommand;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts the services of one run, each with its own database, Redis and fault proxies, and keeps them until the run ends. */
final class StartedServiceHost implements ServiceHost {
    private final Scenario scenario;
    private final Servers servers;
    private final Path scenarioDirectory;
    private final Path logDirectory;
    private final CompletableFuture<RuntimeException> failure;
    private final Function<ServiceSpec, @Nullable TrafficListener> trafficListeners;
    private final SecretFilter knownSecrets = new SecretFilter();
    private final Map<ServiceSpec, ServiceRequests> requestsBySpec = new HashMap<>();
    private final Map<ServiceSpec, StartedService> servicesBySpec = new HashMap<>();
    private final Map<String, String> serverSettings = new LinkedHashMap<>();
    private final List<ServiceInstance> allInstances = new ArrayList<>();
    private final Set<Integer> usedPorts = new HashSet<>();
    private final Cleanup cleanup = new Cleanup();
    private int mysqlCount;
    private int redisCount;

    /** Starts nothing yet. Completes {@code failure}, normally, when an instance exits by itself. {@code trafficListeners} returns null unless the services are explored. */
    StartedServiceHost(
            Scenario scenario,
            Servers servers,
            Path scenarioDirectory,
            Path logDirectory,
            CompletableFuture<RuntimeException> failure,
            Function<ServiceSpec, @Nullable TrafficListener> trafficListeners) {
        this.trafficListeners = trafficListeners;
        this.scenario = scenario;
        this.servers = servers;
        this.scenarioDirectory = scenarioDirectory;
        this.logDirectory = logDirectory;
        this.failure = failure;
    }

    /** Starts every service, so that a failed start is found before any load. */
    @Override
    public void startServices() {
        Map<Object, List<Variant>> variantsByProcessKey = scenario.variants().stream()
                .collect(Collectors.groupingBy(
                        variant -> getSpec(variant).getProcessKey(), LinkedHashMap::new, Collectors.toList()));
        for (List<Variant> variants : variantsByProcessKey.values()) {
            String name = variantsByProcessKey.size() == 1
                    ? "the service"
                    : "the service of '%s'".formatted(variants.getFirst().getName());
            List<ServiceSpec> specs = variants.stream()
                    .map(StartedServiceHost::getSpec)
                    .distinct()
                    .toList();
            StartedService service = createService(name, specs);
            specs.forEach(spec -> servicesBySpec.put(spec, service));
            service.startService();
        }
    }

    private static ServiceSpec getSpec(Variant variant) {
        return (ServiceSpec) variant.settings().workload();
    }

    private StartedService createService(String name, List<ServiceSpec> specs) {
        ServiceSpec spec = specs.getFirst();
        ServiceCommand command = spec.service().getCommand();
        // MySQL's GET_LOCK names are global to a server. PostgreSQL's advisory locks are local to a database.
        boolean needsOwnServer = command.usesDatabase() && spec.engine() == DatabaseEngine.MYSQL;
        Network network = new Network(
                servers,
                scenario,
                command.usesDatabase() ? List.of(spec.engine()) : List.of(),
                needsOwnServer ? mysqlCount++ : 0,
                command.usesRedis() ? List.of(redisCount++) : List.of(),
                trafficListeners.apply(spec));
        cleanup.addStep(network::close);
        ServiceData data = new ServiceData(network, spec, cleanup);
        serverSettings.putAll(data.readServerSettings());
        ServiceEnvironment environment = data.createEnvironment(command, scenarioDirectory);
        List<Integer> ports = Stream.generate(ServiceInstance::findFreePort)
                .filter(usedPorts::add)
                .limit(spec.instanceCount())
                .toList();
        UnaryOperator<String> redactor = compileRequests(
                specs,
                new ServiceAddresses(
                        ports.stream().map(ServiceInstance::formatUrl).toList(),
                        data.getDirectDatabaseUrl(),
                        environment.listSecrets()));
        StartedService service = new StartedService(network, data, failure);
        for (int index = 0; index < ports.size(); index++) {
            allInstances.add(service.addInstance(
                    ports.size() == 1 ? name : "instance %s of %s".formatted(index + 1, name),
                    environment.createLaunch(ports.get(index)),
                    spec.service().getReadiness(),
                    new ServiceLog(
                            logDirectory.resolve("service-%s.log".formatted(allInstances.size() + 1)), redactor)));
        }
        return service;
    }

    /** Returns the redactor for the output of the service that {@code specs} share. */
    private UnaryOperator<String> compileRequests(List<ServiceSpec> specs, ServiceAddresses addresses) {
        specs.forEach(spec -> requestsBySpec.put(
                spec, new ServiceRequests(spec.service(), spec.parameters(), System::getenv, knownSecrets, addresses)));
        return ServiceRequests.createSharedRedactor(
                specs.stream().map(this::getRequests).toList());
    }

    @Override
    public ServiceRequests getRequests(ServiceSpec spec) {
        return requireNonNull(requestsBySpec.get(spec));
    }

    StartedService getService(ServiceSpec spec) {
        return requireNonNull(servicesBySpec.get(spec));
    }

    @Override
    public Optional<ServerUrl> findAdminUrl(ServiceSpec spec) {
        return getService(spec).getData().findAdminUrl();
    }

    @Override
    public ServiceLease beginTrial(Settings settings) {
        ServiceSpec spec = (ServiceSpec) settings.workload();
        StartedService service = getService(spec);
        if (settings.hasFault(Fault.Kind::killsDatabase)) {
            // The other services on that server would lose their connections too.
            servicesBySpec.forEach((otherSpec, other) -> {
                if (!other.equals(service) && findAdminUrl(otherSpec).equals(findAdminUrl(spec))) {
                    other.stopInstances();
                }
            });
        }
        return new StartedServiceLease(service, settings);
    }

    @Override
    public Map<String, String> readEnvironment() {
        return EnvironmentInfo.collectProperties(servers, serverSettings);
    }

    /** With {@code restart}, a warm-up would be lost again. */
    @Override
    public boolean isCold(ServiceSpec spec) {
        return !spec.service().restart() && getService(spec).isCold();
    }

    @Override
    public void close() {
        try (cleanup) {
            allInstances.stream()
                    .map(instance -> CompletableFuture.runAsync(
                            () -> {
                                instance.terminateProcess();
                                instance.saveLog();
                            },
                            Thread::startVirtualThread))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }
}
