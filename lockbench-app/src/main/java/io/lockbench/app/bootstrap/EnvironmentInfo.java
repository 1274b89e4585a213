package io.lockbench.app.bootstrap;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.process.Servers;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Collects the environment properties stored in a result: LockBench version, JVM, OS and core count. */
public final class EnvironmentInfo {
    private EnvironmentInfo() {}

    public static String getVersion() {
        return requireNonNullElse(EnvironmentInfo.class.getPackage().getImplementationVersion(), "unpackaged");
    }

    static Map<String, String> collectProperties() {
        Map<String, String> properties = new LinkedHashMap<>();
        properties.put("lockbench", getVersion());
        properties.put("java", Runtime.version() + " (" + System.getProperty("java.vendor") + ")");
        properties.put(
                "os",
                Stream.of("os.name", "os.version", "os.arch")
                        .map(System::getProperty)
                        .collect(joining(" ")));
        properties.put("cores", String.valueOf(Runtime.getRuntime().availableProcessors()));
        return properties;
    }

    /** Returns the host properties, plus {@code serverSettings} and the origin of each server. Omits a running database that has no entry in {@code serverSettings}, because it was not used. */
    public static Map<String, String> collectProperties(Servers servers, Map<String, String> serverSettings) {
        Map<String, String> properties = collectProperties();
        properties.putAll(serverSettings);
        properties.putAll(servers.describeOrigins());
        for (DatabaseEngine engine : DatabaseEngine.values()) {
            if (serverSettings.keySet().stream().noneMatch(name -> name.startsWith(engine.getKey() + "."))) {
                properties.remove(engine.getKey() + ".server");
            }
        }
        return properties;
    }

    /** Returns the host properties, and the settings of the databases at {@code adminUrls}. */
    static Map<String, String> collectDatabaseProperties(Servers servers, List<ServerUrl> adminUrls) {
        Map<String, String> serverSettings = new LinkedHashMap<>();
        adminUrls.forEach(url -> serverSettings.putAll(Databases.readSettings(url)));
        return collectProperties(servers, serverSettings);
    }
}
