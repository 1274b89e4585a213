package io.lockbench.app.web;

import io.lockbench.domain.workload.Deployment;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The options of the {@code serve} command.
 *
 * @param token the required bearer token, or null to accept any local client
 */
public record ServeSettings(
        InetAddress address,
        int port,
        @Nullable String token,
        Deployment.Threads threads,
        Path resultsDirectory,
        Duration shopIdleTimeout) {
    @Override
    public String toString() {
        return "serving on " + address;
    }
}
