package io.lockbench.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.report.TextReport;
import io.lockbench.app.bootstrap.EnvironmentInfo;
import io.lockbench.app.bootstrap.FatalErrors;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.InvalidInputException;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The CLI entry point. Parses the arguments, and maps every failure to a message and an exit code. */
@Command(
        name = "lockbench",
        description = {
            "Measures which concurrency control keeps the data consistent, how fast it is, and whether it stalls other reads.",
            "With no command, it runs the scenario 'bleed'."
        },
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        usageHelpWidth = TextReport.WIDTH,
        subcommands = {
            RunCommand.class,
            ExploreCommand.class,
            InitCommand.class,
            ListCommand.class,
            ShowCommand.class,
            ReportCommand.class,
            CompareCommand.class,
            ServeCommand.class,
            DoctorCommand.class,
            LeftoversCommand.class,
            SchemaCommand.class,
            CompletionCommand.class
        },
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:The command succeeded, and all expectations passed.",
            "1:An expectation failed, an audit or over 1%% of the requests failed unexpectedly, or compare found a regression.",
            "2:Invalid input.",
            "3:Too little evidence: an inconclusive audit, too few valid trials, or a failure of the environment.",
            "130:Interrupted."
        })
public final class Main {
    private static final String LOG_LEVEL_PROPERTY = "lockbench.log";

    public static void main(String[] arguments) {
        // Vert.x uses java.util.logging by default.
        System.setProperty("vertx.logger-delegate-factory-class-name", "io.vertx.core.logging.SLF4JLogDelegateFactory");
        PrintWriter err = new PrintWriter(System.err, true, UTF_8);
        FatalErrorWatchdog.startWatching(err);
        int exitCode = executeCommand(new PrintWriter(System.out, true, UTF_8), err, arguments);
        System.exit(FatalErrors.getFirstError().isDone() ? ExitCodes.ENVIRONMENT : exitCode);
    }

    static int executeCommand(PrintWriter out, PrintWriter err, String... arguments) {
        CommandLine cli = new CommandLine(new Main())
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((e, _) -> reportUsageError(e, err))
                .setExecutionExceptionHandler((e, _, _) -> reportFailure(e, err));
        try {
            return cli.execute(CommandArguments.normalizeArguments(List.of(arguments), cli));
        } catch (InvalidInputException | Error e) {
            return reportFailure(e, err);
        }
    }

    @Option(
            names = "--verbose",
            scope = ScopeType.INHERIT,
            description = "Show the logs of libraries and servers, and stack traces.")
    void setVerbose(boolean verbose) {
        if (verbose) {
            System.setProperty(LOG_LEVEL_PROPERTY, "INFO");
        }
    }

    private static int reportUsageError(ParameterException e, PrintWriter err) {
        printError(String.valueOf(e.getMessage()), err);
        if (!CommandLine.UnmatchedArgumentException.printSuggestions(e, err)) {
            err.println("See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        }
        return ExitCodes.INVALID_INPUT;
    }

    /** Prints the failure, and returns its exit code. */
    static int reportFailure(Throwable e, PrintWriter err) {
        printError(EnvironmentException.describeFailure(e), err);
        if (System.getProperty(LOG_LEVEL_PROPERTY) != null) {
            e.printStackTrace(err);
        }
        return e instanceof InvalidInputException ? ExitCodes.INVALID_INPUT : ExitCodes.ENVIRONMENT;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"LockBench " + EnvironmentInfo.getVersion()};
        }
    }

    static void printError(String message, PrintWriter err) {
        err.println("lockbench: " + TextReport.replaceControlCharacters(ServerUrl.redactCredentials(message)));
    }
}
