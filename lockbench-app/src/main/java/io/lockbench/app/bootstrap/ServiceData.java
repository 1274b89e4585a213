package io.lockbench.app.bootstrap;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.jdbc.ServiceSandbox;
import io.lockbench.adapters.process.ServiceEnvironment;
import io.lockbench.adapters.redis.RedisServer;
import io.lockbench.adapters.redis.RedisSnapshot;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.service.ServiceCommand;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The database and the Redis of one started service, and their snapshots. */
final class ServiceData {
    /** Short, because a service that polls its database is never idle. */
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(2);

    private final Network network;
    private final @Nullable ServiceSandbox sandbox;
    private final @Nullable ServerUrl databaseUrl;
    private @Nullable RedisSnapshot redisSnapshot;

    /** Creates the database, if {@code network} has one, and runs the setup. Adds its removal to {@code cleanup}. */
    ServiceData(Network network, ServiceSpec spec, Cleanup cleanup) {
        this.network = network;
        this.sandbox = network.getRoutes().databases().stream()
                .findFirst()
                .map(route -> new ServiceSandbox(Databases.createConnectionFactory(route.adminUrl()), spec.setup()))
                .orElse(null);
        if (sandbox != null) {
            cleanup.addStep(sandbox::close);
        }
        this.databaseUrl = sandbox == null ? null : sandbox.createDatabase();
    }

    /** Returns the URL for LockBench's own SQL, which no fault proxy intercepts. */
    @Nullable
    ServerUrl getDirectDatabaseUrl() {
        return databaseUrl;
    }

    Optional<ServerUrl> findAdminUrl() {
        return network.getRoutes().databases().stream().findFirst().map(DatabaseRoute::adminUrl);
    }

    ServiceEnvironment createEnvironment(ServiceCommand command, Path directory) {
        ServerUrl routedUrl = null;
        if (databaseUrl != null) {
            ServerUrl route =
                    network.getRoutes().getDatabase(databaseUrl.getEngine()).orderUrl();
            routedUrl = databaseUrl.withAddress(route.host(), route.port());
        }
        return new ServiceEnvironment(
                command,
                directory,
                routedUrl,
                network.getRoutes().redisNodes().stream().findFirst().orElse(null));
    }

    /**
     * Logs in with the service's account, which MySQL then has in its authentication cache until it restarts. Otherwise the
     * first login without TLS needs the server's public key, which clients such as mysql2 refuse to request.
     */
    void cacheCredentials() {
        if (databaseUrl != null) {
            Databases.createConnectionFactory(databaseUrl).runOnNewConnection("accept the service's login", _ -> {});
        }
    }

    /** Waits briefly for the service's statements and transactions to end. */
    void waitUntilIdle() {
        if (sandbox != null) {
            sandbox.waitUntilIdle(IDLE_TIMEOUT);
        }
    }

    void takeSnapshot() {
        waitUntilIdle();
        if (sandbox != null) {
            sandbox.takeSnapshot();
        }
        if (!network.getRoutes().redisNodes().isEmpty()) {
            try (RedisServer redis = connectToRedis()) {
                redisSnapshot = RedisSnapshot.takeSnapshot(redis);
            }
        }
    }

    /** Restores the data of a running service. Returns true if it must be stopped for another restore. */
    boolean restoreSnapshot() {
        boolean needsRestart = sandbox != null && sandbox.restoreSnapshot();
        restoreRedis();
        return needsRestart;
    }

    void restoreSnapshotWhileStopped() {
        if (sandbox != null) {
            sandbox.restoreSnapshotWhileStopped();
        }
        restoreRedis();
    }

    private void restoreRedis() {
        if (redisSnapshot != null) {
            try (RedisServer redis = connectToRedis()) {
                redisSnapshot.restoreSnapshot(redis);
            }
        }
    }

    Optional<ServiceSandbox> findSandbox() {
        return Optional.ofNullable(sandbox);
    }

    /** Returns the URL of its Redis, which no proxy intercepts. */
    Optional<ServerUrl> findDirectRedisUrl() {
        return network.getRoutes().redisNodes().isEmpty()
                ? Optional.empty()
                : Optional.of(network.getPrimaryRedis().url());
    }

    /** Returns the versions and settings of the servers. */
    Map<String, String> readServerSettings() {
        Map<String, String> settings = new LinkedHashMap<>();
        findAdminUrl().ifPresent(url -> settings.putAll(Databases.readSettings(url)));
        if (!network.getRoutes().redisNodes().isEmpty()) {
            try (RedisServer redis = connectToRedis()) {
                settings.putAll(redis.readSettings());
            }
        }
        return settings;
    }

    private RedisServer connectToRedis() {
        return new RedisServer(network.getPrimaryRedis().url());
    }
}
