package io.lockbench.adapters.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.ExplorationAssessment;
import io.lockbench.domain.analysis.RunAssessment;
import io.lockbench.domain.analysis.RunStatus;
import io.lockbench.domain.analysis.VariantSummary;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.invariant.Race;
import io.lockbench.domain.metrics.Distribution;
import io.lockbench.domain.operation.Timings;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The data of a run that the scripts render. {@code answer} and {@code details} together say what {@code verdict} does. */
public record ReportView(
        @JsonProperty("name") String name,
        @JsonProperty("question") String question,
        @JsonProperty("load") String load,
        @JsonProperty("grade") RunStatus.Grade grade,
        @JsonProperty("expectationCount") int expectationCount,
        @JsonProperty("verdict") List<String> verdict,
        @JsonProperty("answer") List<String> answer,
        @JsonProperty("details") List<String> details,
        @JsonProperty("diagnosis") List<DiagnosisView> diagnosis,
        @JsonProperty("sections") List<Section> sections,
        @JsonProperty("percentiles") List<Double> percentiles,
        @JsonProperty("steps") List<String> steps,
        @JsonProperty("variants") List<VariantView> variants,
        @JsonProperty("curves") List<Curve> curves,
        @JsonProperty("searches") List<SearchView> searches,

        @JsonProperty("schedules") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<Lanes> schedules) {
    private static final List<Double> PERCENTILES =
            List.of(1.0, 10.0, 25.0, 50.0, 65.0, 75.0, 85.0, 90.0, 95.0, 97.5, 99.0, 99.5, 99.9, 99.99);

    /**
     * The chart data of one variant.
     *
     * @param writeMs the write latency at each percentile, up to the first that has too few samples or is a failure
     * @param shares the fraction of total order time spent in each step; empty if the target reports no timings
     */
    public record VariantView(
            @JsonProperty("look") SeriesStyle style,
            @JsonProperty("rating") VariantRating rating,
            @JsonProperty("timeline") @Nullable TimelineView timeline,
            @JsonProperty("writeMs") List<Double> writeMs,
            @JsonProperty("readMs") List<Double> readMs,
            @JsonProperty("shares") List<Double> shares,
            @JsonProperty("race") @Nullable Race race) {}

    public static ReportView of(RunAssessment assessment) {
        return switch (assessment) {
            case Assessment load -> createLoadView(load);
            case ExplorationAssessment exploration -> createExplorationView(exploration);
        };
    }

    /** Has no variants to chart. */
    private static ReportView createExplorationView(ExplorationAssessment assessment) {
        Scenario scenario = assessment.result().scenario();
        Answer answer = new Answer(assessment.getGrade(), ExplorationFormatter.selectFindings(assessment));
        return new ReportView(
                scenario.name(),
                scenario.question(),
                "",
                assessment.getGrade(),
                assessment.checks().size(),
                ExplorationFormatter.formatVerdict(assessment),
                answer.getSentences(),
                listDetails(answer, scenario),
                List.of(),
                ExplorationTables.createSections(assessment),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                Stream.concat(Lanes.createAll(assessment).stream(), Lanes.createSerialTraces(assessment).stream())
                        .toList());
    }

    private static ReportView createLoadView(Assessment assessment) {
        Scenario scenario = assessment.result().scenario();
        Answer answer = new Answer(assessment.getGrade(), assessment.findings());
        List<SeriesStyle> styles = SeriesStyle.assignStyles(scenario.variants());
        return new ReportView(
                scenario.name(),
                scenario.question(),
                SettingsFormatter.describeCommonSettings(scenario),
                assessment.getGrade(),
                assessment.checks().size(),
                Stream.concat(FindingFormatter.formatVerdict(assessment).stream(), scenario.notes().stream())
                        .toList(),
                answer.getSentences(),
                listDetails(answer, scenario),
                assessment.diagnoses().stream().map(DiagnosisView::of).toList(),
                Section.createSections(assessment),
                PERCENTILES,
                List.of(
                        "thread, network",
                        "admission",
                        "connection",
                        "lock",
                        "backoff",
                        "hold",
                        "commit",
                        "other work"),
                IntStream.range(0, styles.size())
                        .mapToObj(index -> createVariantView(
                                assessment, styles.get(index), assessment.rows().get(index)))
                        .toList(),
                Curve.createCurves(assessment.rows()),
                SearchView.createAll(assessment),
                List.of());
    }

    private static List<String> listDetails(Answer answer, Scenario scenario) {
        return Stream.concat(answer.getRemainingParagraphs().stream(), scenario.notes().stream())
                .toList();
    }

    private static VariantView createVariantView(Assessment assessment, SeriesStyle style, VariantSummary row) {
        return new VariantView(
                style,
                VariantRating.of(assessment, row),
                row.findMedianTrial().map(TimelineView::of).orElse(null),
                computePercentiles(row.getWriteLatency()),
                computePercentiles(row.getReads().getLatency()),
                computeTimeShares(row),
                row.getAudits().getMergedAudit().race());
    }

    private static List<Double> computePercentiles(Distribution latency) {
        return PERCENTILES.stream()
                .takeWhile(percent -> (double) latency.getCount() * (100 - percent) >= 100)
                .map(percent -> latency.getPercentileMillis(percent).toComparableValue())
                .takeWhile(Double::isFinite)
                .toList();
    }

    private static List<Double> computeTimeShares(VariantSummary row) {
        Timings timings = row.getTotalTimings();
        if (timings.totalNanos() == 0) {
            return List.of();
        }
        double totalNanos = Math.max(row.getTotalWriteNanos(), (double) timings.totalNanos());
        long[] stepNanos = {
            timings.queueNanos(),
            timings.connectionNanos(),
            timings.lockNanos() + timings.databaseNanos(),
            timings.backoffNanos(),
            timings.holdNanos(),
            timings.commitNanos()
        };
        return Stream.of(
                        DoubleStream.of(totalNanos - (double) timings.totalNanos()),
                        Arrays.stream(stepNanos).asDoubleStream(),
                        DoubleStream.of((double)
                                (timings.totalNanos() - Arrays.stream(stepNanos).sum())))
                .flatMapToDouble(part -> part)
                .mapToObj(nanos -> Math.max(0, nanos) / totalNanos)
                .toList();
    }
}
