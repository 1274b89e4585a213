package io.lockbench.adapters.k6;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.zip.GZIPInputStream;
import tools.jackson.core.JacksonException;

/** Reads the LockBench and dropped-iteration points of a k6 output file, which is decompressed if its name ends in .gz. */
final class PointReader {
    private static final int MAX_PENDING_CHUNK_COUNT = 8;

    private record NumberedItem<T>(long lineNumber, T item) {}

    private final Path file;
    private final boolean readsRequestDetails;

    PointReader(Path file, boolean readsRequestDetails) {
        this.file = file;
        this.readsRequestDetails = readsRequestDetails;
    }

    /** Applies {@code decoder} on several threads, and passes its results to {@code consumer} in order, on the calling thread. */
    <T> void readPoints(Function<Point, T> decoder, Consumer<T> consumer) {
        try (InputStream fileStream = Files.newInputStream(file);
                InputStream input =
                        file.toString().endsWith(".gz") ? new GZIPInputStream(fileStream, 1 << 16) : fileStream) {
            readLines(new MatchingLines(input, List.of("\"lockbench_", "\"dropped_iterations\"")), decoder, consumer);
        } catch (IOException e) {
            throw createFormatError(file.toString(), e);
        }
    }

    private <T> void readLines(MatchingLines matchingLines, Function<Point, T> decoder, Consumer<T> consumer) {
        try {
            matchingLines
                    .streamChunks()
                    .gather(Gatherers.mapConcurrent(MAX_PENDING_CHUNK_COUNT, lines -> decodeLines(lines, decoder)))
                    .flatMap(List::stream)
                    .forEach(numbered -> runForLine(numbered.lineNumber(), () -> consumer.accept(numbered.item())));
        } catch (UncheckedIOException e) {
            throw createFormatError(file + ":" + Math.max(1, matchingLines.getLineNumber()), e);
        }
    }

    private <T> List<NumberedItem<T>> decodeLines(List<MatchingLines.Line> lines, Function<Point, T> decoder) {
        PointParser parser = new PointParser(readsRequestDetails);
        List<NumberedItem<T>> items = new ArrayList<>(lines.size());
        for (MatchingLines.Line line : lines) {
            runForLine(line.number(), () -> {
                Point point = parser.parseLine(line.content());
                if (point != null) {
                    items.add(new NumberedItem<>(line.number(), decoder.apply(point)));
                }
            });
        }
        return items;
    }

    private void runForLine(long lineNumber, Runnable action) {
        try {
            action.run();
        } catch (JacksonException | IllegalArgumentException | DateTimeException e) {
            throw createFormatError(file + ":" + lineNumber, e);
        }
    }

    private static InvalidInputException createFormatError(String location, Exception cause) {
        return new InvalidInputException(location + ": not k6's JSON output, or truncated: "
                + (cause instanceof JacksonException jsonError
                        ? jsonError.getOriginalMessage()
                        : EnvironmentException.getRootMessage(cause)));
    }
}
