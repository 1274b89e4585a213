package io.lockbench.app.cli;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.adapters.process.ServerChoice;
import io.lockbench.adapters.process.Servers;
import io.lockbench.adapters.report.JUnitReport;
import io.lockbench.adapters.result.RunDirectory;
import io.lockbench.adapters.result.WriterMark;
import io.lockbench.adapters.scenario.ScenarioSource;
import io.lockbench.app.bootstrap.BuiltInScenarios;
import io.lockbench.app.bootstrap.RunOutcome;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Names;
import io.lockbench.domain.analysis.RunAssessment;
import io.lockbench.domain.application.ProgressListener;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Scenario;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options and the steps that {@code run} and {@code explore} share. */
abstract class ScenarioCommand extends Subcommand {
    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Override a setting, such as pool.size=20.")
    List<String> settingOverrides = new ArrayList<>();

    @Option(names = "--vary", paramLabel = "KEY=V1,V2", description = "Run every variant with each value.")
    List<String> variedSettings = new ArrayList<>();

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "A new directory for the results. Default: results/<time>-<scenario>.")
    private @Nullable Path outputPath;

    @Option(
            names = "--junit",
            paramLabel = "FILE",
            description = "Also write the expectations and audits as JUnit XML.")
    private @Nullable Path junitPath;

    @Mixin
    private ServerOptions serverOptions = new ServerOptions();

    /** Runs a scenario on {@code servers}, until {@code cancelled} completes. */
    interface Launch {
        RunOutcome launchRun(
                Servers servers,
                RunDirectory outputDirectory,
                ProgressListener progress,
                CompletableFuture<?> cancelled);
    }

    abstract String getScenarioArgument();

    /** A built-in scenario takes precedence over a file with the same name; ./name selects the file. */
    final ScenarioSource resolveScenarioSource() {
        String argument = getScenarioArgument();
        boolean isFile = Names.findName(argument, BuiltInScenarios.ALL_NAMES).isEmpty()
                && (argument.matches(".*[./\\\\].*") || Files.exists(Path.of(argument)));
        return isFile ? ScenarioSource.readFile(Path.of(argument)) : BuiltInScenarios.getSource(argument);
    }

    final Path getScenarioDirectory() {
        return Path.of(getScenarioArgument()).toAbsolutePath().resolveSibling("");
    }

    final ServerChoice chooseServers(Scenario scenario) {
        ServerChoice choice = scenario.getWorkload().isStartedService()
                ? serverOptions.toPrivateServerChoice()
                : serverOptions.toServerChoice();
        serverOptions.checkEnginesUsed(scenario.listEngines());
        return choice;
    }

    /** Prints {@code introduction} and then the report, and returns the exit code. */
    final int executeRun(Result initialResult, ServerChoice choice, String introduction, Launch launch) {
        OutputFile junitFile = new OutputFile("--junit", junitPath);
        try (ShutdownSignal shutdownSignal = new ShutdownSignal()) {
            RunDirectory outputDirectory = outputPath == null
                    ? RunDirectory.createIn(Path.of("results"), initialResult)
                    : RunDirectory.createAt(outputPath, initialResult);
            getErr().println(introduction);
            // The report does not wait for the servers to stop.
            try (Servers servers = new Servers(choice)) {
                RunOutcome outcome;
                try (WriterMark _ = new WriterMark(outputDirectory);
                        ProgressPrinter progress = new ProgressPrinter(getErr())) {
                    outcome = launch.launchRun(servers, outputDirectory, progress, shutdownSignal.getShutdownFuture());
                } catch (InvalidInputException e) {
                    outputDirectory.deleteDirectory();
                    throw e;
                }
                printOutcome(outcome.assessment(), outputDirectory);
                return junitFile.writeAfterVerdict(
                        () -> JUnitReport.renderReport(outcome.assessment()), ExitCodes.fromOutcome(outcome), getErr());
            }
        }
    }

    private void printOutcome(RunAssessment assessment, RunDirectory outputDirectory) {
        Result result = assessment.result();
        if (result.isEmpty()) {
            outputDirectory.deleteDirectory();
            Main.printError(
                    requireNonNullElse(
                            result.error(),
                            result.isExploration()
                                    ? "interrupted before the first result."
                                    : "interrupted before any trial had finished."),
                    getErr());
        } else {
            printReport(assessment, outputDirectory);
        }
    }
}
