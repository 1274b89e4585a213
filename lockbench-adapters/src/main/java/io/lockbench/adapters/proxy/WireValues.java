package io.lockbench.adapters.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockbench.domain.workload.mix.ValueColumn;
import io.lockbench.domain.workload.sql.SqlLiterals;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;

/** Formats the values in a protocol's messages as literals, for display. */
final class WireValues {
    private static final int MAX_VALUE_LENGTH = 200;

    private WireValues() {}

    static ByteBuffer readBytes(ByteBuffer buffer, int length) {
        ByteBuffer bytes = buffer.slice(buffer.position(), length);
        buffer.position(buffer.position() + length);
        return bytes;
    }

    /** Reads up to a zero byte, or the end of {@code buffer}. */
    static String readTerminatedText(ByteBuffer buffer) {
        int length = 0;
        while (length < buffer.remaining() && buffer.get(buffer.position() + length) != 0) {
            length++;
        }
        String text = UTF_8.decode(readBytes(buffer, length)).toString();
        buffer.position(Math.min(buffer.limit(), buffer.position() + 1));
        return text;
    }

    /** Returns a number as it is, other text in quotes, and binary data in hexadecimal. */
    static String formatText(ByteBuffer bytes) {
        String text = UTF_8.decode(bytes.duplicate()).toString();
        if (text.chars().anyMatch(character -> character == '\uFFFD' || character < '\t')) {
            return formatBinary(bytes);
        }
        return ValueColumn.isNumber(text)
                ? text
                : SqlLiterals.formatLiteral(StringUtils.abbreviate(text, "…", MAX_VALUE_LENGTH));
    }

    static String formatBinary(ByteBuffer bytes) {
        byte[] prefix = new byte[Math.min(bytes.remaining(), MAX_VALUE_LENGTH / 2)];
        bytes.get(prefix);
        return "0x" + HexFormat.of().formatHex(prefix);
    }

    /** Some drivers send every number as a double. */
    static String formatDouble(double value) {
        return value == (long) value ? String.valueOf((long) value) : String.valueOf(value);
    }

    /** Returns the values that {@code reader} adds before it reaches the end of a message's prefix. */
    static List<String> readAvailableValues(Consumer<List<String>> reader) {
        List<String> values = new ArrayList<>();
        try {
            reader.accept(values);
        } catch (BufferUnderflowException | IndexOutOfBoundsException _) {
            // The other values are not shown.
        }
        return values;
    }

    /** Returns the values by column name. */
    static Map<String, String> toRow(List<String> columnNames, List<String> values) {
        Map<String, String> row = new LinkedHashMap<>();
        for (int index = 0; index < Math.min(columnNames.size(), values.size()); index++) {
            row.put(columnNames.get(index), values.get(index));
        }
        return row;
    }
}
