package io.lockbench.adapters.process;

import io.lockbench.adapters.ServerUrl;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A server that is ready for connections.
 *
 * @param origin how the server was provided, as shown in reports
 * @param process null unless the server is a child process of LockBench
 */
public record Server(
        ServerUrl url,
        String origin,
        Runnable stop,
        @Nullable RestartableProcess process) {
    static final String LOOPBACK = "127.0.0.1";

    /** With the binary log on, an account without SUPER needs this to create triggers and functions. */
    static final String TRUST_FUNCTION_CREATORS = "--loose-log-bin-trust-function-creators=1";

    static final String POSTGRESQL_USER = "lockbench";

    /** Durability is left at the server's defaults. */
    static final List<String> POSTGRESQL_OPTIONS = List.of(
            "--max_connections=1100",
            // A crashed backend is then reported as an unexpected exit, and not hidden by an automatic recovery.
            "--restart_after_crash=off",
            // For this setting, LOG ranks above ERROR. A storm can cause thousands of expected errors per second.
            "--log_min_messages=log",
            "--log_min_error_statement=panic",
            "--log_checkpoints=off");

    static ServerUrl createPostgreSqlUrl(String host, int port, String password) {
        return new ServerUrl(
                "postgresql", host, port, POSTGRESQL_USER, password, "postgres", Map.of("sslmode", "disable"));
    }

    static ServerUrl createMySqlUrl(String host, int port, String user, String password) {
        // The server is private and on loopback, so there is no man-in-the-middle risk.
        return new ServerUrl(
                "mysql",
                host,
                port,
                user,
                password,
                "lockbench",
                Map.of("sslMode", "DISABLED", "allowPublicKeyRetrieval", "true"));
    }

    static ServerUrl createRedisUrl(String host, int port, String password) {
        return new ServerUrl("redis", host, port, "", password, "", Map.of());
    }
}
