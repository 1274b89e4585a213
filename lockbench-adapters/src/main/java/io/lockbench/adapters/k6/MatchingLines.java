package io.lockbench.adapters.k6;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;

/**
 * Finds the lines of a stream that contain one of some ASCII markers. It searches whole chunks and decodes only the matches,
 * because about 95% of k6's output is its built-in metrics.
 */
final class MatchingLines {
    private static final int CHUNK_BYTES = 1 << 18;

    /** {@code number} counts from 1. */
    @SuppressWarnings("ArrayRecordComponent")
    record Line(long number, byte[] content) {}

    private final InputStream input;
    private final List<String> markers;
    private byte[] buffer = new byte[CHUNK_BYTES];
    private int length;
    private long lineNumber;
    private boolean ended;

    MatchingLines(InputStream input, List<String> markers) {
        this.input = input;
        this.markers = markers;
    }

    /** Returns the matching lines of each chunk. A read error is thrown as {@link UncheckedIOException}. */
    Stream<List<Line>> streamChunks() {
        return Stream.generate(this::readChunk).takeWhile(Optional::isPresent).map(Optional::orElseThrow);
    }

    /** Returns the number of the last line that was read, in whole or in part, or 0. */
    long getLineNumber() {
        return lineNumber;
    }

    private Optional<List<Line>> readChunk() {
        if (ended) {
            return Optional.empty();
        }
        try {
            // Unlike readNBytes, this keeps the count of the bytes that precede an error.
            for (int count;
                    length < buffer.length && (count = input.read(buffer, length, buffer.length - length)) >= 0; ) {
                length += count;
            }
        } catch (IOException e) {
            // Advances lineNumber to the last line that was read.
            var _ = scanLines(length);
            throw new UncheckedIOException(e);
        }
        ended = length < buffer.length;
        int end = ended ? length : ArrayUtils.lastIndexOf(buffer, (byte) '\n') + 1;
        List<Line> lines = scanLines(end);
        // The incomplete last line moves to the front, and the buffer grows if that line fills it.
        length -= end;
        System.arraycopy(buffer, end, buffer, 0, length);
        buffer = length == buffer.length ? Arrays.copyOf(buffer, 2 * length) : buffer;
        return Optional.of(lines);
    }

    private List<Line> scanLines(int limit) {
        List<Line> lines = new ArrayList<>();
        // With one character per byte, this is a plain copy, and String's searches are vectorized.
        String text = new String(buffer, 0, limit, ISO_8859_1);
        int[] matchIndexes = markers.stream().mapToInt(text::indexOf).toArray();
        for (int start = 0; start < limit; ) {
            int newlineIndex = text.indexOf('\n', start);
            int end = newlineIndex < 0 ? limit : newlineIndex;
            lineNumber++;
            boolean matches = false;
            for (int index = 0; index < matchIndexes.length; index++) {
                if (matchIndexes[index] >= 0 && matchIndexes[index] < end) {
                    matches = true;
                    matchIndexes[index] = text.indexOf(markers.get(index), end);
                }
            }
            if (matches) {
                lines.add(new Line(lineNumber, Arrays.copyOfRange(buffer, start, end)));
            }
            start = end + 1;
        }
        return lines;
    }
}
