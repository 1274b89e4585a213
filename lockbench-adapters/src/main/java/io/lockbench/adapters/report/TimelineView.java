package io.lockbench.adapters.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.experiment.Trial;
import io.lockbench.domain.fault.FaultReport;
import io.lockbench.domain.metrics.Timeline;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The time series of one trial. Each series has one value per time step.
 *
 * @param stormSeconds the time of the last order response; null while the trial is in progress
 */
public record TimelineView(
        @JsonProperty("stepSeconds") double stepSeconds,
        @JsonProperty("stormSeconds") @Nullable Double stormSeconds,
        @JsonProperty("placedCount") long placedCount,
        @JsonProperty("faults") List<FaultReport.Event> faults,
        @JsonProperty("readMs") List<@Nullable Double> readMs,
        @JsonProperty("active") List<@Nullable Integer> active,
        @JsonProperty("pending") List<@Nullable Integer> pending,
        @JsonProperty("goodput") List<@Nullable Double> goodput) {
    static TimelineView of(Trial trial) {
        return of(
                trial.measurement().timeline(),
                trial.measurement().writes().seconds(),
                trial.faults() == null ? List.of() : trial.faults().events());
    }

    public static TimelineView createLive(Timeline timeline) {
        return of(timeline, null, List.of());
    }

    private static TimelineView of(Timeline timeline, @Nullable Double stormSeconds, List<FaultReport.Event> faults) {
        double stepSeconds = timeline.stepMillis() / 1e3;
        TimelineView view = new TimelineView(
                stepSeconds,
                stormSeconds,
                timeline.points().stream().mapToLong(Timeline.Point::placed).sum(),
                faults,
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>());
        for (Timeline.Point point : timeline.points()) {
            view.readMs.add(point.readMaxMs());
            view.active.add(point.pool() == null ? null : point.pool().active());
            view.pending.add(point.pool() == null ? null : point.pool().pending());
            // Omit the last step: it is a partial interval, and would appear as a drop in goodput.
            view.goodput.add(
                    view.goodput.size() == timeline.points().size() - 1 && !view.goodput.isEmpty()
                            ? null
                            : point.placed() / stepSeconds);
        }
        return view;
    }
}
