package io.lockbench.adapters.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Relation;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.Capacity;
import io.lockbench.domain.analysis.Column;
import io.lockbench.domain.analysis.Expectation;
import io.lockbench.domain.analysis.VariantSummary;
import io.lockbench.domain.metrics.MetricValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One limited column of a rate search, at each rate that was tried.
 *
 * @param limit null if the column is not compared with a number
 */
public record SearchView(
        @JsonProperty("column") String column,
        @JsonProperty("limit") @Nullable Double limit,
        @JsonProperty("lines") List<RateLine> lines) {

    /** The rates of one variant, in ascending order. */
    public record RateLine(
            @JsonProperty("name") String name,
            @JsonProperty("points") List<RatePoint> points) {}

    /** {@code value} is null if the requests failed. {@code variantIndex} is the index in the run's variants. */
    public record RatePoint(
            @JsonProperty("variant") int variantIndex,
            @JsonProperty("rate") double rate,
            @JsonProperty("value") @Nullable Double value) {}

    /** Returns one view for each numeric limit, or else one of the write p95. It is empty unless a search has tried a rate. */
    static List<SearchView> createAll(Assessment assessment) {
        if (assessment.getCapacities().isEmpty()) {
            return List.of();
        }
        VariantSummary firstRow = assessment.getCapacities().getFirst().rows().getFirst();
        List<SearchView> views = new ArrayList<>();
        for (String limit : assessment.result().scenario().limits()) {
            Expectation.Operands operands = Expectation.parseLimit(limit).evaluateOperands(firstRow);
            if (operands.right() instanceof MetricValue.Numeric bound) {
                views.add(createView(
                        assessment,
                        Column.getByName(Relation.parse(limit, "").left()),
                        operands.rightSide() == Expectation.RightSide.COLUMN ? null : bound.value()));
            }
        }
        return views.isEmpty() ? List.of(createView(assessment, Column.getByName("write_p95_ms"), null)) : views;
    }

    private static SearchView createView(Assessment assessment, Column column, @Nullable Double limit) {
        return new SearchView(
                column.name(),
                limit,
                assessment.getCapacities().stream()
                        .map(capacity -> new RateLine(
                                capacity.name(),
                                capacity.rows().stream()
                                        .map(row -> new RatePoint(
                                                assessment.rows().indexOf(row),
                                                Capacity.getRate(row),
                                                column.computeValue(row) instanceof MetricValue.Numeric numeric
                                                        ? numeric.value()
                                                        : null))
                                        .toList()))
                        .toList());
    }
}
