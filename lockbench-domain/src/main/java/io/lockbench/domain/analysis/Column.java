package io.lockbench.domain.analysis;

import static java.util.stream.Collectors.joining;

import io.lockbench.domain.Names;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.load.LoadSpec;
import io.lockbench.domain.metrics.Evidence;
import io.lockbench.domain.metrics.MetricValue;
import io.lockbench.domain.metrics.Writes;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.Status;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** A metric of a variant, with the name that CSV files and expectations use. */
public record Column(String name, Function<VariantSummary, MetricValue> extractor) {
    public static final List<Column> ALL = List.of(
            createTextColumn("variant", VariantSummary::getName),
            createTextColumn("strategy", row -> row.getVariant().settings().getSubjectName()),
            createNumericColumn("trials", VariantSummary::getTrialCount),
            createNumericColumn("invalid_trials", row -> row.getInvalidations().size()),
            createCountColumn("offered", Writes::offered),
            createCountColumn("placed", writes -> writes.countByStatus(Status.PLACED)),
            createCountColumn("sold_out", writes -> writes.countByStatus(Status.SOLD_OUT)),
            createCountColumn("failed", writes -> writes.countByStatus(Status.FAILED)),
            createCountColumn("unknown", writes -> writes.countByStatus(Status.UNKNOWN)),
            createNumericColumn("completed_share", VariantSummary::getCompletedShare),
            createNumericColumn("attempts", row -> row.sumIfReported(Writes::attempts)),
            createNumericColumn("deadlocks", VariantSummary::sumDeadlocks),
            createNumericColumn("goodput_per_s", row -> row.getGoodput().value()),
            createNumericColumn(
                    "goodput_ci_low", row -> Math.max(0, row.getGoodput().getLowerBound())),
            createNumericColumn("goodput_ci_high", row -> row.getGoodput().getUpperBound()),
            new Column("write_mean_ms", row -> row.getWriteLatency().getMeanMillis()),
            new Column("write_p50_ms", row -> row.getWriteLatency().getPercentileMillis(50)),
            new Column("write_p95_ms", row -> row.getWriteLatency().getPercentileMillis(95)),
            new Column("write_p99_ms", row -> row.getWriteLatency().getPercentileMillis(99)),
            new Column("write_max_ms", row -> row.getWriteLatency().getMaxMillis()),
            createNumericColumn(
                    "reads", row -> (double) row.getReads().getLatency().getCount()),
            createNumericColumn(
                    "reads_failed", row -> (double) row.getReads().getLatency().getFailureCount()),
            new Column("read_p95_ms", row -> row.getReads().getP95()),
            new Column("idle_read_p95_ms", row -> row.getReads().getIdleP95()),
            new Column("bleed_ratio", row -> row.getReads().getBleedRatio()),
            createNumericColumn(
                    "stalled_s",
                    row -> row.getReads().getLatency().getCount() == 0
                            ? Double.NaN
                            : row.estimateMean(trial -> trial.reads().stalledSeconds())
                                    .value()),
            createViolationColumn("lost_updates", Rule.NO_LOST_UPDATE),
            createViolationColumn("oversold", Rule.NO_OVERSELL),
            createTextColumn(
                    "audit", row -> Names.toExternalName(row.getAudits().getVerdict())),
            createTextColumn(
                    "storm", row -> switch (row.getVariant().settings().storm().toLoadSpec()) {
                        case LoadSpec.Burst _ -> "burst";
                        case LoadSpec.ClosedLoop _ -> "closed-loop";
                        case LoadSpec.OpenLoop _ -> "open-loop";
                    }),
            createNumericColumn(
                    "write_p95_ci_low", row -> Math.exp(row.getLogWriteP95().getLowerBound())),
            createNumericColumn(
                    "write_p95_ci_high", row -> Math.exp(row.getLogWriteP95().getUpperBound())),
            createNumericColumn(
                    "read_p95_ci_low",
                    row -> Math.exp(row.getReads().getLogP95().getLowerBound())),
            createNumericColumn(
                    "read_p95_ci_high",
                    row -> Math.exp(row.getReads().getLogP95().getUpperBound())),
            createNumericColumn("fairness", VariantSummary::getFairness),
            createNumericColumn("attempts_per_order", VariantSummary::getAttemptsPerOrder),
            createNumericColumn(
                    "storm_s",
                    row -> row.estimateMean(trial -> trial.writes().seconds()).value()),
            createNumericColumn("pool_pending_max", row -> row.getMaxPoolCount(PoolCounts::pending)),
            createNumericColumn("generator_cpu_share", row -> row.getCpuUse().getGeneratorShare()),
            createNumericColumn("other_cpu_share", row -> row.getCpuUse().getOthersShare()),
            createNumericColumn("failed_share", VariantSummary::getFailedShare),
            createNumericColumn(
                    "probe_rows_examined",
                    row -> row.findEvidence(Evidence::probeRows)
                            .map(Long::doubleValue)
                            .orElse(Double.NaN)),
            createNumericColumn(
                    "unknown_stored",
                    row -> row.getAudits().getMergedAudit().checked().contains(Rule.STORED_WAS_ACCEPTED)
                            ? (double) row.getAudits().getMergedAudit().unknownStored()
                            : Double.NaN),
            new Column("recovery_s", row -> row.getFaults().getRecoverySeconds()),
            new Column("overlapping_holders", row -> row.getFaults().getOverlappingHolders()),
            new Column("lag_p99_ms", row -> row.getLag().getPercentileMillis(99)),
            createCountColumn("rejected", writes -> writes.countByStatus(Status.REJECTED)),
            createNumericColumn("pool_active_max", row -> row.getMaxPoolCount(PoolCounts::active)),
            createTextColumn(
                    "untested_rules",
                    row -> row.getAudits().getUntestedRules().stream()
                            .map(Names::toExternalName)
                            .collect(joining(" "))));

    public static Column getByName(String input) {
        List<String> names = ALL.stream().map(Column::name).toList();
        return ALL.get(names.indexOf(Names.resolveName("column", input, names)));
    }

    public MetricValue computeValue(VariantSummary row) {
        return extractor.apply(row);
    }

    private static Column createTextColumn(String name, Function<VariantSummary, String> text) {
        return new Column(name, row -> new MetricValue.Text(text.apply(row)));
    }

    private static Column createNumericColumn(String name, ToDoubleFunction<VariantSummary> value) {
        return new Column(name, row -> MetricValue.of(value.applyAsDouble(row)));
    }

    /** Creates a column of violation counts. Its value is empty, not 0, if {@code rule} was not checked. */
    private static Column createViolationColumn(String name, Rule rule) {
        return createNumericColumn(
                name,
                row -> row.getAudits().getMergedAudit().checked().contains(rule)
                        ? (double) row.getAudits().getMergedAudit().countViolations(rule)
                        : Double.NaN);
    }

    private static Column createCountColumn(String name, ToLongFunction<Writes> count) {
        return createNumericColumn(name, row -> (double) row.sumWrites(count));
    }
}
