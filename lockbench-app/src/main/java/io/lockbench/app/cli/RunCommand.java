package io.lockbench.app.cli;

import io.lockbench.adapters.http.Instance;
import io.lockbench.adapters.process.ServerChoice;
import io.lockbench.adapters.scenario.Overrides;
import io.lockbench.app.bootstrap.BuiltInScenarios;
import io.lockbench.app.bootstrap.ScenarioLauncher;
import io.lockbench.domain.Formats;
import io.lockbench.domain.experiment.Plan;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Run a scenario and write its reports.", sortOptions = false)
final class RunCommand extends ScenarioCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "SCENARIO|FILE",
            completionCandidates = CompletionCommand.ScenarioNames.class,
            description = "A name from 'lockbench list', or a YAML file. Default: bleed.")
    private String scenarioNameOrPath = BuiltInScenarios.DEFAULT;

    @Option(
            names = "--strategy",
            split = ",",
            paramLabel = "NAME",
            completionCandidates = CompletionCommand.StrategyNames.class,
            description = "Run these strategies only.")
    private List<String> strategies = new ArrayList<>();

    @Option(
            names = "--limit",
            paramLabel = "LIMIT",
            description = "Search for the highest rate within limits such as 'write_p99_ms <= 200'.")
    private List<String> limits = new ArrayList<>();

    @Option(
            names = "--instance",
            split = ",",
            paramLabel = "URL",
            description = "Use apps that are already running, with any token in LOCKBENCH_TOKEN.")
    private List<String> instanceUrls = new ArrayList<>();

    @Override
    String getScenarioArgument() {
        return scenarioNameOrPath;
    }

    @Override
    public Integer call() {

        String token = ServerOptions.getOptionOrVariable(null, "LOCKBENCH_TOKEN")
                .orElse("")
                .strip();
        List<Instance> remoteInstances =
                instanceUrls.stream().map(url -> Instance.parseUrl(url, token)).toList();
        boolean keepsInstanceCount = remoteInstances.size() < 2
                || Stream.concat(settingOverrides.stream(), variedSettings.stream())
                        .anyMatch(assignment -> assignment.startsWith("instances="));
        List<String> settings = keepsInstanceCount
                ? settingOverrides
                : Stream.concat(settingOverrides.stream(), Stream.of("instances=" + remoteInstances.size()))
                        .toList();
        BuiltInScenarios.checkRunnable(scenarioNameOrPath);
        Scenario resolvedScenario = resolveScenarioSource()
                .resolveScenario(Overrides.fromOptions(strategies, settings, variedSettings)
                        .withLimits(limits));
        ServerChoice choice = chooseServers(resolvedScenario);
        ScenarioLauncher.checkScenario(resolvedScenario, choice, remoteInstances, getScenarioDirectory());
        Result initialResult = Result.createInitial(resolvedScenario);
        return executeRun(
                initialResult,
                choice,
                formatIntroduction(resolvedScenario),
                (servers, outputDirectory, progress, cancelled) -> new ScenarioLauncher(
                                servers, remoteInstances, getScenarioDirectory())
                        .runScenario(initialResult, outputDirectory, progress, cancelled));
    }

    private static String formatIntroduction(Scenario scenario) {
        String variantCountText = Formats.formatCount(scenario.variants().size(), "variant");
        return scenario.isSearch()
                ? "Searching %s for the highest safe rate of %s, in about 12 trials each."
                        .formatted(scenario.name(), variantCountText)
                : "Running %s: %s, %s each, in about %s."
                        .formatted(
                                scenario.name(),
                                variantCountText,
                                Formats.formatCount(scenario.repeats(), "trial"),
                                ProgressPrinter.formatApproximateDuration(new Plan(scenario).estimateRemainingTime()));
    }
}
