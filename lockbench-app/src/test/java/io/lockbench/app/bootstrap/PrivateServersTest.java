package io.lockbench.app.bootstrap;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.process.Program;
import io.lockbench.adapters.process.ProgramFinder;
import io.lockbench.adapters.process.RestartableProcess;
import io.lockbench.adapters.process.ServerChoice;
import io.lockbench.adapters.process.Servers;
import io.lockbench.app.LaunchedProcess;
import io.lockbench.app.TestServers;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Shell scripts emulate servers that hang or fail, and other platforms' programs. */
@Timeout(100)
class PrivateServersTest {
    private static final String REDIS_VERSION_SCRIPT = "[ \"$1\" != --version ] || exec echo 'Redis server v=8.0.0'\n";
    private static final String MYSQL_VERSION_SCRIPT =
            "[ \"$1\" != --version ] || exec echo 'mysqld  Ver 26.7.0 (test)'\n";
    private static final String HANG_SCRIPT =
            "sleep 600 & echo \"$$ $! $*\" >\"$0.tmp\"; mv \"$0.tmp\" \"$0.started\"; wait";

    @TempDir
    private Path directory;

    private final List<String> warnings = new CopyOnWriteArrayList<>();

    private Path writeScript(String name, String body) throws IOException {
        Path script = directory.resolve(name);
        Files.createDirectories(requireNonNull(script.getParent()));
        Files.writeString(script, "#!/bin/sh\n" + body + "\n");
        assertThat(script.toFile().setExecutable(true)).isTrue();
        return script;
    }

    private Servers createServers(@Nullable Path installer) {
        return new Servers(
                new ServerChoice(ServerChoice.Source.LOCAL, null, null, null),
                new ProgramFinder(
                        List.of(
                                directory.toString(),
                                directory.resolve("second").toString()),
                        List.of(),
                        "",
                        installer == null ? null : installer.toString()),
                warnings::add);
    }

    /** Returns the script's process id, its child's, and its arguments. */
    private static List<String> waitUntilStarted(Path script) throws IOException {
        Path marker = Path.of(script + ".started");
        await().until(() -> Files.exists(marker));
        return List.of(Files.readString(marker).strip().split(" "));
    }

    /** Returns false for a zombie process, which has no command. */
    private static boolean isRunning(String processId) {
        return ProcessHandle.of(Long.parseLong(processId))
                .flatMap(process -> process.info().command())
                .isPresent();
    }

    @Test
    void reportsUnexpectedExitButNotDeliberateKills() throws Exception {
        Path script = writeScript(
                "redis-server", REDIS_VERSION_SCRIPT + "echo $$ >\"$0.pid\"; echo 'Ready to accept'; exec sleep 600");
        try (Servers servers = createServers(null)) {
            RestartableProcess process = requireNonNull(servers.getRedis(0).process());
            servers.startSpareRedis(servers.getRedis(0)).stop().run();
            process.killProcess();
            process.restartProcess();
            process.restartProcess();
            assertThat(servers.getFailure()).isNotDone();

            ProcessHandle.of(Long.parseLong(
                            Files.readString(Path.of(script + ".pid")).strip()))
                    .orElseThrow()
                    .destroy();

            assertThat(servers.getFailure().get(10, SECONDS))
                    .hasMessageContainingAll("Redis", "143", "Ready to accept");
        }
    }

    @Test
    void privateMySqlStoresCharactersOfFourBytes() {
        assertThat(TestServers.SQL.queryForObject("SELECT @@character_set_server", String.class))
                .isEqualTo("utf8mb4");
    }

    @Test
    void closedServersReportNoFailureAndDoNotRestart() throws IOException {
        writeScript("redis-server", REDIS_VERSION_SCRIPT + "echo 'Ready to accept'; exec sleep 600");
        Servers servers = createServers(null);
        RestartableProcess process = requireNonNull(servers.getRedis(0).process());

        servers.close();

        assertThatThrownBy(process::restartProcess).isInstanceOf(CancellationException.class);
        assertThatThrownBy(() -> servers.getRedis(0)).isInstanceOf(CancellationException.class);
        assertThat(servers.getFailure()).isNotDone();
    }

