package io.lockbench.domain.application;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.load.ProbeSettings;
import io.lockbench.domain.load.SimulatedTarget;
import io.lockbench.domain.metrics.Distribution;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdleProbeTest {
    private final SimulatedWorkload workload = new SimulatedWorkload();
    private final ScenarioBuilder scenario = new ScenarioBuilder();

    @ParameterizedTest
    @CsvSource({"200, 100, 0", "10, 50, 50"})
    void idleProbeRunsUntilVariantHasEnoughReads(double rate, long firstCount, long secondCount) {
        scenario.probe = new ProbeSettings(rate, Duration.ZERO, Duration.ofSeconds(1));

        Assessment assessment = workload.runScenario(scenario.addStrategies("PESSIMISTIC"));

        assertThat(assessment
                        .rows()
                        .getFirst()
                        .summarizeTrial(assessment.result().trials().getLast())
                        .getReads()
                        .getIdleP95()
                        .toComparableValue())
                .isPositive();
        assertThat(assessment.result().trials())
                .map(trial -> Distribution.of(trial.measurement().idleReads().latency())
                        .getCount())
                .containsExactly(firstCount, secondCount, 0L);
    }

    @Test
    void pauseDuringIdleProbeDoesNotRaiseIdleLatency() {
        scenario.probe = new ProbeSettings(200, Duration.ZERO, Duration.ofSeconds(1));
        workload.targetCustomizer = (_, target) -> target.idleReadResponseTime =
                arrivalNanos -> Math.max(arrivalNanos + SimulatedTarget.MS, 100 * SimulatedTarget.MS);

        Assessment assessment = workload.runScenario(scenario.addStrategies("PESSIMISTIC"));

        assertThat(assessment.rows().getFirst().getReads().getIdleP95().toComparableValue())
                .isCloseTo(1, within(0.1));
    }
}
