package io.lockbench.app.bootstrap;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.process.Server;
import io.lockbench.adapters.process.ServerChoice;
import io.lockbench.adapters.process.Servers;
import io.lockbench.app.TestServers;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

@Timeout(100)
class PrivatePostgreSqlTest {
    /** Never waits, so the backend does not notice the exit of its postmaster or its client. */
    private static final String BUSY_LOOP = "DO $$ BEGIN LOOP END LOOP; END $$";

    private static JdbcTemplate connect(ServerUrl url, String password) {
        return new JdbcTemplate(new DriverManagerDataSource(
                "jdbc:postgresql://%s/%s".formatted(url, url.database()), url.user(), password));
    }

    private static ProcessHandle startBusyBackend(JdbcTemplate sql) {
        var _ = CompletableFuture.runAsync(() -> sql.execute(BUSY_LOOP), Thread::startVirtualThread);
        List<Long> processIds = await().until(
                        () -> sql.queryForList(
                                "SELECT pid FROM pg_stat_activity WHERE query = ?", Long.class, BUSY_LOOP),
                        ids -> !ids.isEmpty());
        return ProcessHandle.of(processIds.getFirst()).orElseThrow();
    }

    /** Returns false for a zombie process, which has no command line. */
    private static boolean isRunning(ProcessHandle process) {
        try {
            return Files.readAllBytes(Path.of("/proc", String.valueOf(process.pid()), "cmdline")).length > 0;
        } catch (IOException e) {
            return false;
        }
    }

    private static Path readDataDirectory(JdbcTemplate sql) {
        return Path.of(requireNonNull(sql.queryForObject("SHOW data_directory", String.class)));
    }

    /** Returns the key and the id of the server's System V segment. */
    private static List<String> readSegment(Path dataDirectory) throws IOException {
        return List.of(Files.readAllLines(dataDirectory.resolve("postmaster.pid"))
                .get(6)
                .strip()
                .split(" +"));
    }

    private static List<List<String>> listSegments() throws IOException {
        return Files.readAllLines(Path.of("/proc/sysvipc/shm")).stream()
                .map(line -> List.of(line.strip().split(" +")).subList(0, 2))
                .toList();
    }

    @Test
    void isPrivateAndDurable() throws IOException {
        ServerUrl url =
                TestServers.SERVERS.getDatabase(DatabaseEngine.POSTGRESQL).url();
        JdbcTemplate sql = connect(url, url.password());

        assertThat(sql.queryForList("""
                SELECT name || '=' || setting FROM pg_settings WHERE name IN ('listen_addresses', 'unix_socket_directories',
                  'server_encoding', 'lc_messages', 'fsync', 'synchronous_commit', 'full_page_writes')""", String.class))
                .containsExactlyInAnyOrder(
                        "listen_addresses=127.0.0.1",
                        "unix_socket_directories=",
                        "server_encoding=UTF8",
                        "lc_messages=C",
                        "fsync=on",
                        "synchronous_commit=on",
                        "full_page_writes=on");
        assertThat(sql.queryForList("SELECT DISTINCT auth_method FROM pg_hba_file_rules", String.class))
                .containsExactly("scram-sha-256");
        assertThatThrownBy(() -> connect(url, "incorrect").execute("SELECT 1"))
                .rootCause()
                .hasMessageContaining("password authentication failed");
        assertThat(Files.getPosixFilePermissions(
                        requireNonNull(readDataDirectory(sql).getParent())))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void recoversFromKillAndLeavesNothingAfterUnexpectedExit() throws Exception {
        Path dataDirectory;
        List<List<String>> segments = new ArrayList<>();
        ProcessHandle orphanedBackend;
        try (Servers servers = new Servers(ServerChoice.DEFAULT)) {
            Server server = servers.getDatabase(DatabaseEngine.POSTGRESQL);
            JdbcTemplate sql = connect(server.url(), server.url().password());
            dataDirectory = readDataDirectory(sql);
            segments.add(readSegment(dataDirectory));
            assertThat(listSegments()).containsAll(segments);
            sql.execute("CREATE TABLE logged AS SELECT 1 AS id; CREATE UNLOGGED TABLE unlogged AS SELECT 1 AS id");
            ProcessHandle killedBackend = startBusyBackend(sql);

            requireNonNull(server.process()).killProcess();
            requireNonNull(server.process()).restartProcess();

            assertThat(isRunning(killedBackend)).isFalse();
            assertThat(sql.queryForList("SELECT id FROM logged", Integer.class)).containsExactly(1);
            assertThat(sql.queryForList("SELECT id FROM unlogged"))
                    .as("crash recovery truncates it")
                    .isEmpty();
            assertThat(servers.getFailure()).isNotDone();

            segments.add(readSegment(dataDirectory));
            orphanedBackend = startBusyBackend(sql);
            orphanedBackend.parent().orElseThrow().destroyForcibly();

            assertThat(servers.getFailure().get(30, SECONDS)).hasMessageContainingAll("PostgreSQL", "137");
        }
        await().until(() -> !Files.exists(dataDirectory) && !isRunning(orphanedBackend));
        assertThat(listSegments()).doesNotContainAnyElementsOf(segments);
    }
}
