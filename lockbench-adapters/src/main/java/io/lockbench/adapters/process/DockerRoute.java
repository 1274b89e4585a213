package io.lockbench.adapters.process;

import io.lockbench.domain.EnvironmentException;
import java.net.InetAddress;
import java.net.UnknownHostException;

/**
 * How LockBench reaches a container's published port. From a dev container, the Docker host's loopback is unreachable.
 *
 * @param bindAddress the one address of the Docker host on which the port is published
 * @param host the host name or address that LockBench connects to
 */
record DockerRoute(String bindAddress, String host) {
    /** @param dockerHost Testcontainers' name for the Docker host: the bridge's gateway if LockBench is in a container */
    static DockerRoute selectRoute(String dockerHost, boolean dockerDesktop) {
        InetAddress address;
        try {
            address = InetAddress.getAllByName(dockerHost)[0];
        } catch (UnknownHostException e) {
            throw new EnvironmentException("cannot resolve the Docker host " + dockerHost, e);
        }
        if (address.isLoopbackAddress()) {
            return new DockerRoute(Server.LOOPBACK, Server.LOOPBACK);
        }
        if (dockerDesktop) {
            // Docker Desktop forwards this name to the host's loopback.
            return new DockerRoute(Server.LOOPBACK, "host.docker.internal");
        }
        if (!address.isSiteLocalAddress()) {
            throw new EnvironmentException(
                    "the Docker host %s has no private address, and a private server is never published on a public one. Use --mysql-url, --postgresql-url and --redis-url."
                            .formatted(dockerHost));
        }
        return new DockerRoute(address.getHostAddress(), address.getHostAddress());
    }
}
