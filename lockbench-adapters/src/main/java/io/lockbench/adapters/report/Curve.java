package io.lockbench.adapters.report;

import static java.util.Comparator.comparingDouble;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Durations;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.analysis.VariantSummary;
import io.lockbench.domain.metrics.Estimate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;

/**
 * The metrics as a function of one varied setting, with one line per group of variants that differ only in that
 * setting.
 *
 * @param positions each of {@code values} as a number; empty unless all are numbers, percentages or durations
 */
public record Curve(
        @JsonProperty("key") String key,
        @JsonProperty("values") List<String> values,
        @JsonProperty("positions") List<Double> positions,
        @JsonProperty("lines") List<Line> lines) {
    /** One data series, with its points in variant order. */
    public record Line(
            @JsonProperty("name") String name,
            @JsonProperty("points") List<Point> points) {}

    /**
     * A data point. Each metric is a list of its value followed by the bounds of its 95% confidence interval, if
     * available.
     *
     * @param variantIndex the index in the run's variants
     * @param valueIndex the index in the curve's {@code values}
     */
    public record Point(
            @JsonProperty("variant") int variantIndex,
            @JsonProperty("at") int valueIndex,
            @JsonProperty("goodput") List<Double> goodput,
            @JsonProperty("writeP95") List<Double> writeP95,
            @JsonProperty("readP95") List<Double> readP95) {}

    static List<Curve> createCurves(List<VariantSummary> rows) {
        return rows.stream()
                .flatMap(row -> row.getVariant().varied().keySet().stream())
                .distinct()
                .filter(key -> !key.equals("faults"))
                .map(key -> of(key, rows))
                .filter(curve -> curve.values().size() > 1)
                .toList();
    }

    private static Curve of(String key, List<VariantSummary> rows) {
        List<String> values = new ArrayList<>(rows.stream()
                .map(row -> row.getVariant().varied().getOrDefault(key, ""))
                .distinct()
                .toList());
        boolean isNumeric =
                values.stream().allMatch(value -> findPosition(value).isPresent());
        if (isNumeric) {
            values.sort(comparingDouble(value -> findPosition(value).orElseThrow()));
        }
        Map<String, List<Point>> lines = new LinkedHashMap<>();
        for (int index = 0; index < rows.size(); index++) {
            VariantSummary row = rows.get(index);
            lines.computeIfAbsent(row.getVariant().getNameWithout(key), _ -> new ArrayList<>())
                    .add(new Point(
                            index,
                            values.indexOf(row.getVariant().varied().getOrDefault(key, "")),
                            toValueWithBounds(row.getGoodput(), value -> Math.max(0, value)),
                            toValueWithBounds(row.getLogWriteP95(), Math::exp),
                            toValueWithBounds(row.getReads().getLogP95(), Math::exp)));
        }
        return new Curve(
                key,
                values,
                isNumeric
                        ? values.stream()
                                .map(value -> findPosition(value).orElseThrow())
                                .toList()
                        : List.of(),
                lines.entrySet().stream()
                        .map(line -> new Line(line.getKey(), line.getValue()))
                        .toList());
    }

    private static OptionalDouble findPosition(String value) {
        if (value.matches("\\d[\\d_]*(\\.\\d+)?%?")) {
            return OptionalDouble.of(Double.parseDouble(value.replace("_", "").replace("%", "e-2")));
        }
        try {
            return OptionalDouble.of(Durations.toSeconds(Durations.parse(value)));
        } catch (InvalidInputException _) {
            return OptionalDouble.empty();
        }
    }

    private static List<Double> toValueWithBounds(Estimate estimate, DoubleUnaryOperator transform) {
        return DoubleStream.of(estimate.value(), estimate.getLowerBound(), estimate.getUpperBound())
                .takeWhile(Double::isFinite)
                .map(transform)
                .map(value -> Math.min(value, 1e12))
                .boxed()
                .toList();
    }
}
