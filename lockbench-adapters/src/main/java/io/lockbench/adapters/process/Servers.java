package io.lockbench.adapters.process;

import io.lockbench.adapters.Secrets;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The database and Redis servers of one LockBench process, each started on first use. An interrupt ends a caller's wait
 * with {@link CancellationException}; the startup continues until {@link #close}.
 */
public final class Servers implements AutoCloseable {
    private final ServerChoice choice;
    private final ServerLauncher launcher;
    private final CompletableFuture<EnvironmentException> failure = new CompletableFuture<>();
    private final Map<String, ServerStartup> startupsByName = new HashMap<>();
    /** Also holds the spare servers, which have no unique name. */
    private final List<ServerStartup> allStartups = new CopyOnWriteArrayList<>();

    private boolean closed;

    public Servers(ServerChoice choice) {
        this(choice, ProgramFinder.fromEnvironment(), warning -> System.err.println("lockbench: " + warning));
    }

    public Servers(ServerChoice choice, ProgramFinder finder, Consumer<String> warnings) {
        this.choice = choice;
        this.launcher = new ServerLauncher(choice.source(), finder, warnings);
    }

    public static boolean isDockerAvailable() {
        return DockerServers.isAvailable();
    }

    public ServerChoice getChoice() {
        return choice;
    }

    /**
     * Completes, normally, when a private server exits that LockBench did not kill. Every call returns the same future,
     * which callers must not complete or cancel.
     */
    public CompletableFuture<EnvironmentException> getFailure() {
        return failure;
    }

    public Server getDatabase(DatabaseEngine engine) {
        return getDatabase(engine, 0);
    }

    /** Returns the server of {@code engine} with {@code index}. Index 0 is the default; all others are private. */
    public Server getDatabase(DatabaseEngine engine, int index) {
        Consumer<ServerExit> exitListener =
                createExitListener(engine.getDisplayName() + (index == 0 ? "" : " server " + (index + 1)));
        String name = engine.getKey() + (index == 0 ? "" : "-" + (index + 1));
        ServerUrl externalUrl = index == 0 ? choice.findDatabaseUrl(engine).orElse(null) : null;
        return getOrStartServer(name, externalUrl, () -> switch (engine) {
            case MYSQL ->
                launcher.launchServer(
                        Program.MYSQLD,
                        "--mysql-url",
                        program ->
                                LocalMySql.startServer(program, launcher.getFinder(), choice.durable(), exitListener),
                        () -> DockerServers.startMysql(exitListener));
            case POSTGRESQL ->
                launcher.launchServer(
                        Program.POSTGRES,
                        "--postgresql-url",
                        program -> LocalPostgreSql.startServer(program, choice.durable(), exitListener),
                        () -> DockerServers.startPostgreSql(exitListener));
        });
    }

    /** Returns the Redis server with index {@code node}. Node 0 is the default; all other nodes are private. */
    public Server getRedis(int node) {
        Consumer<ServerExit> exitListener = createExitListener(node == 0 ? "Redis" : "Redis node " + (node + 1));
        return getOrStartServer(
                node == 0 ? "redis" : "redis-" + (node + 1),
                node == 0 ? choice.redis() : null,
                () -> launcher.launchServer(
                        Program.REDIS_SERVER,
                        "--redis-url",
                        program -> LocalRedis.startServer(program, Secrets.generateSecret(), exitListener),
                        () -> DockerServers.startRedis(exitListener)));
    }

    /** Starts a server with the same password as {@code primary}. The caller must stop it. */
    public Server startSpareRedis(Server primary) {
        String password = primary.url().password();
        ServerStartup startup = beginStartup(
                "spare redis",
                () -> launcher.launchServer(
                        Program.REDIS_SERVER,
                        "--redis-url",
                        program -> LocalRedis.startServer(program, password, createExitListener("Redis replica")),
                        null));
        Runnable stop = () -> {
            startup.stopServer().join();
            allStartups.remove(startup);
        };
        try {
            Server server = startup.waitForServer();
            return new Server(server.url(), server.origin(), stop, server.process());
        } catch (RuntimeException e) {
            stop.run();
            throw e;
        }
    }

    /** Returns the origin of each running server, keyed by {@code NAME.server}. */
    public synchronized Map<String, String> describeOrigins() {
        Map<String, String> origins = new TreeMap<>();
        startupsByName.forEach((name, startup) ->
                startup.findServer().ifPresent(server -> origins.put(name + ".server", server.origin())));
        return origins;
    }

    private Consumer<ServerExit> createExitListener(String serverName) {
        return exit -> failure.complete(exit.toFailure(serverName));
    }

    private Server getOrStartServer(String name, @Nullable ServerUrl externalUrl, Supplier<Server> privateServer) {
        ServerStartup startup;
        synchronized (this) {
            startup = startupsByName.get(name);
            if (startup == null || startup.hasFailed()) {
                startup = beginStartup(
                        name,
                        externalUrl == null
                                ? privateServer
                                : () -> new Server(externalUrl, "supplied by the user", () -> {}, null));
                startupsByName.put(name, startup);
            }
        }
        return startup.waitForServer();
    }

    private synchronized ServerStartup beginStartup(String name, Supplier<Server> server) {
        if (closed) {
            throw new CancellationException("cannot start " + name + ": the servers are closed");
        }
        ServerStartup startup = new ServerStartup(name, server);
        allStartups.removeIf(ServerStartup::hasFailed);
        allStartups.add(startup);
        return startup;
    }

    /** Stops all servers in parallel, and aborts pending startups. Thread-safe and idempotent. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            startupsByName.clear();
        }
        allStartups.stream().map(ServerStartup::stopServer).toList().forEach(CompletableFuture::join);
        allStartups.clear();
    }
}
