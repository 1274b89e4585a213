package io.lockbench.app.bootstrap;

import java.util.Map;

/**
 * The configuration that a child instance reads from standard input after the servers have started.
 *
 * @param tlsProperties the {@code javax.net.ssl} system properties, which select the trusted certificates
 */
public record InstanceSetup(String token, Routes routes, Map<String, String> tlsProperties) {
    @Override
    public String toString() {
        return "instance setup for " + routes;
    }
}