    @ParameterizedTest
    @ValueSource(strings = {"version", "installer", "initialisation", "start"})
    void interruptCancelsWaitAndCloseAbortsStartupPhase(String phase) throws Exception {
        Path script = switch (phase) {
            case "version" -> writeScript("mysqld", HANG_SCRIPT);
            case "installer" -> writeScript("installer", HANG_SCRIPT);
            case "initialisation" -> writeScript("mysqld", MYSQL_VERSION_SCRIPT + HANG_SCRIPT);
            default -> writeScript("redis-server", REDIS_VERSION_SCRIPT + HANG_SCRIPT);
        };
        Servers servers = createServers(phase.equals("installer") ? script : null);
        Runnable serverStarter =
                phase.equals("start") ? () -> servers.getRedis(0) : () -> servers.getDatabase(DatabaseEngine.MYSQL);
        CompletableFuture<Thread> thread = new CompletableFuture<>();
        CompletableFuture<?> interrupted =
                CompletableFuture.runAsync(serverStarter, task -> thread.complete(Thread.startVirtualThread(task)));
        CompletableFuture<?> aborted = CompletableFuture.runAsync(serverStarter, Thread::startVirtualThread);
        List<String> processIdsAndArguments = waitUntilStarted(script);

        thread.join().interrupt();
        assertThatThrownBy(interrupted::join).hasCauseInstanceOf(CancellationException.class);
        assertThat(servers.describeOrigins()).isEmpty();
        servers.close();

        assertThat(processIdsAndArguments)
                .map(argument -> argument.replace("--tmpdir=", ""))
                .filteredOn(argument -> argument.startsWith("/"))
                .allSatisfy(path -> assertThat(Path.of(path)).doesNotExist());
        assertThatThrownBy(aborted::join).hasCauseInstanceOf(CancellationException.class);
        await().until(() -> !isRunning(processIdsAndArguments.get(0)) && !isRunning(processIdsAndArguments.get(1)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void fallsBackWhenAServerFailsToStart(boolean toInstaller) throws IOException {
        Path failingScript = writeScript("redis-server", REDIS_VERSION_SCRIPT + "echo 'Permission denied'; exit 13");
        Path workingScript = writeScript(
                toInstaller ? "installed/redis-server" : "second/redis-server",
                REDIS_VERSION_SCRIPT + "echo 'Ready to accept'; exec sleep 600");
        try (Servers servers =
                createServers(writeScript("installer", toInstaller ? "echo " + workingScript : "exit 1"))) {
            servers.getRedis(0);
            servers.getRedis(1);

            assertThat(warnings)
                    .singleElement()
                    .asString()
                    .contains(failingScript.toString(), "13", "Permission denied", workingScript.toString());
            assertThat(servers.getFailure()).isNotDone();
        }
    }

    @Test
    void reportsEveryCandidateWhenNoneStarts() throws IOException {
        writeScript("mysqld", MYSQL_VERSION_SCRIPT + "echo first-error; exit 1");
        writeScript("second/mysqld", MYSQL_VERSION_SCRIPT + "echo second-error; exit 1");
        try (Servers servers = createServers(null)) {
            assertThatThrownBy(() -> servers.getDatabase(DatabaseEngine.MYSQL))
                    .isInstanceOf(EnvironmentException.class)
                    .hasMessageContainingAll("first-error", "second-error");
        }
    }

    @Test
    void startsMysqlWhoseDefaultSecureFileDirectoryIsMissing() throws IOException {
        writeScript("mysqld", """
                [ "$1" != --version ] || exec '%1$s' --version
                shift
                exec '%1$s' --no-defaults --secure-file-priv=/nonexistent/mysql-files "$@"
                """.formatted(LaunchedProcess.findProgram("mysqld")));
        try (Servers servers = createServers(null)) {
            ServerUrl url = servers.getDatabase(DatabaseEngine.MYSQL).url();
            JdbcTemplate sql = new JdbcTemplate(new DriverManagerDataSource(
                    "jdbc:mysql://" + url + "?allowPublicKeyRetrieval=true", url.user(), url.password()));

            assertThat(sql.queryForMap(
                            "SELECT @@secure_file_priv AS files, @@log_bin_trust_function_creators AS trust"))
                    .isEqualTo(Map.of("files", "NULL", "trust", 1L));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "5.7.44 for Linux, false",
        "8.0.33-0ubuntu0.24.04.1 for Linux, true",
        "9.6.0 for macos15, true",
        "26.7.0 for macos26.0 on arm64 (Homebrew), true",
        "10.5.9-MariaDB for Linux, false",
        "10.11.19-MariaDB-0+deb12u1, true",
        "12.0.2-MariaDB for Linux, true"
    })
    void acceptsSupportedMysqlVersions(String version, boolean expected) throws IOException {
        writeScript("mysqld", "echo 'mysqld  Ver " + version + "'");
        writeScript("mariadb-install-db", "");
        writeScript("my_print_defaults", "");

        ProgramFinder finder = new ProgramFinder(List.of(directory.toString()), List.of(), "", null);

        assertThat(finder.findInstalled(Program.MYSQLD).isPresent()).isEqualTo(expected);
    }

    @Test
    void findsExecutableWithWindowsSuffix() throws IOException {
        Path k6 = writeScript("k6.exe", "echo 'k6.exe v1.2.0'");

        ProgramFinder finder =
                new ProgramFinder(List.of("invalid\0entry", directory.toString()), List.of(), ".exe", null);

        assertThat(finder.findInstalled(Program.K6).map(Program.Installation::path))
                .contains(k6);
    }

    @Test
    void startsMariaDbWithSnapshotIsolationOff() throws IOException {
        Path script = writeScript("mariadbd", """
                [ "$1" != --version ] || exec echo 'mariadbd  Ver 11.8.2-MariaDB'
                echo "$*" >"$0.arguments"; echo 'ready for connections'; exec sleep 600
                """);
        writeScript("mariadb-install-db", "");
        writeScript("my_print_defaults", "");
        try (Servers servers = createServers(null)) {
            servers.getDatabase(DatabaseEngine.MYSQL);

            assertThat(Path.of(script + ".arguments")).content().contains("--loose-innodb-snapshot-isolation=OFF");
        }
    }

    @Test
    void prefersPostgreSqlFromPathThenNewDirectoriesThenInstallerThenOldDirectories() throws IOException {
        List<Path> expectedOrder = new ArrayList<>();
        for (String name : List.of("path-15", "usual-19", "usual-18", "installed-18", "usual-17", "usual-15")) {
            expectedOrder.add(writeScript(
                    name + "/postgres", "echo 'postgres (PostgreSQL) " + name.replaceAll("\\D", "") + ".1'"));
        }
        writeScript("path-14/postgres", "echo 'postgres (PostgreSQL) 14.9'");
        ProgramFinder finder = new ProgramFinder(
                List.of(directory + "/path-14", directory + "/path-15"),
                List.of(directory + "/usual-%s"),
                "",
                writeScript("installer", "echo " + directory + "/installed-18/postgres")
                        .toString());

        for (Path expected : expectedOrder) {
            assertThat(finder.findInstalled(Program.POSTGRES).map(Program.Installation::path))
                    .contains(expected);
            Files.delete(expected);
        }
        assertThat(finder.findInstalled(Program.POSTGRES)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(DatabaseEngine.class)
    void namesUrlOptionOfMissingServer(DatabaseEngine engine) {
        try (Servers servers = createServers(null)) {
            assertThatThrownBy(() -> servers.getDatabase(engine)).hasMessageContaining("--" + engine.getKey() + "-url");
        }
    }
}
