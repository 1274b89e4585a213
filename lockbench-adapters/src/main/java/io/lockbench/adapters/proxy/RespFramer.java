package io.lockbench.adapters.proxy;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Splits one direction of a Redis connection into the values of RESP2 or RESP3. Reads may end anywhere. It keeps a
 * bounded prefix of each value, and is not thread-safe.
 */
final class RespFramer {
    private static final int MAX_ELEMENT_COUNT = 32;
    private static final int MAX_ELEMENT_LENGTH = 1_024;
    private static final int MAX_DEPTH = 128;

    /**
     * A complete top-level value.
     *
     * @param elements its first scalars, in order; null for a nil
     * @param endOffset the number of bytes in this direction up to its end
     */
    record Frame(char type, List<@Nullable ByteBuffer> elements, long endOffset) {}

    private final Consumer<Frame> listener;
    private final ByteBuffer text = ByteBuffer.allocate(MAX_ELEMENT_LENGTH);

    /** The number of values that each open aggregate still has. */
    private final Deque<Long> remainingCounts = new ArrayDeque<>();

    private List<@Nullable ByteBuffer> elements = new ArrayList<>();
    private char frameType;

    /** The unread bytes of the current blob, including its CRLF; 0 while a line is read. */
    private long remainingBlobBytes;

    private long offset;

    RespFramer(Consumer<Frame> listener) {
        this.listener = listener;
    }

    /** Throws {@link IllegalArgumentException} for bytes that are not RESP. */
    void appendBytes(byte[] bytes, int length) {
        for (int index = 0; index < length; index++) {
            offset++;
            if (remainingBlobBytes > 0) {
                if (--remainingBlobBytes >= 2 && text.hasRemaining()) {
                    text.put(bytes[index]);
                } else if (remainingBlobBytes == 0) {
                    addScalar(takeText());
                }
            } else if (bytes[index] == '\n') {
                handleLine(takeText());
            } else if (bytes[index] != '\r' && text.hasRemaining()) {
                text.put(bytes[index]);
            }
        }
    }

    private ByteBuffer takeText() {
        ByteBuffer copy = ByteBuffer.wrap(Arrays.copyOf(text.array(), text.position()));
        text.clear();
        return copy;
    }

    private void handleLine(ByteBuffer line) {
        char type = line.hasRemaining() ? (char) line.get() : ' ';
        if (remainingCounts.isEmpty()) {
            frameType = type;
        }
        switch (type) {
            case '$', '=', '!' -> {
                long length = parseCount(line);
                remainingBlobBytes = length < 0 ? 0 : length + 2;
                if (length < 0) {
                    addScalar(null);
                }
            }
            case '*', '~', '>' -> openAggregate(parseCount(line));
            case '%' -> openAggregate(2 * parseCount(line));
            // An attribute is followed by the value that it describes.
            case '|' -> openAggregate(2 * parseCount(line) + 1);
            case '_' -> addScalar(null);
            case '+', '-', ':', ',', '#', '(' -> addScalar(line.slice());
            // An inline command.
            default -> addScalar(line.rewind());
        }
    }

    private static long parseCount(ByteBuffer line) {
        return Integer.parseInt(US_ASCII.decode(line).toString());
    }

    private void openAggregate(long count) {
        if (remainingCounts.size() == MAX_DEPTH) {
            throw new IllegalArgumentException("a value is nested more than " + MAX_DEPTH + " levels deep");
        }
        if (count > 0) {
            remainingCounts.push(count);
        } else if (count < 0) {
            addScalar(null);
        } else {
            completeValue();
        }
    }

    private void addScalar(@Nullable ByteBuffer value) {
        if (elements.size() < MAX_ELEMENT_COUNT) {
            elements.add(value);
        }
        completeValue();
    }

    private void completeValue() {
        while (!remainingCounts.isEmpty()) {
            long remaining = remainingCounts.pop() - 1;
            if (remaining > 0) {
                remainingCounts.push(remaining);
                return;
            }
        }
        Frame frame = new Frame(frameType, elements, offset);
        elements = new ArrayList<>();
        listener.accept(frame);
    }
}
