package io.lockbench.app.cli;

import com.sun.management.UnixOperatingSystemMXBean;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.process.Program;
import io.lockbench.adapters.process.ProgramFinder;
import io.lockbench.adapters.process.ServerChoice;
import io.lockbench.adapters.process.Servers;
import io.lockbench.adapters.redis.RedisServer;
import io.lockbench.app.bootstrap.Databases;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Formats;
import java.lang.management.ManagementFactory;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "doctor", description = "Check the prerequisites on this machine, and print how to fix each problem.")
final class DoctorCommand extends Subcommand {
    /** Each in-flight order and each pending read uses one socket. */
    private static final long RECOMMENDED_OPEN_FILE_LIMIT = 20_000;

    @Mixin
    private ServerOptions serverOptions = new ServerOptions();

    private final ProgramFinder finder = ProgramFinder.fromEnvironment();
    private boolean hasBlockingProblem;

    @Override
    public Integer call() {
        ServerChoice choice = serverOptions.toServerChoice();
        printCheck("ok", "Java", Runtime.version() + " in " + System.getProperty("java.home"));
        checkServer("MySQL", Program.MYSQLD, choice.mysql(), choice, DoctorCommand::readDatabaseVersion);
        checkServer("PostgreSQL", Program.POSTGRES, choice.postgresql(), choice, DoctorCommand::readDatabaseVersion);
        checkServer("Redis", Program.REDIS_SERVER, choice.redis(), choice, url -> {
            try (RedisServer server = new RedisServer(url)) {
                return server.readSettings().getOrDefault("redis.version", "unavailable");
            }
        });
        finder.findInstalled(Program.K6)
                .ifPresentOrElse(
                        installation -> printCheck("ok", "k6", describeProgram(installation)),
                        () -> printCheck(
                                "note",
                                "k6",
                                "Not found. Only the sweep scripts require it. "
                                        + (finder.canInstall()
                                                ? "The first sweep installs it."
                                                : "Install " + Program.K6.getRequirement() + ".")));
        int coreCount = Runtime.getRuntime().availableProcessors();
        printCheck(
                coreCount < 2 ? "note" : "ok",
                "Cores",
                coreCount
                        + (coreCount < 2 ? ". Schedule lag will often invalidate trials. Use at least 2 cores." : ""));
        if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix) {
            long openFileLimit = unix.getMaxFileDescriptorCount();
            printCheck(
                    openFileLimit < RECOMMENDED_OPEN_FILE_LIMIT ? "note" : "ok",
                    "Open files",
                    Formats.formatCount(openFileLimit)
                            + (openFileLimit < RECOMMENDED_OPEN_FILE_LIMIT
                                    ? ". Each writer and pending read uses one file descriptor. For large storms, raise the hard limit (ulimit -n)."
                                    : ""));
        }
        getOut().println(
                        hasBlockingProblem
                                ? "LockBench cannot run until each FAIL is fixed."
                                : "LockBench can run here.");
        return hasBlockingProblem ? ExitCodes.ENVIRONMENT : ExitCodes.OK;
    }

    private static String readDatabaseVersion(ServerUrl url) {
        return Databases.readSettings(url).getOrDefault(url.getEngine().getKey() + ".version", "unavailable");
    }

    private void checkServer(
            String name,
            Program program,
            @Nullable ServerUrl externalUrl,
            ServerChoice choice,
            Function<ServerUrl, String> versionReader) {
        if (externalUrl != null) {
            try {
                printCheck("ok", name, versionReader.apply(externalUrl) + ", external, at " + externalUrl);
            } catch (EnvironmentException e) {
                printCheck("FAIL", name, e.getMessage() + ". Check its URL.");
            }
            return;
        }
        boolean allowsLocalProgram = choice.source() != ServerChoice.Source.DOCKER;
        Optional<Program.Installation> installation =
                allowsLocalProgram ? finder.findInstalled(program) : Optional.empty();
        if (installation.isPresent()) {
            printCheck("ok", name, describeProgram(installation.get()));
        } else if (allowsLocalProgram && finder.canInstall()) {
            printCheck("note", name, "Not found. The first run that needs it installs it from conda-forge.");
        } else if (choice.source() != ServerChoice.Source.LOCAL && Servers.isDockerAvailable()) {
            printCheck("note", name, "It will run in Docker, which does not support faults that kill the server.");
        } else {
            String remedy = allowsLocalProgram
                    ? "Install " + program.getRequirement()
                            + ", or micromamba, or Docker. Or specify an external server with --"
                            + name.toLowerCase(Locale.ROOT) + "-url."
                    : "Start Docker, or omit --services docker.";
            if (program == Program.POSTGRES) {
                printCheck("note", name, "Not found. Only database.engine=postgresql requires it. " + remedy);
            } else {
                printCheck("FAIL", name, remedy);
            }
        }
    }

    private static String describeProgram(Program.Installation installation) {
        return Pattern.compile("(?<=Ver |v=| v|PostgreSQL\\) )\\d\\S*")
                        .matcher(installation.version())
                        .results()
                        .findFirst()
                        .map(MatchResult::group)
                        .orElse("")
                + " in " + installation.path();
    }

    private void printCheck(String status, String checkName, String message) {
        hasBlockingProblem |= status.equals("FAIL");
        getOut().println("%-5s %-11s %s".formatted(status, checkName, message));
    }
}
