package io.lockbench.domain.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.experiment.Trial;
import io.lockbench.domain.experiment.TrialBuilder;
import io.lockbench.domain.metrics.Invalidation;
import io.lockbench.domain.metrics.Measurement;
import io.lockbench.domain.metrics.ReadRecorder;
import io.lockbench.domain.metrics.TimelineRecorder;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReadSummaryTest {
    @Test
    void trialWithoutIdleProbeUsesIdleReadsOfValidTrialsOnly() {
        List<Trial> trials = TrialBuilder.assessRun(
                        new ScenarioBuilder().addStrategies("PESSIMISTIC"),
                        "PESSIMISTIC",
                        builder -> builder.invalidation = new Invalidation.ProbeEndedEarly())
                .result()
                .trials();
        Measurement measurement = trials.getLast().measurement();
        List<Measurement> withoutIdleProbe = List.of(new Measurement(
                measurement.writes(),
                measurement.reads(),
                new ReadRecorder(new TimelineRecorder(0)).toReads(),
                measurement.timeline()));

        assertThat(new ReadSummary(withoutIdleProbe, trials).getIdleP95().toComparableValue())
                .isCloseTo(1, within(0.1));
        assertThat(new ReadSummary(withoutIdleProbe, List.of(trials.getFirst()))
                        .getIdleP95()
                        .toComparableValue())
                .isNaN();
    }
}
