package io.lockbench.app.web;

import io.lockbench.adapters.http.RemoteAdmin.Info;
import io.lockbench.adapters.process.Servers;
import io.lockbench.app.bootstrap.EnvironmentInfo;
import io.lockbench.app.bootstrap.ShopRepository;
import io.lockbench.domain.workload.Deployment;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Describes this instance and its servers. Reads each server's settings once, so they stay available if it exits. */
final class InstanceInfo {
    private final Deployment.Threads threads;
    private final Servers servers;
    private final ShopRepository shops;
    private final Map<String, String> redisSettings;
    private final Map<DatabaseEngine, Map<String, String>> settingsByEngine = new ConcurrentHashMap<>();

    InstanceInfo(Deployment.Threads threads, Servers servers, ShopRepository shops) {
        this.threads = threads;
        this.servers = servers;
        this.shops = shops;
        this.redisSettings = shops.readRedisSettings();
        shops.listEngines().forEach(this::getSettings);
    }

    /** Includes the databases of {@code engines}, which are started if necessary, or, if it is empty, all that shops have used. */
    Info describeInstance(List<DatabaseEngine> engines) {
        Map<String, String> settings = new LinkedHashMap<>();
        (engines.isEmpty() ? shops.listEngines() : engines).forEach(engine -> settings.putAll(getSettings(engine)));
        settings.putAll(redisSettings);
        return new Info(threads, EnvironmentInfo.collectProperties(servers, settings));
    }

    private Map<String, String> getSettings(DatabaseEngine engine) {
        return settingsByEngine.computeIfAbsent(engine, shops::readDatabaseSettings);
    }
}
