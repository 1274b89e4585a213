package io.lockbench.app.bootstrap;

import static java.util.Objects.requireNonNull;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.jdbc.EncryptionMode;
import io.lockbench.adapters.jdbc.JdbcDriver;
import io.lockbench.adapters.process.Server;
import io.lockbench.adapters.process.ServerChoice;
import io.lockbench.adapters.process.Servers;
import io.lockbench.adapters.proxy.FaultProxy;
import io.lockbench.adapters.proxy.HoldingProxy;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.explore.service.TrafficListener;
import io.lockbench.domain.fault.Fault;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.io.File;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The servers of one run, or of one started service, and the routes to them. If any variant needs a fault proxy, all variants use it, so that they
 * have the same overhead.
 */
final class Network implements AutoCloseable {
    final Servers servers;
    private final Routes routes;
    private final Map<DatabaseEngine, FaultProxy> databaseProxies = new EnumMap<>(DatabaseEngine.class);
    private final List<FaultProxy> redisProxies = new ArrayList<>();

    private final List<HoldingProxy> holdingProxies = new ArrayList<>();
    private final int databaseIndex;
    private final List<Server> redisNodes;

    Network(Servers servers, Scenario scenario) {
        this(
                servers,
                scenario,
                scenario.listEngines(),
                0,
                IntStream.range(0, scenario.getRedisNodeCount()).boxed().toList(),
                null);
    }

    /** Starts only the servers of {@code engines} with {@code databaseIndex}, and those of {@code redisIndexes}. With {@code trafficListener}, the routes lead through proxies that hold requests, and no fault applies. */
    Network(
            Servers servers,
            Scenario scenario,
            List<DatabaseEngine> engines,
            int databaseIndex,
            List<Integer> redisIndexes,
            @Nullable TrafficListener trafficListener) {
        this.servers = servers;
        this.databaseIndex = databaseIndex;
        boolean proxied = trafficListener == null && scenario.anyVariantMatches(Settings::needsProxy);
        List<ServerUrl> databaseUrls =
                engines.stream().map(engine -> getDatabase(engine).url()).toList();
        this.redisNodes = redisIndexes.stream().map(servers::getRedis).toList();
        List<ServerUrl> redisUrls = redisNodes.stream().map(Server::url).toList();
        // Checked again here: whether a server runs in Docker is known only after it has started.
        checkServerOwnership(
                scenario,
                engine -> !engines.contains(engine) || getDatabase(engine).process() != null,
                redisNodes.isEmpty() || redisNodes.getFirst().process() != null);
        if (proxied) {
            databaseUrls.forEach(url -> databaseProxies.put(url.getEngine(), new FaultProxy(url)));
            redisUrls.forEach(node -> redisProxies.add(new FaultProxy(node)));
        }
        UnaryOperator<ServerUrl> directRoute =
                url -> trafficListener == null ? url : addHoldingProxy(url, trafficListener);
        this.routes = new Routes(
                databaseUrls.stream()
                        .map(url -> new DatabaseRoute(
                                url,
                                proxied
                                        ? requireNonNull(databaseProxies.get(url.getEngine()))
                                                .getUrl()
                                        : directRoute.apply(url)))
                        .toList(),
                proxied
                        ? redisProxies.stream().map(FaultProxy::getUrl).toList()
                        : redisUrls.stream().map(directRoute).toList());
    }

    private ServerUrl addHoldingProxy(ServerUrl upstream, TrafficListener trafficListener) {
        holdingProxies.add(new HoldingProxy(upstream, trafficListener));
        return holdingProxies.getLast().getUrl();
    }

    /** Throws {@link InvalidInputException} for a fault that cannot be applied to these servers. */
    static void checkScenario(Scenario scenario, ServerChoice choice) {
        boolean local = choice.source() != ServerChoice.Source.DOCKER;
        checkServerOwnership(
                scenario, engine -> local && choice.findDatabaseUrl(engine).isEmpty(), local && choice.redis() == null);
        scenario.listEngines()
                .forEach(engine -> choice.findDatabaseUrl(engine).ifPresent(url -> checkEncryption(scenario, url)));
        if (scenario.getRedisNodeCount() > 0
                && choice.redis() != null
                && choice.redis().scheme().equals("rediss")) {
            rejectProxy(scenario);
        }
        if (scenario.anyVariantMatches(settings -> settings.hasFault(Fault.Kind.PAUSE_INSTANCE::equals))
                && File.separatorChar != '/') {
            throw new InvalidInputException(
                    "pause-instance requires SIGSTOP, which this operating system does not support");
        }
    }

    private static void checkEncryption(Scenario scenario, ServerUrl url) {
        JdbcDriver driver = Databases.createConnectionFactory(url).dialect().getDriver();
        EncryptionMode mode = driver.getEncryptionMode(url);
        if (mode != EncryptionMode.DISABLED
                && scenario.anyVariantMatches(settings ->
                        settings.getEngine() == url.getEngine() && settings.hasFault(Fault.Kind::watchesCommits))) {
            throw new InvalidInputException("the proxy cannot see a COMMIT inside TLS. Use the private %s, or %s."
                    .formatted(url.getEngine().getDisplayName(), driver.formatPlaintextOptions()));
        }
        if (mode == EncryptionMode.VERIFIES_HOSTNAME) {
            rejectProxy(scenario);
        }
    }

    /** Throws if {@code scenario} needs a proxy. To be called for a server whose host name is verified. */
    private static void rejectProxy(Scenario scenario) {
        if (scenario.anyVariantMatches(Settings::needsProxy)) {
            throw new InvalidInputException(
                    "latency and network faults use a proxy on loopback, whose address is not in your server's certificate. Use the private servers.");
        }
    }

    private static void checkServerOwnership(
            Scenario scenario, Predicate<DatabaseEngine> ownsDatabase, boolean ownsRedis) {
        if (scenario.anyVariantMatches(
                settings -> settings.hasFault(kind -> (kind.killsDatabase() && !ownsDatabase.test(settings.getEngine()))
                        || (kind.killsRedis() && !ownsRedis)))) {
            throw new InvalidInputException(
                    "this scenario kills a server, and LockBench kills only a process that it started. Run it without Docker, --mysql-url, --postgresql-url and --redis-url.");
        }
    }

    Server getDatabase(DatabaseEngine engine) {
        return servers.getDatabase(engine, databaseIndex);
    }

    Server getPrimaryRedis() {
        return redisNodes.getFirst();
    }

    Routes getRoutes() {
        return routes;
    }

    List<FaultProxy> getProxies(Fault.Server server, DatabaseEngine engine) {
        FaultProxy databaseProxy = databaseProxies.get(engine);
        List<FaultProxy> engineProxies = databaseProxy == null ? List.of() : List.of(databaseProxy);
        return switch (server) {
            case DATABASE, MYSQL -> engineProxies;
            case REDIS -> redisProxies;
            case BOTH ->
                Stream.concat(engineProxies.stream(), redisProxies.stream()).toList();
        };
    }

    @Override
    public void close() {
        databaseProxies.values().forEach(FaultProxy::close);
        redisProxies.forEach(FaultProxy::close);
        holdingProxies.forEach(HoldingProxy::close);
    }
}
