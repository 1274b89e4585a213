package io.lockbench.adapters.process;

import io.lockbench.adapters.Secrets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Starts a private MySQL or MariaDB from a local executable. */
final class LocalMySql {

    private LocalMySql() {}

    static Server startServer(
            Program.Installation program, ProgramFinder finder, boolean durable, Consumer<ServerExit> exitListener) {
        return LocalServers.startInDirectory(PrivateDirectory.createInCache("mysql"), directory -> {
            String password = Secrets.generateSecret();

            List<String> options = List.of(
                    "--no-defaults",
                    "--user=" + System.getProperty("user.name"),
                    "--datadir=" + directory.getPath().resolve("data"),
                    "--tmpdir=" + directory.getPath());
            String accountsSql = """
                CREATE DATABASE IF NOT EXISTS lockbench;
                CREATE USER IF NOT EXISTS lockbench@'127.0.0.1' IDENTIFIED BY '%s';
                GRANT ALL ON *.* TO lockbench@'127.0.0.1' WITH GRANT OPTION;
                DROP USER IF EXISTS root@localhost;
                """.formatted(password);
            // The server runs the init file before it accepts connections.
            String initFile = "--init-file=" + directory.writeFile("accounts.sql", accountsSql);
            List<String> server = new ArrayList<>(List.of(program.path().toString()));
            server.addAll(options);
            if (Processes.IS_WINDOWS && !program.isMariaDb()) {
                // Otherwise it logs to a file, and runs the server in a second process.
                server.addAll(List.of("--console", "--no-monitor"));
            }
            List<String> baseCommand = program.isMariaDb()
                    ? initializeMariaDb(server, finder)
                    : initializeMysql(server, program, directory);
            List<String> command = durable || program.isMariaDb() ? baseCommand : withoutDurability(baseCommand);
            return LocalServers.startOnFreePort(
                    directory,
                    exitListener,
                    port -> Server.createMySqlUrl(Server.LOOPBACK, port, "lockbench", password),
                    // The socket path is relative to the data directory, because its length is limited.
                    port -> ChildProcess.startWithWatchdog(
                            "mysqld",
                            Processes.appendArguments(
                                    command,
                                    initFile,
                                    "--bind-address=" + Server.LOOPBACK,
                                    "--port=" + port,
                                    "--socket=mysql.sock",
                                    "--skip-name-resolve",
                                    "--max-connections=5000",
                                    Server.TRUST_FUNCTION_CREATORS),
                            line -> line.contains("ready for connections")));
        });
    }

    /** In the system tablespace, TRUNCATE creates no file. Windows has no {@code nosync}. */
    private static List<String> withoutDurability(List<String> command) {
        return Processes.appendArguments(
                command,
                "--skip-log-bin",
                "--innodb-flush-log-at-trx-commit=0",
                "--innodb-doublewrite=OFF",
                "--innodb-file-per-table=OFF",
                "--innodb-flush-method=" + (Processes.IS_WINDOWS ? "normal" : "nosync"));
    }

    /** Initializes the data directory, and returns the command that starts the server. */
    private static List<String> initializeMysql(
            List<String> server, Program.Installation program, PrivateDirectory directory) {
        // Ubuntu's build aborts if its default secure-file-priv directory is missing.
        List<String> command = Processes.appendArguments(
                server, "--tls-version=", "--auto-generate-certs=OFF", "--mysqlx=OFF", "--secure-file-priv=NULL");
        DataDirectoryCache.copyOrInitialize(
                program, directory, directory.getPath().resolve("data"), () -> {
                    try (ChildProcess initializer = ChildProcess.startWithWatchdog(
                            "mysqld", Processes.appendArguments(command, "--initialize-insecure"), _ -> false)) {
                        initializer.waitForSuccess();
                    }
                });
        // MySQL's own defaults. conda-forge's build has utf8mb3, which rejects characters such as emoji.
        return Processes.appendArguments(
                command, "--character-set-server=utf8mb4", "--collation-server=utf8mb4_0900_ai_ci");
    }

    /**
     * Runs mariadb-install-db, and returns the command that starts the server. The accounts that the script creates can
     * log in only through the private socket.
     */
    private static List<String> initializeMariaDb(List<String> server, ProgramFinder finder) {
        Path script = finder.findExecutables(List.of("mariadb-install-db")).getFirst();
        List<String> command = new ArrayList<>(Processes.appendArguments(
                server, "--skip-test-db", "--skip-name-resolve", "--auth-root-authentication-method=socket"));
        command.set(0, script.toString());
        try (ChildProcess initializer = ChildProcess.startWithWatchdog("mariadb-install-db", command, _ -> false)) {
            initializer.waitForSuccess();
        }
        // On by default since 11.6.2, it rejects the lost updates that MySQL allows. "loose" permits older versions.
        return Processes.appendArguments(server, "--loose-innodb-snapshot-isolation=OFF");
    }
}
