package io.lockbench.adapters.scenario;

import io.lockbench.domain.Formats;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.workload.mix.Feed;
import io.lockbench.domain.workload.mix.ValueColumn;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Parses a CSV feed whose first row names the columns. Errors give a column's number, because its name may be data. */
final class FeedParser {
    private static final Pattern COLUMN_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\d_]{0,29}");
    private static final Pattern WORD_SEPARATOR = Pattern.compile("[\\h\\v]++");

    private FeedParser() {}

    static Feed parseFeed(String path, byte[] bytes) {
        try (CsvRowReader rows = new CsvRowReader(path, bytes)) {
            List<String> header = rows.readRow();
            if (header == null) {
                throw new InvalidInputException(
                        "the feed %s has no rows. It needs a row of column names, and rows of values".formatted(path));
            }
            List<String> names = parseNames(header, rows);
            List<FeedColumn> columns = IntStream.rangeClosed(1, names.size())
                    .mapToObj(columnNumber -> new FeedColumn(rows, columnNumber))
                    .toList();
            int headerLineNumber = rows.getLineNumber();
            BitSet lineNumbers = new BitSet();
            for (List<String> row = rows.readRow(); row != null; row = rows.readRow()) {
                checkRow(row, names, headerLineNumber, rows);
                lineNumbers.set(rows.getLineNumber());
                for (int index = 0; index < names.size(); index++) {
                    columns.get(index).addValue(row.get(index));
                }
            }
            Map<String, ValueColumn> columnsByName = new LinkedHashMap<>();
            IntStream.range(0, names.size())
                    .filter(index -> !names.get(index).isEmpty())
                    .forEach(index -> columnsByName.put(
                            names.get(index), columns.get(index).buildColumn()));
            Feed feed = new Feed(path, columnsByName, lineNumbers);
            if (feed.getRowCount() == 0) {
                throw rows.createError(headerLineNumber, "no rows follow the first one, which must name the columns");
            }
            return feed;
        }
    }

    /** Returns the names up to the last named column. An unnamed column has an empty name. */
    private static List<String> parseNames(List<String> header, CsvRowReader rows) {
        List<String> names = new ArrayList<>();
        Map<String, Integer> columnNumbersByName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String cell : header) {
            String name = WORD_SEPARATOR.matcher(cell).replaceAll(" ").strip().replaceAll("[ -]", "_");
            names.add(name);
            if (name.isEmpty()) {
                continue;
            }
            if (!COLUMN_NAME.matcher(name).matches()) {
                throw rows.createError(
                        rows.getLineNumber(),
                        "column %s has no usable name. The first row must name the columns, and a name must start with a letter and have at most 30 letters, digits, spaces, _ and -"
                                .formatted(names.size()));
            }
            Integer previousNumber = columnNumbersByName.put(name, names.size());
            if (previousNumber != null) {
                throw rows.createError(
                        rows.getLineNumber(),
                        "columns %s and %s have the same name, ignoring case and with spaces and - as _. The first row must give each column its own name"
                                .formatted(previousNumber, names.size()));
            }
        }
        while (!names.isEmpty() && names.getLast().isEmpty()) {
            names.removeLast();
        }
        return names;
    }

    private static void checkRow(List<String> row, List<String> names, int headerLineNumber, CsvRowReader rows) {
        if (row.size() < names.size()) {
            throw rows.createError(
                    rows.getLineNumber(),
                    "the row has %s, but the header on line %s has %s. Add the missing values, or delete the row"
                            .formatted(Formats.formatCount(row.size(), "column"), headerLineNumber, names.size()));
        }
        for (int index = 0; index < row.size(); index++) {
            if ((index >= names.size() || names.get(index).isEmpty())
                    && !row.get(index).isBlank()) {
                throw rows.createError(
                        rows.getLineNumber(),
                        "column %s has a value, but no name in the header on line %s. Put quotes around a value that contains the delimiter, and delete any title above the header"
                                .formatted(index + 1, headerLineNumber));
            }
        }
    }
}
