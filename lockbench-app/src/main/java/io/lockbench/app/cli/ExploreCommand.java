package io.lockbench.app.cli;

import io.lockbench.adapters.process.ServerChoice;
import io.lockbench.adapters.scenario.Overrides;
import io.lockbench.app.bootstrap.ScenarioLauncher;
import io.lockbench.domain.Formats;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.explore.Interleaving;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "explore",
        description = "Try every interleaving of a few requests, and show the shortest one that breaks.",
        sortOptions = false)
final class ExploreCommand extends ScenarioCommand {
    @Parameters(
            paramLabel = "SCENARIO|FILE",
            completionCandidates = CompletionCommand.ScenarioNames.class,
            description = "A sql scenario from 'lockbench list', or a YAML file.")
    private String scenarioNameOrPath = "";

    @Option(names = "--replay", paramLabel = "SCHEDULE", description = "Run only this schedule, as a report prints it.")
    private @Nullable String replayText;

    @Override
    String getScenarioArgument() {
        return scenarioNameOrPath;
    }

    @Override
    public Integer call() {
        Interleaving replay = replayText == null ? null : Interleaving.parse(replayText);
        Scenario scenario = resolveScenarioSource()
                .resolveExploration(Overrides.fromOptions(List.of(), settingOverrides, variedSettings), replay);
        ServerChoice choice = chooseServers(scenario).withoutDurability();
        ScenarioLauncher.checkExploration(scenario, choice, getScenarioDirectory());
        Result initialResult = Result.createInitialExploration(scenario);
        return executeRun(
                initialResult,
                choice,
                "Exploring %s: %s."
                        .formatted(
                                scenario.name(),
                                Formats.formatCount(scenario.variants().size(), "variant")),
                (servers, outputDirectory, progress, cancelled) -> new ScenarioLauncher(
                                servers, List.of(), getScenarioDirectory())
                        .exploreScenario(initialResult, replay, outputDirectory, progress, cancelled));
    }
}
