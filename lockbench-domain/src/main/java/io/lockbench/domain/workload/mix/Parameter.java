package io.lockbench.domain.workload.mix;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Formats;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.LiteralNone;
import io.lockbench.domain.Origin;
import io.lockbench.domain.Secret;
import io.lockbench.domain.Validatable;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value that differs between orders. It has exactly one of {@code range}, {@code values} and {@code csv}.
 *
 * @param range the lowest and the highest integer
 * @param type overrides the detection of numbers in {@code values} or {@code csv}
 * @param skew the exponent of a Zipf pick
 * @param distinctFrom the name of a parameter that never has the same value in one order
 */
public record Parameter(
        @JsonProperty("range") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<Long> range,

        @JsonProperty("values") @LiteralNone @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<String> values,

        @JsonProperty("csv") @Nullable Feed csv,
        @JsonProperty("type") @Nullable Type type,
        @JsonProperty("pick") @Nullable Pick pick,
        @JsonProperty("skew") @Nullable Double skew,
        @JsonProperty("distinctFrom") @Nullable String distinctFrom,
        @JsonProperty("origin") Origin origin)
        implements Validatable {

    /** Keeps the size of a range within a long. */
    private static final double MAX_BOUND = 1e18;

    /** How values that look like numbers are sent. */
    public enum Type {
        @JsonProperty("text")
        TEXT,
        @JsonProperty("number")
        NUMBER
    }

    /** How an order's value is selected. */
    public enum Pick {
        @JsonProperty("random")
        RANDOM,
        @JsonProperty("sequential")
        SEQUENTIAL,
        @JsonProperty("zipf")
        ZIPF
    }

    public Parameter {
        range = requireNonNullElse(range, List.of());
        values = requireNonNullElse(values, List.of());
    }

    @Override
    public void validateSettings() {
        if (Stream.of(!range.isEmpty(), !values.isEmpty(), csv != null)
                        .filter(given -> given)
                        .count()
                != 1) {
            throw new InvalidInputException(
                    "a parameter needs exactly one of range, values and csv, as in {range: [1, 20]}");
        }
        InvalidSettingException.rejectIf(
                !range.isEmpty() && (range.size() != 2 || range.getFirst() > range.getLast()),
                "range",
                "must be [lowest, highest], but is " + range);
        range.forEach(bound -> InvalidSettingException.checkRange("range", bound, -MAX_BOUND, MAX_BOUND));
        InvalidSettingException.rejectIf(skew != null && pick != Pick.ZIPF, "skew", "applies only to pick: zipf");
        InvalidSettingException.rejectIf(
                type != null && !range.isEmpty(), "type", "does not apply to range, whose values are numbers");
        InvalidSettingException.checkRange("skew", skew, 0.01, 10);
        InvalidSettingException.rejectIf(
                pick == Pick.ZIPF && getValueCount() > Integer.MAX_VALUE,
                "pick",
                "is zipf, which allows at most %s values".formatted(Formats.formatCount(Integer.MAX_VALUE)));
    }

    public Pick getPickOrDefault() {
        return requireNonNullElse(pick, csv == null ? Pick.RANDOM : Pick.SEQUENTIAL);
    }

    public long getValueCount() {
        if (csv != null) {
            return csv.getRowCount();
        }
        return range.isEmpty() ? values.size() : range.getLast() - range.getFirst() + 1;
    }

    /** Returns whether each row is used at most once in a trial. */
    public boolean canRunOut() {
        return csv != null && getPickOrDefault() == Pick.SEQUENTIAL;
    }

    public Parameter withReusableRows() {
        return canRunOut() ? new Parameter(range, values, csv, type, Pick.RANDOM, skew, distinctFrom, origin) : this;
    }

    public Parameter maskValues() {
        return new Parameter(
                range, Collections.nCopies(values.size(), Secret.MASK), csv, type, pick, skew, distinctFrom, origin);
    }
}
