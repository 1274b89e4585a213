package io.lockbench.adapters.proxy;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.Locale;

/** The constants and the value encodings of MySQL's protocol. A buffer is little-endian. */
final class MySqlWire {
    static final int COM_QUERY = 0x03;
    static final int COM_STMT_PREPARE = 0x16;
    static final int COM_STMT_EXECUTE = 0x17;
    static final int COM_STMT_CLOSE = 0x19;
    static final int CLIENT_COMPRESSION = 1 << 5 | 1 << 26;
    static final int CLIENT_SSL = 1 << 11;
    static final int CLIENT_DEPRECATE_EOF = 1 << 24;
    static final int CLIENT_QUERY_ATTRIBUTES = 1 << 27;
    static final int SERVER_STATUS_IN_TRANS = 1;

    static final int UNSIGNED_FLAG = 0x8000;

    private MySqlWire() {}

    static long readLengthEncodedInteger(ByteBuffer payload) {
        int first = Byte.toUnsignedInt(payload.get());
        return switch (first) {
            case 0xfc -> Short.toUnsignedInt(payload.getShort());
            case 0xfd -> Short.toUnsignedInt(payload.getShort()) | Byte.toUnsignedInt(payload.get()) << 16;
            case 0xfe -> payload.getLong();
            default -> first;
        };
    }

    /** Returns as much of the value as {@code payload} has. */
    static ByteBuffer readLengthEncodedBytes(ByteBuffer payload) {
        long length = readLengthEncodedInteger(payload);
        return WireValues.readBytes(payload, Math.clamp(length, 0, payload.remaining()));
    }

    /** Returns a value of the binary protocol as a literal. The high byte of {@code type} may have the unsigned flag. */
    static String readBinaryValue(ByteBuffer payload, int type) {
        boolean isUnsigned = (type & UNSIGNED_FLAG) != 0;
        return switch (type & 0xff) {
            case 0x01 -> String.valueOf(isUnsigned ? Byte.toUnsignedInt(payload.get()) : payload.get());
            case 0x02, 0x0d ->
                String.valueOf(isUnsigned ? Short.toUnsignedInt(payload.getShort()) : payload.getShort());
            case 0x03, 0x09 -> String.valueOf(isUnsigned ? Integer.toUnsignedLong(payload.getInt()) : payload.getInt());
            case 0x08 -> isUnsigned ? Long.toUnsignedString(payload.getLong()) : String.valueOf(payload.getLong());
            case 0x04 -> WireValues.formatDouble(payload.getFloat());
            case 0x05 -> WireValues.formatDouble(payload.getDouble());
            case 0x06 -> "NULL";
            case 0x07, 0x0a, 0x0c ->
                formatDateTime(readLengthEncodedBytes(payload).order(LITTLE_ENDIAN));
            default -> WireValues.formatText(readLengthEncodedBytes(payload));
        };
    }

    /** Trailing fields that are zero are not sent. */
    private static String formatDateTime(ByteBuffer sent) {
        ByteBuffer fields = ByteBuffer.allocate(Math.max(11, sent.remaining()))
                .order(LITTLE_ENDIAN)
                .put(sent)
                .clear();
        return String.format(
                Locale.ROOT,
                "'%04d-%02d-%02d %02d:%02d:%02d.%06d'",
                fields.getShort(),
                fields.get(),
                fields.get(),
                fields.get(),
                fields.get(),
                fields.get(),
                fields.getInt());
    }

    static boolean isNull(ByteBuffer bitmap, int bitIndex) {
        return (bitmap.get(bitIndex / 8) >> bitIndex % 8 & 1) != 0;
    }
}
