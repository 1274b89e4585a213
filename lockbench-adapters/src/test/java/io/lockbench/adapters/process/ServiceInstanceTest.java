package io.lockbench.adapters.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lockbench.domain.Secret;
import io.lockbench.domain.workload.service.Readiness;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The test listens on the instance's port, so that a shell script can be the service. */
@EnabledOnOs(OS.LINUX)
class ServiceInstanceTest {
    /** Starts a child, and an orphan with its own session and no environment. */
    private static final String TREE_SCRIPT =
            "(env -i setsid sleep 600 & echo $! > ids); sleep 600 & echo $! $$ >> ids; mv ids started; wait";

    @TempDir
    private Path directory;

    private final CompletableFuture<String> exit = new CompletableFuture<>();
    private final ServerSocket listener;

    ServiceInstanceTest() throws IOException {
        listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    }

    @AfterEach
    void closeListener() throws IOException {
        listener.close();
    }

    private ServiceInstance launchScript(String script, Readiness readiness) {
        ServiceInstance instance = new ServiceInstance(
                "the service",
                new ServiceLaunch(
                        listener.getLocalPort(),
                        List.of("/bin/sh", "-c", script),
                        Map.of("PASSWORD", "hidden"),
                        directory),
                readiness,
                new ServiceLog(directory.resolve("service-1.log"), line -> line.replace("hidden", Secret.MASK)),
                exit::complete);
        instance.launchProcess();
        return instance;
    }

    private List<ProcessHandle> waitForProcesses() throws IOException {
        await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(directory.resolve("started")));
        return Stream.of(Files.readString(directory.resolve("started")).strip().split("\\s+"))
                .map(id -> ProcessHandle.of(Long.parseLong(id)).orElseThrow())
                .toList();
    }

    /** Returns the state in /proc, such as S or T, or Z if the process has exited. */
    private static char readState(ProcessHandle process) {
        try {
            String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
            return stat.charAt(stat.lastIndexOf(')') + 2);
        } catch (IOException e) {
            return 'Z';
        }
    }

    private static void waitForState(List<ProcessHandle> processes, char state) {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> processes.stream().allMatch(process -> readState(process) == state));
    }

    @Test
    void pausesResumesAndKillsOrphansToo() throws IOException {
        ServiceInstance instance = launchScript(TREE_SCRIPT, Readiness.DEFAULT);
        List<ProcessHandle> processes;
        try {
            instance.waitUntilReady();
            processes = waitForProcesses();

            Runnable resume = instance.pauseProcess();
            waitForState(processes, 'T');
            resume.run();
            waitForState(processes, 'S');
            instance.pauseProcess();
        } finally {
            instance.killProcess();
        }

        assertThat(processes).hasSize(3).allMatch(process -> readState(process) == 'Z');
        assertThat(exit).isNotDone();
    }

    @Test
    void reportsExitOfCommandAndKillsItsOtherProcesses() throws IOException {
        ServiceInstance instance = launchScript("echo last line; " + TREE_SCRIPT, Readiness.DEFAULT);
        instance.waitUntilReady();
        List<ProcessHandle> processes = waitForProcesses();

        processes.getLast().destroyForcibly();

        assertThat(exit)
                .succeedsWithin(Duration.ofMinutes(1))
                .asString()
                .contains("exited unexpectedly (exit code 137)")
                .endsWith("  last line");
        assertThat(processes).allMatch(process -> readState(process) == 'Z');
    }

    @Test
    void processGroupEndsIfSupervisorIsKilled() throws IOException {
        launchScript("echo $$ > ids; mv ids started; exec sleep 600", Readiness.DEFAULT);
        List<ProcessHandle> processes = waitForProcesses();

        processes.getFirst().parent().orElseThrow().destroyForcibly();

        waitForState(processes, 'Z');
    }

    @Test
    void failedStartShowsMaskedLastLinesWithoutStackFrames() throws IOException {
        listener.close();
        ServiceInstance instance =
                launchScript("echo refused $PASSWORD >&2; echo '  at Shop.main'; exit 7", Readiness.DEFAULT);

        assertThatThrownBy(instance::waitUntilReady)
                .hasMessageContaining("failed to start (exit code 7)")
                .hasMessageEndingWith("  refused ***");
        assertThat(Files.readString(directory.resolve("service-1.log"))).endsWith("refused ***\n  at Shop.main\n");
    }

    @Test
    void openPortIsNotReadyUntilPathResponds() {
        ServiceInstance instance = launchScript("sleep 600", new Readiness("/health", Duration.ofMillis(100)));

        assertThatThrownBy(instance::waitUntilReady)
                .hasMessageContaining("not ready within the service.ready.timeout of 100ms");
    }
}
