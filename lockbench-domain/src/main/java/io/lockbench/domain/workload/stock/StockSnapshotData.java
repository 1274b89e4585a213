package io.lockbench.domain.workload.stock;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRootName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A serializable snapshot for a remote audit. Orders that differ only in consecutive ids share one range.
 *
 * @param reservations null if there are none
 */
@JsonRootName("BooksCopy")
public record StockSnapshotData(
        @JsonProperty("stock") List<Long> stock,
        @JsonProperty("orders") List<Range> orders,
        @JsonProperty("reservations") @Nullable List<StockSnapshot.Row> reservations)
        implements StockSnapshot {
    /** Orders with every id from {@code first} to {@code last}. */
    public record Range(
            @JsonProperty("first") long first,
            @JsonProperty("last") long last,
            @JsonProperty("product") int product,
            @JsonProperty("quantity") int quantity) {}

    public static StockSnapshotData of(StockSnapshot snapshot) {
        List<Long> stock = Arrays.stream(snapshot.getRemainingStock()).boxed().toList();
        List<Range> ranges = new ArrayList<>();
        snapshot.forEachOrder(row -> {
            Range lastRange = ranges.isEmpty() ? null : ranges.getLast();
            boolean extendsLastRange = lastRange != null
                    && lastRange.last() + 1 == row.id()
                    && lastRange.product() == row.product()
                    && lastRange.quantity() == row.quantity();
            ranges.add(new Range(
                    extendsLastRange ? ranges.removeLast().first() : row.id(),
                    row.id(),
                    row.product(),
                    row.quantity()));
        });
        List<Row> reservations = snapshot.listReservations();
        return new StockSnapshotData(stock, ranges, reservations.isEmpty() ? null : reservations);
    }

    @Override
    public List<Row> listReservations() {
        return requireNonNullElse(reservations, List.of());
    }

    @Override
    public long[] getRemainingStock() {
        return stock.stream().mapToLong(Long::longValue).toArray();
    }

    @Override
    public void forEachOrder(Consumer<Row> reader) {
        for (Range range : orders) {
            LongStream.rangeClosed(range.first(), range.last())
                    .forEach(id -> reader.accept(new Row(id, range.product(), range.quantity())));
        }
    }
}
