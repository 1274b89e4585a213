package io.lockbench.adapters.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.metrics.CpuUse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the code paths that are specific to macOS, Windows or Docker. */
class PlatformsTest {
    @Test
    void unknownChildCpuTimeIsNotAttributedToOtherProcesses() {
        try (ChildProcess _ = new ChildProcess("cat", List.of("cat"), _ -> false)) {
            assertThat(new ProcessCpuMeter(false, _ -> Optional.empty())
                            .startMeasurement()
                            .get())
                    .isEqualTo(CpuUse.NONE);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "localhost, false, 127.0.0.1, 127.0.0.1",
        "localhost, true, 127.0.0.1, 127.0.0.1",
        "172.17.0.1, false, 172.17.0.1, 172.17.0.1",
        "172.17.0.1, true, 127.0.0.1, host.docker.internal"
    })
    void publishesPortsOnOneReachableAddress(String dockerHost, boolean desktop, String bindAddress, String host) {
        assertThat(DockerRoute.selectRoute(dockerHost, desktop)).isEqualTo(new DockerRoute(bindAddress, host));
    }

    @Test
    void rejectsPublicDockerHostAddress() {
        assertThatThrownBy(() -> DockerRoute.selectRoute("203.0.113.1", false))
                .isInstanceOf(EnvironmentException.class);
    }

    @Test
    void watchdogCleansUpWhenItsInputCloses(@TempDir Path parent) throws IOException, InterruptedException {
        Path directory = Files.createDirectories(parent.resolve("server/data"))
                .resolve("..")
                .normalize();
        Process server = new ProcessBuilder("cat").start();
        try (ChildProcess killer = Watchdog.watchProcess(server.pid());
                ChildProcess deleter = Watchdog.watchDirectory(directory)) {
            assertThat(killer.requestExit()).isTrue();
            assertThat(deleter.requestExit()).isTrue();

            assertThat(server.waitFor(Duration.ofSeconds(10))).isTrue();
            assertThat(directory).doesNotExist();
        } finally {
            server.destroyForcibly();
        }
    }
}
