package io.lockbench.adapters.jdbc;

import io.lockbench.domain.workload.stock.StockSnapshot;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import java.sql.Connection;
import java.util.List;
import java.util.function.Consumer;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** A shop's tables, read through one open transaction. */
final class JdbcStockSnapshot implements StockSnapshot {
    private final JdbcTemplate jdbc;
    private final ShopTables tables;
    private final ShopDefinition definition;

    JdbcStockSnapshot(SqlDialect dialect, Connection connection, ShopTables tables, ShopDefinition definition) {
        this.jdbc = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
        this.tables = tables;
        this.definition = definition;
        jdbc.setFetchSize(dialect.getDriver().getStreamingFetchSize());
    }

    @Override
    public long[] getRemainingStock() {
        long[] remaining = new long[definition.stock().products() + 1];
        jdbc.query(
                ShopSchema.isSlotted(definition)
                        ? "SELECT product_id, quantity FROM " + tables.formatSlotsTable()
                        : "SELECT id, quantity FROM " + tables.formatProductsTable(),
                row -> {
                    remaining[row.getInt(1)] += row.getLong(2);
                });
        return remaining;
    }

    @Override
    public List<Row> listReservations() {
        return ShopSchema.hasReservations(definition)
                ? jdbc.query(
                        "SELECT order_id, product_id, quantity FROM " + tables.formatReservationsTable(),
                        (row, _) -> new Row(row.getLong(1), row.getInt(2), row.getInt(3)))
                : List.of();
    }

    @Override
    public void forEachOrder(Consumer<Row> reader) {
        jdbc.query(
                "SELECT id, product_id, quantity FROM " + tables.formatOrdersTable() + " WHERE quantity != 0", row -> {
                    reader.accept(new Row(row.getLong(1), row.getInt(2), row.getInt(3)));
                });
    }
}
