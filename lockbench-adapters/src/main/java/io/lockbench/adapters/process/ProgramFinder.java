package io.lockbench.adapters.process;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a supported version of a program in the search path, in PostgreSQL's usual directories or in the launcher's conda environment.
 *
 * @param postgreSqlDirectoryFormats directories with %s in place of the major version
 * @param executableSuffix ".exe" on Windows, and otherwise empty
 * @param installer the launcher's install-program script
 */
public record ProgramFinder(
        List<String> directories,
        List<String> postgreSqlDirectoryFormats,
        String executableSuffix,
        @Nullable String installer) {
    private static final Duration VERSION_TIMEOUT = Duration.ofSeconds(20);
    private static final Duration INSTALL_TIMEOUT = Duration.ofMinutes(30);

    private static final List<String> POSTGRESQL_DIRECTORY_FORMATS = List.of(
            "/usr/lib/postgresql/%s/bin",
            "/usr/pgsql-%s/bin",
            "/opt/homebrew/opt/postgresql@%s/bin",
            "/usr/local/opt/postgresql@%s/bin",
            "/home/linuxbrew/.linuxbrew/opt/postgresql@%s/bin",
            "/Applications/Postgres.app/Contents/Versions/%s/bin");

    private static final int MIN_POSTGRESQL_VERSION = 15;
    private static final int MAX_POSTGRESQL_VERSION = 40;

    /** The version in scripts/postgresql-environment.yml. The installer takes precedence over older versions. */
    private static final int INSTALLER_POSTGRESQL_VERSION = 18;

    // Runs the installer in a process group of its own, and kills the group when the input from this JVM closes.
    private static final String GROUP_WATCHDOG = """
            exec 3<&0 4>&2 2>/dev/null
            set -m
            "$@" </dev/null 2>&4 3<&- 4>&- &
            group=$!
            (read -r _ <&3; kill -9 -- "-$group") >/dev/null 4>&- &
            wait "$group"
            """;

    public static ProgramFinder fromEnvironment() {
        List<String> directories = new ArrayList<>(
                List.of(requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator)));
        // Debian keeps servers in a directory that is not on a user's PATH.
        directories.add("/usr/sbin");

        return new ProgramFinder(
                directories,
                POSTGRESQL_DIRECTORY_FORMATS,
                Processes.IS_WINDOWS ? ".exe" : "",
                System.getenv("LOCKBENCH_INSTALLER"));
    }

    /** Returns the installation that a run would try first, or empty if it would need the installer. Installs nothing. */
    public Optional<Program.Installation> findInstalled(Program program) {
        return listCandidates(
                        program,
                        !canInstall(),
                        "--no-install",
                        program.getNames().getFirst())
                .stream()
                .flatMap(candidate -> candidate.get().stream())
                .findFirst();
    }

    /** Returns lazy lookups in order of preference. One of them installs the program if necessary. */
    List<Supplier<Optional<Program.Installation>>> listCandidates(Program program) {
        return listCandidates(program, true, program.getNames().getFirst());
    }

    private List<Supplier<Optional<Program.Installation>>> listCandidates(
            Program program, boolean includesOlderVersions, String... installerArguments) {
        List<Path> preferredPaths = findProgramExecutables(program, INSTALLER_POSTGRESQL_VERSION);
        List<Path> paths =
                includesOlderVersions ? findProgramExecutables(program, MIN_POSTGRESQL_VERSION) : preferredPaths;
        List<Supplier<Optional<Program.Installation>>> candidates = new ArrayList<>();
        paths.forEach(path -> candidates.add(() -> inspectExecutable(program, path)));
        // preferredPaths is a prefix of paths.
        candidates.add(preferredPaths.size(), () -> runInstaller(program, installerArguments));
        return candidates;
    }

    /** Searches {@code directories}, and for PostgreSQL then its usual directories, newest version first. */
    private List<Path> findProgramExecutables(Program program, int minPostgreSqlVersion) {
        List<String> searchPath = new ArrayList<>(directories);
        if (program == Program.POSTGRES) {
            for (int version = MAX_POSTGRESQL_VERSION; version >= minPostgreSqlVersion; version--) {
                for (String format : postgreSqlDirectoryFormats) {
                    searchPath.add(format.formatted(version));
                }
            }
        }
        return findExecutables(searchPath, program.getNames());
    }

    /** Returns whether the launcher can install a missing program. */
    public boolean canInstall() {
        return installer != null
                && !findExecutables(List.of("micromamba", "mamba", "conda")).isEmpty();
    }

    /** Returns the executables that match {@code names}, deduplicated by real path. */
    List<Path> findExecutables(List<String> names) {
        return findExecutables(directories, names);
    }

    private List<Path> findExecutables(List<String> searchPath, List<String> names) {
        Map<Path, Path> byRealPath = new LinkedHashMap<>();
        for (String directory : searchPath) {
            for (String name : names) {
                try {
                    Path path = Path.of(directory, name + executableSuffix);
                    if (!directory.isEmpty() && Files.isRegularFile(path) && Files.isExecutable(path)) {
                        byRealPath.putIfAbsent(path.toRealPath(), path);
                    }
                } catch (InvalidPathException | IOException e) {
                    // A shell also skips a malformed or unreadable PATH entry.
                }
            }
        }
        return List.copyOf(byRealPath.values());
    }

    private Optional<Program.Installation> runInstaller(Program program, String... arguments) {
        if (installer == null) {
            return Optional.empty();
        }
        List<String> command = new ArrayList<>(List.of("bash", "-c", GROUP_WATCHDOG, "lockbench-installer", installer));
        command.addAll(List.of(arguments));
        return Processes.readOutput(command, INSTALL_TIMEOUT)
                .flatMap(path -> inspectExecutable(program, Path.of(path)));
    }

    private Optional<Program.Installation> inspectExecutable(Program program, Path path) {
        return Processes.readOutput(List.of(path.toString(), "--version"), VERSION_TIMEOUT)
                .filter(program::supportsVersion)
                .map(version -> new Program.Installation(path, version))
                .filter(installation -> !installation.isMariaDb() || hasMariaDbTools());
    }

    /** Desktop systems often have only MariaDB's core package, which cannot create a data directory. */
    private boolean hasMariaDbTools() {
        return Stream.of("mariadb-install-db", "my_print_defaults")
                .noneMatch(tool -> findExecutables(List.of(tool)).isEmpty());
    }
}
