package io.lockbench.adapters.process;

import static java.util.Objects.requireNonNull;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports.Binding;
import io.lockbench.adapters.Secrets;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Waits;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.Transferable;

/** Private servers in containers. Testcontainers' reaper removes them if LockBench is killed. */
final class DockerServers {
    private static final Logger LOG = LoggerFactory.getLogger(DockerServers.class);
    private static final int MYSQL_PORT = 3306;
    private static final int POSTGRESQL_PORT = 5432;
    private static final int REDIS_PORT = 6379;

    private DockerServers() {}

    static boolean isAvailable() {
        return DockerClientFactory.instance().isDockerAvailable();
    }

    static Server startMysql(Consumer<ServerExit> exitListener) {
        String password = Secrets.generateSecret();
        GenericContainer<?> container = new GenericContainer<>("mysql:8.4");
        container
                .withEnv("MYSQL_ROOT_PASSWORD", password)
                .withEnv("MYSQL_DATABASE", "lockbench")
                .withCommand("--max-connections=5000", "--mysqlx=OFF", Server.TRUST_FUNCTION_CREATORS);
        // The image first starts a temporary server without networking, to create the accounts.
        DockerRoute route = selectRoute();
        int port = startContainer(container, route, MYSQL_PORT, ".*ready for connections.*port: 3306 .*", 1);
        return new Server(
                Server.createMySqlUrl(route.host(), port, "root", password),
                "private, in Docker",
                watchContainer(container, exitListener),
                null);
    }

    static Server startPostgreSql(Consumer<ServerExit> exitListener) {
        String password = Secrets.generateSecret();
        GenericContainer<?> container = new GenericContainer<>("postgres:18");
        container
                .withEnv("POSTGRES_USER", Server.POSTGRESQL_USER)
                .withEnv("POSTGRES_PASSWORD", password)
                .withEnv("POSTGRES_INITDB_ARGS", "--auth=scram-sha-256 --encoding=UTF8 --locale=C --lc-ctype=C.UTF-8")
                .withCommand(Server.POSTGRESQL_OPTIONS.toArray(String[]::new));
        // The image first starts a temporary server without networking, which also reports readiness.
        DockerRoute route = selectRoute();
        int port = startContainer(container, route, POSTGRESQL_PORT, ".*ready to accept connections.*", 2);
        return new Server(
                Server.createPostgreSqlUrl(route.host(), port, password),
                "private, in Docker",
                watchContainer(container, exitListener),
                null);
    }

    static Server startRedis(Consumer<ServerExit> exitListener) {
        String password = Secrets.generateSecret();
        GenericContainer<?> container = new GenericContainer<>("redis:8");
        container
                .withCopyToContainer(Transferable.of("requirepass " + password + "\nsave \"\"\n"), "/lockbench.conf")
                .withCommand("redis-server", "/lockbench.conf");
        DockerRoute route = selectRoute();
        int port = startContainer(container, route, REDIS_PORT, ".*Ready to accept.*", 1);
        return new Server(
                Server.createRedisUrl(route.host(), port, password),
                "private, in Docker",
                watchContainer(container, exitListener),
                null);
    }

    /**
     * Reports an unexpected exit to {@code exitListener}. Returns an action that stops the container without notifying
     * it.
     */
    private static Runnable watchContainer(GenericContainer<?> container, Consumer<ServerExit> exitListener) {
        AtomicBoolean stopped = new AtomicBoolean();
        Thread.startVirtualThread(() -> {
            try {
                int exitCode = container
                        .getDockerClient()
                        .waitContainerCmd(container.getContainerId())
                        .start()
                        .awaitStatusCode();
                if (!stopped.get()) {
                    List<String> lines = container.getLogs().lines().toList();
                    exitListener.accept(new ServerExit(
                            exitCode,
                            lines.subList(Math.max(0, lines.size() - OutputTail.MAX_LINE_COUNT), lines.size())));
                }
            } catch (RuntimeException e) {
                // A lost connection to Docker does not show that the server has exited.
                LOG.info("cannot watch container {}", container.getContainerId(), e);
            }
        });
        return () -> {
            stopped.set(true);
            container.stop();
        };
    }

    private static DockerRoute selectRoute() {
        DockerClientFactory docker = DockerClientFactory.instance();
        return DockerRoute.selectRoute(
                docker.dockerHostIpAddress(),
                "Docker Desktop".equals(docker.getInfo().getOperatingSystem()));
    }

    private static int startContainer(
            GenericContainer<?> container, DockerRoute route, int port, String readyLine, int readyLineCount) {
        PortBinding binding = new PortBinding(Binding.bindIp(route.bindAddress()), ExposedPort.tcp(port));
        container
                .withExposedPorts(port)
                .withCreateContainerCmdModifier(
                        create -> requireNonNull(create.getHostConfig()).withPortBindings(binding))
                .waitingFor(Wait.forLogMessage(readyLine, readyLineCount).withStartupTimeout(Duration.ofMinutes(3)));
        try {
            container.start();
            return container.getMappedPort(port);
        } catch (RuntimeException e) {
            Waits.runUninterruptibly(container::stop);
            throw new EnvironmentException("Docker could not start the server", e);
        }
    }
}
