package io.lockbench.adapters.jdbc;

import io.lockbench.domain.workload.mix.ValueColumn;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A column of {@code lockbench_history}, and the types that hold every value so far. */
public final class HistoryColumn {
    private static final int MAX_BIGINT_LENGTH = 18;
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private final String name;
    private final boolean capture;
    private boolean hasValue;
    private boolean onlyNumbers = true;
    private boolean onlyUuids = true;
    private boolean onlyBooleans = true;
    private int maxLength = 1;
    private int maxScale;

    /** {@code possibleValues} give the column its type before the load. A capture has none. */
    HistoryColumn(String name, Stream<?> possibleValues) {
        this.name = name;
        possibleValues.forEach(value -> observeValue(value, value.toString()));
        this.capture = !hasValue;
    }

    void observeValue(Object value, String text) {
        hasValue = true;
        maxLength = Math.max(maxLength, text.length());
        onlyUuids = onlyUuids && UUID_TEXT.matcher(text).matches();
        onlyBooleans = onlyBooleans && (text.equals("true") || text.equals("false"));
        if (onlyNumbers && !(value instanceof Long || value instanceof Integer)) {
            onlyNumbers = ValueColumn.isNumber(text);
            maxScale = Math.max(maxScale, text.contains(".") ? text.length() - text.indexOf('.') - 1 : 0);
        }
    }

    /** Returns whether it has numbers that a comparison as doubles could confuse. */
    public boolean hasLongNumbers() {
        return isNumeric() && maxLength > ValueColumn.MAX_DOUBLE_DIGITS;
    }

    public HistoryColumn toTextColumn() {
        HistoryColumn text = new HistoryColumn(name, Stream.empty());
        text.maxLength = maxLength;
        return text;
    }

    public String getName() {
        return name;
    }

    /** Returns whether its values are unknown before the load. */
    public boolean isCapture() {
        return capture;
    }

    public boolean isNumeric() {
        return hasValue && onlyNumbers;
    }

    /** Like the other {@code fits} methods, returns true if the column has no value. */
    public boolean fitsDecimal() {
        return onlyNumbers;
    }

    public boolean fitsBigint() {
        return onlyNumbers && maxScale == 0 && maxLength <= MAX_BIGINT_LENGTH;
    }

    public boolean fitsUuid() {
        return onlyUuids;
    }

    public boolean fitsBoolean() {
        return onlyBooleans;
    }

    public int getMaxLength() {
        return maxLength;
    }

    /** Returns the most digits that a number has after its decimal point. */
    public int getMaxScale() {
        return maxScale;
    }
}
