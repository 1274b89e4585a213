package io.lockbench.app.bootstrap;

import io.lockbench.adapters.http.Instance;
import io.lockbench.adapters.process.ProcessCpuMeter;
import io.lockbench.adapters.process.ServerChoice;
import io.lockbench.adapters.process.Servers;
import io.lockbench.adapters.result.RunDirectory;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.application.ExplorationProvider;
import io.lockbench.domain.application.ExploreScenario;
import io.lockbench.domain.application.ProgressListener;
import io.lockbench.domain.application.ProgressStep;
import io.lockbench.domain.application.RunScenario;
import io.lockbench.domain.application.WorkloadProvider;
import io.lockbench.domain.experiment.Plan;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.explore.ExploreSettings;
import io.lockbench.domain.explore.Interleaving;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.SqlSpec;
import io.lockbench.domain.workload.StockSpec;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Runs a scenario on {@code servers}, from starting the instances to writing the reports. If {@code remoteInstances} is not
 * empty, uses those instances and starts no process.
 *
 * @param scenarioDirectory the working directory of a scenario's commands
 */
public record ScenarioLauncher(Servers servers, List<Instance> remoteInstances, Path scenarioDirectory) {
    /** Short, because the data of a private server is deleted when that server stops. */
    private static final Duration PRIVATE_CLEANUP_TIMEOUT = Duration.ofMillis(1_500);

    private static final Duration SHARED_CLEANUP_TIMEOUT = Duration.ofSeconds(15);

    /** Throws {@link InvalidInputException} if {@code scenario} cannot run in this environment. Starts no process. */
    public static void checkScenario(
            Scenario scenario, ServerChoice choice, List<Instance> remoteInstances, Path scenarioDirectory) {
        if (!remoteInstances.isEmpty()) {
            RemoteStockWorkloadProvider.checkScenario(scenario, remoteInstances);
        }
        Network.checkScenario(scenario, choice);
        ServiceWorkloadProvider.checkScenario(scenario, choice, scenarioDirectory);
    }

    /**
     * Runs the scenario. Saves the result after each trial, so that completed trials persist if the process is killed.
     */
    public RunOutcome runScenario(
            Result initialResult,
            RunDirectory outputDirectory,
            ProgressListener progress,
            CompletableFuture<?> cancelled) {
        Scenario scenario = initialResult.scenario();
        boolean hasExternalTarget = usesSharedServers(scenario)
                || servers.getChoice().source() == ServerChoice.Source.DOCKER
                || scenario.getWorkload().findUrl().isPresent();
        CompletableFuture<RuntimeException> processFailure =
                servers.getFailure().thenApply(failure -> failure);
        return createSupervisor(initialResult, outputDirectory, progress)
                .superviseRun(
                        resultConsumer -> {
                            try (WorkloadProvider provider =
                                    openProvider(scenario, outputDirectory, progress, processFailure)) {
                                new RunScenario(provider, new ProcessCpuMeter(hasExternalTarget), progress)
                                        .runScenario(initialResult, resultConsumer);
                            }
                        },
                        cancelled,
                        processFailure);
    }

    /** Throws {@link InvalidInputException} if {@code scenario} cannot be explored. Starts no process. */
    public static void checkExploration(Scenario scenario, ServerChoice choice, Path scenarioDirectory) {
        for (Variant variant : scenario.variants()) {
            ExploreSettings settings = variant.settings().getExploreOrDefault();
            switch (variant.settings().workload()) {
                case SqlSpec spec -> SqlExplorationProvider.checkSettings(spec, settings);
                case ServiceSpec spec -> ServiceExplorationProvider.checkSettings(spec, settings);
                case StockSpec _ ->
                    throw new InvalidInputException(
                            "%s compares built-in strategies, but explore needs your sql or a service that it starts. Try 'lockbench explore coupon'"
                                    .formatted(scenario.name()));
            }
        }
        ServiceWorkloadProvider.checkScenario(scenario, choice, scenarioDirectory);
    }

