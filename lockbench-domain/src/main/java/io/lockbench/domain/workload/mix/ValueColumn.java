package io.lockbench.domain.workload.mix;

import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The values of a parameter, or of one column of a feed. They are numbers only if every one is written as a number would
 * be printed, so {@code 007} makes them text. All are stored in one string, so that a large feed stays small.
 */
public final class ValueColumn {
    private static final Pattern NUMBER =
            Pattern.compile("0(?:\\.0{1,6})?|-?(?:[1-9]\\d{0,29}(?:\\.\\d{1,30})?|0\\.(?=0{0,5}[1-9])\\d{1,30})");
    private static final int MAX_LONG_LENGTH = 18;

    /** MySQL compares a number with text as doubles, which cannot distinguish longer integers. */
    public static final int MAX_DOUBLE_DIGITS = 15;

    private final String text;
    private final int[] offsets;
    private final boolean numeric;
    private final boolean hasLongInteger;

    private ValueColumn(Builder builder) {
        this.text = builder.text.toString();
        this.offsets = builder.offsets.build().toArray();
        this.numeric = builder.numeric;
        this.hasLongInteger = builder.hasLongInteger;
    }

    public static ValueColumn of(List<String> values) {
        Builder builder = new Builder();
        values.forEach(builder::addValue);
        return builder.build();
    }

    /** Returns whether {@code text} is a decimal number that prints as the same text. */
    public static boolean isNumber(String text) {
        return NUMBER.matcher(text).matches();
    }

    /** Returns a {@link Long} or {@link BigDecimal} if {@link #isNumber} holds, and otherwise {@code text}. */
    public static Object parseValue(String text) {
        return isNumber(text) ? parseNumber(text) : text;
    }

    private static Object parseNumber(String text) {
        if (text.length() <= MAX_LONG_LENGTH && text.indexOf('.') < 0) {
            return Long.valueOf(text);
        }
        return new BigDecimal(text);
    }

    public int getSize() {
        return offsets.length - 1;
    }

    /** Returns a {@link Long}, {@link BigDecimal} or {@link String}, whose {@code toString} is the original text. */
    public Object getValue(int index) {
        return getValue(index, null);
    }

    Object getValue(int index, Parameter.@Nullable Type type) {
        String value = text.substring(offsets[index], offsets[index + 1]);
        return numeric && (type == null ? !hasLongInteger : type == Parameter.Type.NUMBER) ? parseNumber(value) : value;
    }

    /** Collects the values in order. */
    public static final class Builder {
        private final StringBuilder text = new StringBuilder();
        private final IntStream.Builder offsets = IntStream.builder().add(0);
        private boolean numeric = true;
        private boolean hasLongInteger;

        public void addValue(String value) {
            offsets.add(text.append(value).length());
            numeric = numeric && isNumber(value);
            hasLongInteger |= value.length() > MAX_DOUBLE_DIGITS && value.indexOf('.') < 0;
        }

        public ValueColumn build() {
            return new ValueColumn(this);
        }
    }
}
