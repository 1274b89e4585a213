package io.lockbench.domain.analysis;

import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.explore.Exploration;
import io.lockbench.domain.explore.ScheduleReport;
import io.lockbench.domain.invariant.AuditVerdict;
import io.lockbench.domain.metrics.MetricValue;

/**
 * One explored variant.
 *
 * @param hasSiblings whether a schedule needs the variant's name to select it
 */
public record ExplorationRow(Variant variant, Exploration exploration, boolean hasSiblings) implements ResultRow {

    @Override
    public String getName() {
        return variant.getName();
    }

    @Override
    public MetricValue getValue(String columnName) {
        return ExplorationColumn.computeValue(columnName, this);
    }

    @Override
    public boolean lacksEvidence() {
        return exploration.getVerdict() == AuditVerdict.INCONCLUSIVE
                && exploration.state() != Exploration.State.COMPLETED;
    }

    /** Returns the schedule of {@code report} as {@code --replay} takes it. */
    public String formatSchedule(ScheduleReport report) {
        return report.schedule().withVariantName(hasSiblings ? getName() : null).toString();
    }
}
