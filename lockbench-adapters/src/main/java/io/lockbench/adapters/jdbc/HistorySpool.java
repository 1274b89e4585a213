package io.lockbench.adapters.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;

import io.lockbench.adapters.Json;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Secret;
import io.lockbench.domain.Waits;
import io.lockbench.domain.history.HistoryListener;
import io.lockbench.domain.workload.mix.Feed;
import io.lockbench.domain.workload.order.HistoryRows;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.sql.CheckAuditor;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/**
 * The rows of {@code lockbench_history} in a temporary file, one JSON array per line, so that the heap does not grow with
 * the storm. Not thread-safe.
 */
public final class HistorySpool implements HistoryListener<Order, OrderResult>, AutoCloseable {
    /** Below the smallest usual {@code max_allowed_packet}, even after escaping. */
    private static final int CHUNK_LENGTH = 500_000;

    private final HistoryRows rows;
    private final CheckAuditor checks;
    private final List<HistoryColumn> columns;
    private final int[] secretIndexes;
    private final StringBuilder line = new StringBuilder();
    private final FileChannel file;
    private final Writer writer;
    private final boolean enabled;

    /** Records nothing unless one of {@code checks} reads the history, or could show a value of {@code secretNames}, which is then masked. */
    public HistorySpool(HistoryRows rows, CheckAuditor checks, Set<String> secretNames) {
        List<String> names = rows.getVariableNames();
        this.rows = rows;
        this.checks = checks;
        this.enabled = checks.usesHistory() || !(checks.checks().isEmpty() || secretNames.isEmpty());
        List<Stream<?>> possibleValues = rows.listPossibleValues();
        this.columns = IntStream.range(0, names.size())
                .mapToObj(index -> new HistoryColumn(
                        HistoryRows.toColumnName(names.get(index)),
                        enabled ? possibleValues.get(index) : Stream.empty()))
                .toList();
        this.secretIndexes = IntStream.range(0, names.size())
                .filter(index -> secretNames.contains(names.get(index)))
                .toArray();
        try {
            // On Unix, this option unlinks the file at once, so a killed process leaves nothing.
            this.file = FileChannel.open(
                    Files.createTempFile("lockbench-history", ".jsonl"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw createFailure(e);
        }
        // Unlike Channels.newWriter, it replaces an unpaired surrogate instead of throwing.
        this.writer = new BufferedWriter(new OutputStreamWriter(Channels.newOutputStream(file), UTF_8), 1 << 16);
    }

    @Override
    public void recordCompletion(Order order, OrderResult result) {
        if (!enabled) {
            return;
        }
        if (order.id() > HistoryRows.MAX_ROW_COUNT) {
            checks.checkHistorySize(order.id());
        }
        List<@Nullable Object> row = rows.createRow(order, result);
        line.setLength(0);
        for (int index = 0; index < row.size(); index++) {
            line.append(index == 0 ? '[' : ',');
            appendValue(columns.get(index), row.get(index));
        }
        try {
            writer.append(line).append("]\n");
        } catch (IOException e) {
            throw createFailure(e);
        }
    }

    /** A number is also written as a string, because a JSON number could lose digits on the server. */
    private void appendValue(HistoryColumn column, @Nullable Object value) {
        if (value == null) {
            line.append("null");
            return;
        }
        String text = value.toString();
        column.observeValue(value, text);
        JsonStringEncoder.getInstance().quoteAsString(text, line.append('"'));
        line.append('"');
    }

    List<HistoryColumn> getColumns() {
        return columns;
    }

    /** Returns the columns' names for an error message, without those of a feed. */
    List<String> listPrintableColumnNames() {
        return Feed.maskColumnNames(rows.getVariableNames()).stream()
                .map(HistoryRows::toColumnName)
                .toList();
    }

    /** Passes all rows to {@code consumer} as JSON arrays of rows, with their index. Returns their number, at least 1. */
    int forEachChunk(ObjIntConsumer<String> consumer) {
        AtomicInteger chunkCount = new AtomicInteger();
        StringBuilder chunk = new StringBuilder("[");
        forEachLine(row -> {
            if (chunk.length() >= CHUNK_LENGTH) {
                consumer.accept(chunk.append(']').toString(), chunkCount.getAndIncrement());
                chunk.setLength(1);
            }
            chunk.append(chunk.length() == 1 ? "" : ",").append(row);
        });
        consumer.accept(chunk.append(']').toString(), chunkCount.getAndIncrement());
        return chunkCount.get();
    }

    /** Returns {@code text} with a mask in place of each secret value of a row. */
    String redactSecrets(String text) {
        Set<String> foundSecrets = new HashSet<>();
        if (secretIndexes.length > 0) {
            forEachLine(row -> {
                String[] values = Json.MAPPER.readValue(row, String[].class);
                IntStream.of(secretIndexes)
                        .mapToObj(index -> values[index])
                        .filter(value ->
                                value != null && value.length() >= Secret.MIN_MASKED_LENGTH && text.contains(value))
                        .forEach(foundSecrets::add);
            });
        }
        // Longest first, because one secret may contain another.
        return foundSecrets.stream()
                .sorted(comparingInt(String::length).reversed())
                .reduce(text, (redacted, secret) -> redacted.replace(secret, Secret.MASK));
    }

    /** Reads to the end of the file, where later rows are then appended. */
    private void forEachLine(Consumer<String> consumer) {
        try {
            writer.flush();
            new BufferedReader(Channels.newReader(file.position(0), UTF_8))
                    .lines()
                    .forEach(consumer);
        } catch (IOException | UncheckedIOException e) {
            Waits.checkInterrupted();
            throw createFailure(e);
        }
    }

    private static EnvironmentException createFailure(Exception cause) {
        return new EnvironmentException("cannot use a temporary file for lockbench_history", cause);
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw createFailure(e);
        }
    }
}
