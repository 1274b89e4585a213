package io.lockbench.adapters.proxy;

import java.nio.ByteBuffer;
import java.util.function.Consumer;

/**
 * Splits both directions of a PostgreSQL connection into messages: a type byte, a 4-byte length that includes itself,
 * and the payload. It reports neither the startup and cancel requests, which have no type, nor anything on an encrypted
 * connection. Reads may end anywhere. It keeps a bounded prefix of each payload, and is not thread-safe.
 */
final class PostgreSqlMessageFramer {
    private static final int CANCEL_REQUEST = 80_877_102;
    private static final int SSL_REQUEST = 80_877_103;
    private static final int GSSENC_REQUEST = 80_877_104;
    private static final int PROTOCOL_MAJOR_VERSION = 3;
    private static final char ENCRYPTION_REFUSED = 'N';

    /** A complete message. {@code payloadPrefix} is valid only during the callback. */
    record Message(char type, ByteBuffer payloadPrefix) {}

    private enum Phase {
        /** The next request has no type byte. */
        STARTUP,
        /** The next response is one byte, which accepts or refuses encryption. */
        NEGOTIATION,
        MESSAGES,
        /** The connection is encrypted, carries a CancelRequest, or violates the protocol. */
        OPAQUE
    }

    private final MessageReader requests;
    private final MessageReader responses;
    private final Consumer<Message> requestListener;
    private int startupCode;
    private Phase phase = Phase.STARTUP;

    /** Requires a {@code maxPrefixLength} of at least 4, for the code of a startup request. */
    PostgreSqlMessageFramer(
            int maxPrefixLength, Consumer<Message> requestListener, Consumer<Message> responseListener) {
        this.requests = new MessageReader(maxPrefixLength, this::handleRequest);
        this.responses = new MessageReader(maxPrefixLength, responseListener);
        this.requestListener = requestListener;
    }

    /** To be called before the bytes are forwarded to the server. */
    void appendRequestBytes(byte[] bytes, int length) {
        ByteBuffer input = ByteBuffer.wrap(bytes, 0, length);
        while (input.hasRemaining() && phase != Phase.OPAQUE) {
            if (phase != Phase.MESSAGES) {
                requests.skipTypeByte();
            }
            requests.readBytes(input);
        }
    }

    void appendResponseBytes(byte[] bytes, int length) {
        ByteBuffer input = ByteBuffer.wrap(bytes, 0, length);
        while (input.hasRemaining() && phase != Phase.OPAQUE) {
            if (phase == Phase.NEGOTIATION) {
                phase = input.get() == ENCRYPTION_REFUSED ? Phase.STARTUP : Phase.OPAQUE;
            } else {
                responses.readBytes(input);
            }
        }
    }

    /** Returns the number of bytes that the client has sent, up to the end of its last complete message. */
    long getFramedRequestByteCount() {
        return requests.framedByteCount;
    }

    boolean hasStarted() {
        return phase == Phase.MESSAGES;
    }

    boolean isOpaque() {
        return phase == Phase.OPAQUE;
    }

    boolean isCancelRequest() {
        return startupCode == CANCEL_REQUEST;
    }

    /** Returns whether the client has asked for TLS, or has started a handshake with no such request. */
    boolean requestedEncryption() {
        return startupCode == SSL_REQUEST || startupCode == GSSENC_REQUEST || (isOpaque() && startupCode == 0);
    }

    /** Returns whether the response bytes so far end inside a message of {@code type}. */
    boolean hasPartialResponse(char type) {
        return phase == Phase.MESSAGES && responses.header.position() > 0 && responses.header.get(0) == type;
    }

    private void handleRequest(Message message) {
        if (phase == Phase.MESSAGES) {
            requestListener.accept(message);
            return;
        }
        ByteBuffer payload = message.payloadPrefix();
        int code = payload.remaining() < Integer.BYTES ? 0 : payload.getInt();
        startupCode = code;
        if (code == SSL_REQUEST || code == GSSENC_REQUEST) {
            phase = Phase.NEGOTIATION;
        } else {
            phase = code >>> 16 == PROTOCOL_MAJOR_VERSION ? Phase.MESSAGES : Phase.OPAQUE;
        }
    }

    /** The current message of one direction. */
    private final class MessageReader {
        /** A direct TLS handshake, read as a startup request, exceeds this limit of the server. */
        private static final int MAX_STARTUP_LENGTH = 10_000;

        private final ByteBuffer header = ByteBuffer.allocate(1 + Integer.BYTES);
        private final ByteBuffer payloadPrefix;
        private final Consumer<Message> listener;
        private int remainingPayloadLength;
        private long framedByteCount;

        MessageReader(int maxPrefixLength, Consumer<Message> listener) {
            this.payloadPrefix = ByteBuffer.allocate(maxPrefixLength);
            this.listener = listener;
        }

        void skipTypeByte() {
            header.position(Math.max(1, header.position()));
        }

        /** Consumes at least one byte of {@code input}, and none of the next message. */
        void readBytes(ByteBuffer input) {
            if (header.hasRemaining()) {
                header.put(input.get());
                if (header.hasRemaining()) {
                    return;
                }
                int length = header.getInt(1);
                if (length < Integer.BYTES || (phase != Phase.MESSAGES && length > MAX_STARTUP_LENGTH)) {
                    phase = Phase.OPAQUE;
                    return;
                }
                remainingPayloadLength = length - Integer.BYTES;
            }
            int byteCount = Math.min(remainingPayloadLength, input.remaining());
            payloadPrefix.put(input.slice(input.position(), Math.min(byteCount, payloadPrefix.remaining())));
            input.position(input.position() + byteCount);
            remainingPayloadLength -= byteCount;
            if (remainingPayloadLength == 0) {
                framedByteCount += header.getInt(1) + (phase == Phase.MESSAGES ? 1L : 0L);
                listener.accept(new Message((char) header.get(0), payloadPrefix.flip()));
                header.clear();
                payloadPrefix.clear();
            }
        }
    }
}
