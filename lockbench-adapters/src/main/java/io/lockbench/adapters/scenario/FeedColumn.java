package io.lockbench.adapters.scenario;

import io.lockbench.domain.workload.mix.ValueColumn;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Collects one column of a feed, and detects numbers that a spreadsheet has formatted. */
final class FeedColumn {
    private static final Pattern FORMATTED_NUMBER = Pattern.compile("(?:-?\\d[\\d.,\\xA0\\x{202F}]*+(?:E[+-]\\d++)?)?");
    private static final Pattern DECIMAL_COMMA_NUMBER = Pattern.compile("(?:-?\\d++(?:,\\d++)?)?");
    private static final Pattern POSSIBLY_GROUPED_NUMBER = Pattern.compile("-?[1-9]\\d{0,2},\\d{3}");

    private final CsvRowReader rows;
    private final int columnNumber;
    private ValueColumn.Builder values = new ValueColumn.Builder();
    private boolean onlyNumbers = true;
    private boolean allowsDecimalComma;
    private boolean requiresDecimalComma;

    /** The first line with a comma in a number, or 0. */
    private int commaLineNumber;

    /** The first line with a number of over ten digits in scientific notation, or 0. */
    private int exponentLineNumber;

    FeedColumn(CsvRowReader rows, int columnNumber) {
        this.rows = rows;
        this.columnNumber = columnNumber;
        // Spreadsheets use semicolons in the locales that have a decimal comma.
        this.allowsDecimalComma = rows.getDelimiter() == ';';
    }

    void addValue(String value) {
        values.addValue(value);
        onlyNumbers = onlyNumbers && FORMATTED_NUMBER.matcher(value).matches();
        if (!onlyNumbers) {
            return;
        }
        allowsDecimalComma =
                allowsDecimalComma && DECIMAL_COMMA_NUMBER.matcher(value).matches();
        if (exponentLineNumber == 0 && value.contains("E+") && !value.contains("E+0")) {
            exponentLineNumber = rows.getLineNumber();
        }
        if (value.contains(",")) {
            requiresDecimalComma |= !POSSIBLY_GROUPED_NUMBER.matcher(value).matches();
            commaLineNumber = commaLineNumber == 0 ? rows.getLineNumber() : commaLineNumber;
        }
    }

    /** Returns the values, with decimal commas as points. A column that also has text is never changed or rejected. */
    ValueColumn buildColumn() {
        if (onlyNumbers && exponentLineNumber > 0) {
            throw rows.createError(
                    exponentLineNumber,
                    "column %s has a number in scientific notation, so the spreadsheet may have dropped digits. Format the column as text, and enter the values again"
                            .formatted(columnNumber));
        }
        ValueColumn column = values.build();
        if (!onlyNumbers || commaLineNumber == 0) {
            return column;
        }
        if (!allowsDecimalComma || !requiresDecimalComma) {
            throw rows.createError(
                    commaLineNumber,
                    "column %s has a number with a comma, which may be a decimal comma or a thousands separator. Write numbers as 1234.5"
                            .formatted(columnNumber));
        }
        values = new ValueColumn.Builder();
        IntStream.range(0, column.getSize())
                .forEach(index ->
                        values.addValue(column.getValue(index).toString().replace(',', '.')));
        return values.build();
    }
}
