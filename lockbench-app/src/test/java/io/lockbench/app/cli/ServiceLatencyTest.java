package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.app.cli.TestService.Behavior;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests that the service workload detects read stalls and latency regressions. */
class ServiceLatencyTest extends AbstractServiceTest {
    @Test
    void detectsReadStallWhenWritersExhaustPool() throws IOException {
        try (TestService service = new TestService(Behavior.EXHAUSTS_POOL)) {
            service.processingTime = Duration.ofMillis(50);
            Cli cli = runScenario(service, "--set storm.orders=20 --set repeats=3 --set warmup=0s");
            assertThat(Cli.readResult(directory.resolve("run-1")).trials())
                    .as(cli.toString())
                    .isNotEmpty()
                    .allMatch(trial -> trial.measurement().reads().stalledSeconds() > 0.5);
            assertThat(cli.out()).contains("stalled under service");
        }
    }

    /** Depends on real timings, so it requires an idle machine. */
    @Test
    @Tag("full")
    void compareHasAtMostOneFalsePositiveAndDetects30PercentSlowdown() throws IOException {
        String options = "--set repeats=10 --set storm.orders=20 --set storm.writers=10 --set probe.rate=200";
        try (TestService service = new TestService(Behavior.CORRECT)) {
            for (int i = 0; i <= 21; i++) {
                service.processingTime = Duration.ofMillis(i == 21 ? 13 : 10);
                assertThat(runScenario(service, options).exitCode()).isZero();
            }
        }
        List<Integer> exitCodes = IntStream.rangeClosed(1, 21)
                .mapToObj(run -> Cli.runCommand("compare", directory + "/run-" + run, directory + "/run-" + (run + 1))
                        .exitCode())
                .toList();
        System.out.println("Exit codes of compare, the last with the slowdown: " + exitCodes);
        assertThat(exitCodes.subList(0, 20))
                .filteredOn(exitCode -> exitCode != 0)
                .hasSizeLessThanOrEqualTo(1);
        assertThat(exitCodes.getLast()).isEqualTo(1);
    }
}
