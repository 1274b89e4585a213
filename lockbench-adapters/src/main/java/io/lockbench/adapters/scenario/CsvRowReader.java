package io.lockbench.adapters.scenario;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockbench.domain.InvalidInputException;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.ObjectReader;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvReadFeature;
import tools.jackson.dataformat.csv.CsvSchema;

/** Reads the non-empty rows of a CSV file as a spreadsheet saves it. No error quotes a cell, which may be a password. */
final class CsvRowReader implements AutoCloseable {
    static final int MAX_COLUMN_COUNT = 200;

    /** The length of the prefix in which the delimiter is detected. */
    private static final int PREFIX_BYTES = 64 * 1024;

    private static final String UTF_8_BOM = "\u00ef\u00bb\u00bf";
    private static final Pattern UTF_16_BOM = Pattern.compile("\\xff\\xfe|\\xfe\\xff");

    /** The signatures of ZIP and OLE files. */
    private static final Pattern WORKBOOK_SIGNATURE = Pattern.compile("PK\\x03\\x04|\\xd0\\xcf\\x11\\xe0");

    private static final Pattern SEP_LINE = Pattern.compile("(?i)\"?sep=([^\"\\r\\n])\"?[,;\\t]*+(?=[\\r\\n])");
    private static final Pattern LINE_BREAK = Pattern.compile("\\r\\n?|\\n");
    private static final char REPLACEMENT_CHARACTER = 0xFFFD;

    private final String path;
    private final char delimiter;
    private final boolean hasSepLine;
    private final JsonParser parser;
    private int rowLineNumber = 1;
    private int currentLineNumber = 1;

    CsvRowReader(String path, byte[] bytes) {
        this.path = path;
        String signature = new String(bytes, 0, Math.min(bytes.length, 4), ISO_8859_1);
        if (WORKBOOK_SIGNATURE.matcher(signature).matches()) {
            throw new InvalidInputException(
                    "the feed %s is a workbook, such as .xlsx, and not CSV. Save it as CSV UTF-8".formatted(path));
        }
        Charset charset = UTF_16_BOM.matcher(signature).lookingAt() ? UTF_16 : UTF_8;
        int offset = signature.startsWith(UTF_8_BOM) ? UTF_8_BOM.length() : 0;
        String prefix = new String(bytes, offset, Math.min(bytes.length - offset, PREFIX_BYTES), charset);
        Matcher sepLine = SEP_LINE.matcher(prefix);
        this.hasSepLine = sepLine.lookingAt();
        String header = prefix.lines()
                .skip(hasSepLine ? 1 : 0)
                .filter(line -> !line.matches("[\\s\",;]*"))
                .findFirst()
                .orElse(prefix);
        this.delimiter = hasSepLine ? sepLine.group(1).charAt(0) : detectDelimiter(header);
        ObjectReader reader = CsvMapper.shared().reader(CsvSchema.emptySchema().withColumnSeparator(delimiter));
        // A header such as "id, name" shows that spaces around the values are padding.
        this.parser = (header.contains(delimiter + " ") ? reader.with(CsvReadFeature.TRIM_SPACES) : reader)
                .createParser(new InputStreamReader(new ByteArrayInputStream(bytes, offset, bytes.length), charset));
    }

    /** A valid column name contains no delimiter, so any that the header has is the file's. */
    private static char detectDelimiter(String header) {
        return (char) ";,\t"
                .chars()
                .filter(candidate -> header.indexOf(candidate) >= 0)
                .findFirst()
                .orElse(',');
    }

    char getDelimiter() {
        return delimiter;
    }

    /** Returns the line on which the most recent row starts. */
    int getLineNumber() {
        return rowLineNumber;
    }

    /** Returns the cells of the next row that has a value, or null at the end of the file. */
    @Nullable
    List<String> readRow() {
        try {
            while (parser.nextToken() != null) {
                rowLineNumber = currentLineNumber;
                List<String> cells = readCells();
                currentLineNumber++;
                if (!(hasSepLine && rowLineNumber == 1) && !cells.stream().allMatch(String::isBlank)) {
                    return cells;
                }
            }
            return null;
        } catch (JacksonException _) {
            // Jackson's message quotes the input.
            throw createError(
                    currentLineNumber,
                    "a quote is not closed, or text follows the closing quote. Inside quotes, write \" as \"\"");
        }
    }

    private List<String> readCells() {
        List<String> cells = new ArrayList<>();
        while (parser.nextToken() == JsonToken.VALUE_STRING) {
            String cell = parser.getString();
            if (cell.indexOf(REPLACEMENT_CHARACTER) >= 0 || cell.indexOf(0) >= 0) {
                throw createError(currentLineNumber, "the text is not valid UTF-8. Save the file as CSV UTF-8");
            }
            if (cells.size() < MAX_COLUMN_COUNT) {
                cells.add(cell);
            } else if (!cell.isBlank()) {
                throw createError(rowLineNumber, "the row has more than %s columns".formatted(MAX_COLUMN_COUNT));
            }
            if (cell.indexOf('\n') >= 0 || cell.indexOf('\r') >= 0) {
                currentLineNumber += (int) LINE_BREAK.matcher(cell).results().count();
            }
        }
        return cells;
    }

    InvalidInputException createError(int lineNumber, String problem) {
        return new InvalidInputException("the feed %s, line %s: %s".formatted(path, lineNumber, problem));
    }

    @Override
    public void close() {
        parser.close();
    }
}
