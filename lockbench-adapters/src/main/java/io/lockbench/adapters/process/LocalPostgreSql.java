package io.lockbench.adapters.process;

import io.lockbench.adapters.Secrets;
import io.lockbench.domain.EnvironmentException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Starts a private PostgreSQL from a local executable. */
final class LocalPostgreSql {
    /**
     * Releases what a killed server leaves behind, and then runs the remaining arguments, if any. A busy backend outlives
     * its postmaster and has its own session, so it is identified by its executable and working directory, which also
     * excludes zombies. Line 7 of postmaster.pid has the id of the System V shared memory segment.
     */
    private static final String RELEASE_SCRIPT = """
            cd "$1" || exit
            postgres=$2
            shift 2
            for process in /proc/[0-9]*; do
              while [ "$process/cwd" -ef data ] && [ "$process/exe" -ef "$postgres" ]; do
                kill -s KILL "${process#/proc/}" 2>/dev/null || break
              done
            done
            if [ -e data/postmaster.pid ]; then
              ipcrm -m "$(sed -n '7s/.* //p' data/postmaster.pid)" 2>/dev/null
              rm -f data/postmaster.pid
            fi
            export LC_ALL=C
            exec "$@"
            """;

    private final Path executable;
    private final boolean switchesUser = UnprivilegedUser.isRequired();

    private LocalPostgreSql(Path executable) {
        this.executable = executable;
    }

    static Server startServer(Program.Installation program, boolean durable, Consumer<ServerExit> exitListener) {
        LocalPostgreSql server;
        try {
            // The directory of a symbolic link may have no initdb, or one of another version.
            server = new LocalPostgreSql(program.path().toRealPath());
        } catch (IOException e) {
            throw new EnvironmentException("cannot resolve " + program.path(), e);
        }
        return LocalServers.startInDirectory(
                server.createDirectory(), directory -> server.startIn(directory, durable, exitListener));
    }

    private PrivateDirectory createDirectory() {
        if (!switchesUser) {
            return PrivateDirectory.createInCache("postgresql", this::createReleaseCommand);
        }
        UnprivilegedUser.checkCanExecute(executable);
        UnprivilegedUser.createCacheDirectory();
        return new PrivateDirectory(
                UnprivilegedUser.CACHE_DIRECTORY, "postgresql", UnprivilegedUser.HINT, this::createReleaseCommand);
    }

    private Server startIn(PrivateDirectory directory, boolean durable, Consumer<ServerExit> exitListener) {
        String password = Secrets.generateSecret();
        initializeCluster(directory, password);
        List<String> command = new ArrayList<>(createReleaseCommand(directory.getPath()));
        command.addAll(List.of(
                executable.toString(),
                "-D",
                directory.getPath().resolve("data").toString(),
                "--listen_addresses=" + Server.LOOPBACK,
                "--unix_socket_directories="));
        command.addAll(Server.POSTGRESQL_OPTIONS);
        if (!durable) {
            command.addAll(List.of("--fsync=off", "--synchronous_commit=off"));
        }
        if (!Processes.IS_WINDOWS) {
            // Files in /dev/shm would outlive a killed server. The preallocated memory avoids most disk-backed
            // segments.
            command.addAll(List.of("--dynamic_shared_memory_type=mmap", "--min_dynamic_shared_memory=64MB"));
        }
        return LocalServers.startOnFreePort(
                directory,
                exitListener,
                port -> Server.createPostgreSqlUrl(Server.LOOPBACK, port, password),
                port -> ChildProcess.startWithQuitWatchdog(
                        "postgres",
                        Processes.appendArguments(command, "--port=" + port),
                        line -> line.contains("ready to accept connections")));
    }

    private void initializeCluster(PrivateDirectory directory, String password) {
        Path passwordFile = directory.writeFile("password", Secrets.hashForPostgreSql(password));
        if (switchesUser) {
            UnprivilegedUser.transferOwnership(passwordFile);
            UnprivilegedUser.transferOwnership(directory.getPath());
        }
        List<String> command = Processes.appendArguments(
                createReleaseCommand(directory.getPath()),
                executable.resolveSibling("initdb").toString(),
                "--pgdata=" + directory.getPath().resolve("data"),
                "--username=" + Server.POSTGRESQL_USER,
                "--pwfile=" + passwordFile,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                // With C, lower() and ILIKE would ignore letters outside ASCII.
                "--lc-ctype=" + (Processes.IS_LINUX ? "C.UTF-8" : "C"),
                "--no-sync");
        try (ChildProcess initializer = ChildProcess.startWithWatchdog("initdb", command, _ -> false)) {
            initializer.waitForSuccess();
            Files.delete(passwordFile);
        } catch (IOException e) {
            throw new EnvironmentException("cannot delete " + passwordFile, e);
        }
    }

    /** Returns a command that runs {@link #RELEASE_SCRIPT} as the server's user, and then any appended arguments. */
    private List<String> createReleaseCommand(Path directory) {
        if (Processes.IS_WINDOWS) {
            return List.of();
        }
        return Processes.appendArguments(
                switchesUser ? UnprivilegedUser.COMMAND_PREFIX : List.of(),
                "/bin/sh",
                "-c",
                RELEASE_SCRIPT,
                "lockbench-postgresql",
                directory.toString(),
                executable.toString());
    }
}
