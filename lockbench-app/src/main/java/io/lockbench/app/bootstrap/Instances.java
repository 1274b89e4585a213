package io.lockbench.app.bootstrap;

import static java.util.stream.Collectors.toMap;

import io.lockbench.adapters.Json;
import io.lockbench.adapters.Secrets;
import io.lockbench.adapters.http.Instance;
import io.lockbench.adapters.process.AppProcess;
import io.lockbench.adapters.process.RestartableProcess;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.workload.Deployment;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The app processes of one run. They are reused across trials, so that each trial runs JIT-compiled code. */
final class Instances implements AutoCloseable {
    // A string, not a class literal: the web package depends on this package, and the reverse would be a cycle.
    private static final String MAIN_CLASS = "io.lockbench.app.web.InstanceMain";

    private final String token = Secrets.generateSecret();
    private final Map<Deployment.Threads, List<AppProcess>> processes = new EnumMap<>(Deployment.Threads.class);

    /** Starts the processes that {@code scenario} needs, without waiting until they are ready. */
    void launchProcesses(Scenario scenario) {
        for (Variant variant : scenario.variants()) {
            Settings settings = variant.settings();
            while (settings.getVia() == Deployment.Via.HTTP
                    && getProcesses(settings.getThreads()).size() < settings.getInstanceCount()) {
                getProcesses(settings.getThreads())
                        .add(new AppProcess(MAIN_CLASS, settings.getThreads().name()));
            }
        }
    }

    void sendRoutes(Routes routes) {
        String setupJson = Json.MAPPER.writeValueAsString(new InstanceSetup(
                token,
                routes,
                System.getProperties().stringPropertyNames().stream()
                        .filter(name -> name.startsWith("javax.net.ssl."))
                        .collect(toMap(name -> name, System::getProperty))));
        processes.values().forEach(processGroup -> processGroup.forEach(process -> process.sendLine(setupJson)));
    }

    List<Instance> getInstances(Settings settings) {
        return getProcesses(settings.getThreads()).stream()
                .limit(settings.getInstanceCount())
                .map(process -> Instance.createOnLoopback(process.awaitPort(), token))
                .toList();
    }

    RestartableProcess getProcess(Settings settings, int instanceIndex) {
        return getProcesses(settings.getThreads()).get(instanceIndex).getProcess();
    }

    private List<AppProcess> getProcesses(Deployment.Threads threads) {
        return processes.computeIfAbsent(threads, _ -> new ArrayList<>());
    }

    @Override
    public void close() {
        processes.values().forEach(processGroup -> processGroup.forEach(AppProcess::close));
    }
}
