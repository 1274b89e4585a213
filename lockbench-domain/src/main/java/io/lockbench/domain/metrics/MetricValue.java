package io.lockbench.domain.metrics;

import java.util.function.DoubleFunction;

/** One cell of a result. A metric that could not be measured is never represented as a number. */
public sealed interface MetricValue {

    /** A measured number. {@code undersampled} is true if it is based on too few samples. */
    record Numeric(double value, boolean undersampled) implements MetricValue {}

    /** A non-numeric value, such as an audit's verdict. */
    record Text(String text) implements MetricValue {
        /** Nothing was measured. */
        public static final Text EMPTY = new Text("");

        /** A percentile whose rank is that of a failed request. It compares greater than every number. */
        public static final Text FAILED = new Text("failed");
    }

    static MetricValue of(double value) {
        return Double.isFinite(value) ? new Numeric(value, false) : Text.EMPTY;
    }

    /** Returns the number, positive infinity for {@link Text#FAILED}, or NaN for other text. */
    default double toComparableValue() {
        return this instanceof Numeric numeric
                ? numeric.value()
                : equals(Text.FAILED) ? Double.POSITIVE_INFINITY : Double.NaN;
    }

    default boolean isUndersampled() {
        return this instanceof Numeric numeric && numeric.undersampled();
    }

    default MetricValue dividedBy(MetricValue divisor) {
        if (this instanceof Numeric numerator && divisor instanceof Numeric denominator && denominator.value() > 0) {
            return new Numeric(
                    numerator.value() / denominator.value(), numerator.undersampled() || denominator.undersampled());
        }
        return equals(Text.FAILED) ? this : Text.EMPTY;
    }

    default String formatWith(DoubleFunction<String> format) {
        return switch (this) {
            case Numeric numeric -> (numeric.undersampled() ? "~" : "") + format.apply(numeric.value());
            case Text textValue -> textValue.text().isEmpty() ? "-" : textValue.text();
        };
    }
}
