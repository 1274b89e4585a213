package io.lockbench.adapters.proxy;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.function.Consumer;

/**
 * Splits one direction of a MySQL connection into packets: a 3-byte payload length, a sequence id and the payload.
 * Reads may end anywhere. It keeps a bounded prefix of each payload, and is not thread-safe.
 */
final class MySqlPacketFramer {
    private static final int HEADER_LENGTH = 4;
    private static final int MAX_PAYLOAD_LENGTH = 0xff_ffff;

    /** A complete packet. {@code payloadPrefix} is little-endian, and valid only during the callback. */
    record Packet(int sequenceId, int payloadLength, ByteBuffer payloadPrefix) {
        int getByteCount() {
            return HEADER_LENGTH + payloadLength;
        }

        /** Returns whether the next packet has more of this payload. */
        boolean isContinued() {
            return payloadLength == MAX_PAYLOAD_LENGTH;
        }
    }

    private final ByteBuffer header = ByteBuffer.allocate(HEADER_LENGTH).order(LITTLE_ENDIAN);
    private final ByteBuffer payloadPrefix;
    private final Consumer<Packet> listener;
    private int remainingPayloadLength;

    MySqlPacketFramer(int maxPrefixLength, Consumer<Packet> listener) {
        this.payloadPrefix = ByteBuffer.allocate(maxPrefixLength).order(LITTLE_ENDIAN);
        this.listener = listener;
    }

    /** Calls the listener for each packet that the first {@code length} bytes complete. */
    void appendBytes(byte[] bytes, int length) {
        int offset = 0;
        while (offset < length) {
            if (header.hasRemaining()) {
                header.put(bytes[offset++]);
                remainingPayloadLength = header.getInt(0) & MAX_PAYLOAD_LENGTH;
            } else {
                int byteCount = Math.min(remainingPayloadLength, length - offset);
                payloadPrefix.put(bytes, offset, Math.min(byteCount, payloadPrefix.remaining()));
                offset += byteCount;
                remainingPayloadLength -= byteCount;
            }
            if (!header.hasRemaining() && remainingPayloadLength == 0) {
                listener.accept(new Packet(
                        Byte.toUnsignedInt(header.get(3)),
                        header.getInt(0) & MAX_PAYLOAD_LENGTH,
                        payloadPrefix.flip()));
                header.clear();
                payloadPrefix.clear();
            }
        }
    }
}