    /** Explores the scenario, or runs only {@code replay} if it is not null. Saves the result as it changes. */
    public RunOutcome exploreScenario(
            Result initialResult,
            @Nullable Interleaving replay,
            RunDirectory outputDirectory,
            ProgressListener progress,
            CompletableFuture<?> cancelled) {
        CompletableFuture<RuntimeException> processFailure =
                servers.getFailure().thenApply(failure -> failure);
        return createSupervisor(initialResult, outputDirectory, progress)
                .superviseRun(
                        resultConsumer -> {
                            progress.onStepStarted(new ProgressStep.ServerStart(), Duration.ZERO);
                            try (ExplorationProvider provider = openExplorationProvider(
                                    initialResult.scenario(), outputDirectory, processFailure)) {
                                new ExploreScenario(provider, progress, initialResult, resultConsumer)
                                        .exploreVariants(replay);
                            }
                        },
                        cancelled,
                        processFailure);
    }

    private ExplorationProvider openExplorationProvider(
            Scenario scenario, RunDirectory outputDirectory, CompletableFuture<RuntimeException> processFailure) {
        if (!scenario.getWorkload().isStartedService()) {
            return new SqlExplorationProvider(servers, scenario);
        }
        ServiceExplorationProvider provider = new ServiceExplorationProvider(
                servers, scenario, scenarioDirectory, outputDirectory.path(), processFailure);
        return Cleanup.undoOnFailure(provider::close, () -> {
            provider.startServices();
            return provider;
        });
    }

    private boolean usesSharedServers(Scenario scenario) {
        return !remoteInstances.isEmpty()
                || scenario.listEngines().stream().anyMatch(servers.getChoice().listExternalEngines()::contains)
                || servers.getChoice().redis() != null;
    }

    private RunSupervisor createSupervisor(
            Result initialResult, RunDirectory outputDirectory, ProgressListener progress) {
        return usesSharedServers(initialResult.scenario())
                ? new RunSupervisor(
                        initialResult, outputDirectory, SHARED_CLEANUP_TIMEOUT, progress::reportIncompleteCleanup)
                : new RunSupervisor(initialResult, outputDirectory, PRIVATE_CLEANUP_TIMEOUT, () -> {});
    }

    /** {@code processFailure} is completed when a started service exits by itself. */
    private WorkloadProvider openProvider(
            Scenario scenario,
            RunDirectory outputDirectory,
            ProgressListener progress,
            CompletableFuture<RuntimeException> processFailure) {
        Runnable reportServerStart = () ->
                progress.onStepStarted(new ProgressStep.ServerStart(), new Plan(scenario).estimateRemainingTime());
        return switch (scenario.getWorkload()) {
            case ServiceSpec spec -> {
                List<DatabaseEngine> checkEngines = ServiceWorkloadProvider.listCheckEngines(scenario);
                if (!checkEngines.isEmpty() || spec.isStartedService()) {
                    reportServerStart.run();
                    checkEngines.forEach(servers::getDatabase);
                }
                ServiceHost host = spec.isStartedService()
                        ? new StartedServiceHost(
                                scenario, servers, scenarioDirectory, outputDirectory.path(), processFailure, _ -> null)
                        : new ExternalServiceHost();
                yield Cleanup.undoOnFailure(host::close, () -> {
                    host.startServices();
                    return new ServiceWorkloadProvider(scenario, servers, scenarioDirectory, host);
                });
            }
            case StockSpec _
            when !remoteInstances.isEmpty() -> new RemoteStockWorkloadProvider(remoteInstances, scenario);
            case StockSpec _ -> {
                reportServerStart.run();
                yield StockWorkloadProvider.startProvider(servers, scenario);
            }
            case SqlSpec _ -> {
                reportServerStart.run();
                yield SqlWorkloadProvider.createValidated(servers, scenario);
            }
        };
    }
}
