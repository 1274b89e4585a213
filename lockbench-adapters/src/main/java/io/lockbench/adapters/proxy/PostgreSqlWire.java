package io.lockbench.adapters.proxy;

import io.lockbench.domain.explore.service.ServerRequest;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The value encodings of PostgreSQL's protocol. */
final class PostgreSqlWire {
    private static final int BOOL = 16;
    private static final Set<Integer> INTEGER_TYPES = Set.of(20, 21, 23);
    private static final int FLOAT8 = 701;
    private static final Set<Integer> TEXT_TYPES = Set.of(0, 19, 25, 114, 1042, 1043);

    private PostgreSqlWire() {}

    /** Reads a count and that many values, as literals. One format applies to all values, and none means text. */
    static List<String> readValues(ByteBuffer payload, List<Integer> types, List<Integer> formats) {
        return WireValues.readAvailableValues(values -> {
            int count = Short.toUnsignedInt(payload.getShort());
            for (int index = 0; index < count; index++) {
                int length = payload.getInt();
                boolean isBinary = !formats.isEmpty() && formats.get(formats.size() == 1 ? 0 : index) == 1;
                int type = isBinary && index < types.size() ? types.get(index) : 0;
                values.add(
                        length < 0
                                ? "NULL"
                                : formatValue(
                                        WireValues.readBytes(payload, Math.min(length, payload.remaining())), type));
            }
        });
    }

    private static String formatValue(ByteBuffer bytes, int type) {
        if (INTEGER_TYPES.contains(type)) {
            return String.valueOf(
                    switch (bytes.remaining()) {
                        case Short.BYTES -> bytes.getShort();
                        case Integer.BYTES -> bytes.getInt();
                        default -> bytes.getLong();
                    });
        }
        return switch (type) {
            case BOOL -> String.valueOf(bytes.get() != 0);
            case FLOAT8 -> WireValues.formatDouble(bytes.getDouble());
            default -> TEXT_TYPES.contains(type) ? WireValues.formatText(bytes) : WireValues.formatBinary(bytes);
        };
    }

    /** Reads a RowDescription into {@code names} and {@code types}. */
    static void readColumns(ByteBuffer payload, List<String> names, List<Integer> types) {
        int attributeBytes = 18;
        names.clear();
        types.clear();
        payload.getShort();
        for (String name = WireValues.readTerminatedText(payload);
                payload.remaining() >= attributeBytes;
                name = WireValues.readTerminatedText(payload)) {
            names.add(name);
            types.add(WireValues.readBytes(payload, attributeBytes).getInt(6));
        }
    }

    static ServerRequest.ServerError readError(ByteBuffer payload) {
        Map<Character, String> fields = new HashMap<>();
        while (payload.hasRemaining()) {
            fields.put((char) payload.get(), WireValues.readTerminatedText(payload));
        }
        String sqlState = fields.getOrDefault('C', "");
        return new ServerRequest.ServerError(
                0, sqlState, "PostgreSQL error %s: %s".formatted(sqlState, fields.getOrDefault('M', "")));
    }
}
