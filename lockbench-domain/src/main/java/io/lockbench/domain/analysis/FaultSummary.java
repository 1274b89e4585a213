package io.lockbench.domain.analysis;

import io.lockbench.domain.experiment.Trial;
import io.lockbench.domain.fault.FaultReport;
import io.lockbench.domain.metrics.MetricValue;
import java.util.List;
import java.util.stream.Stream;

/** The effects of the injected faults in the valid trials of one variant. */
public final class FaultSummary {
    private final List<FaultReport> reports;

    FaultSummary(List<Trial> trials) {
        this.reports = trials.stream()
                .filter(Trial::isValid)
                .flatMap(trial -> Stream.ofNullable(trial.faults()))
                .toList();
    }

    /** Returns the mean recovery time, or "failed" if orders were still failing at the end of any trial. */
    public MetricValue getRecoverySeconds() {
        return reports.stream().allMatch(FaultReport::recovered)
                ? MetricValue.of(reports.stream()
                        .mapToDouble(FaultReport::recoverySeconds)
                        .average()
                        .orElse(Double.NaN))
                : MetricValue.Text.FAILED;
    }

    MetricValue getOverlappingHolders() {
        return reports.stream()
                .flatMap(report -> Stream.ofNullable(report.overlappingHolders()))
                .reduce(Long::sum)
                .map(sum -> MetricValue.of((double) sum))
                .orElse(MetricValue.Text.EMPTY);
    }
}
