package io.lockbench.adapters.jdbc;

import static java.util.stream.Collectors.joining;

import io.lockbench.adapters.Json;
import io.lockbench.domain.Waits;
import io.lockbench.domain.workload.order.StockSettings;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import io.lockbench.domain.workload.stock.strategy.Traits;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.JdbcTemplate;

/** Creates and populates a shop's tables. */
record ShopSchema(ShopTables tables, ShopDefinition definition) {
    private static final int ROWS_PER_INSERT = 10_000;

    static boolean isSlotted(ShopDefinition definition) {
        return definition.getStrategyType().traits().requiredResource() == Traits.RequiredResource.SLOTS;
    }

    static boolean hasReservations(ShopDefinition definition) {
        return definition.getStrategyType().traits().requiredResource() == Traits.RequiredResource.RESERVATIONS;
    }

    void createTables(JdbcTemplate jdbc) {
        StockSettings stock = definition.stock();
        if (tables.ownSchema()) {
            jdbc.execute("CREATE SCHEMA " + tables.formatSchemaName());
        }
        createTable(
                jdbc,
                tables.formatProductsTable(),
                "id INT PRIMARY KEY, quantity BIGINT NOT NULL, version BIGINT NOT NULL, stamp BIGINT NOT NULL");
        createTable(
                jdbc,
                tables.formatOrdersTable(),
                "id BIGINT PRIMARY KEY, product_id INT NOT NULL, quantity INT NOT NULL"
                        + (definition.database().foreignKey()
                                ? ", FOREIGN KEY (product_id) REFERENCES " + tables.formatProductsTable() + " (id)"
                                : ""));
        long productQuantity = isSlotted(definition) ? 0 : stock.initial();
        insertRows(
                jdbc,
                tables.formatProductsTable(),
                stock.products() + 1,
                product -> product + "," + productQuantity + ",0,0");
        if (isSlotted(definition)) {
            int slotCount = definition.database().slots();
            createTable(
                    jdbc,
                    tables.formatSlotsTable(),
                    "product_id INT, slot INT, quantity BIGINT NOT NULL, PRIMARY KEY (product_id, slot)");
            insertRows(jdbc, tables.formatSlotsTable(), (stock.products() + 1) * slotCount, row -> {
                int slot = row % slotCount;
                return row / slotCount + "," + slot + "," + (stock.initial() + slot) / slotCount;
            });
        }
        if (hasReservations(definition)) {
            // It has about one row per order in flight, so the expiry query needs no index.
            createTable(
                    jdbc,
                    tables.formatReservationsTable(),
                    "order_id BIGINT, token BIGINT, product_id INT NOT NULL, quantity INT NOT NULL,"
                            + " expires_micros BIGINT NOT NULL, PRIMARY KEY (order_id, token)");
        }
        // The shop table is created last, so a shop is visible only after its other tables are complete.
        createTable(jdbc, tables.formatShopTable(), "id INT PRIMARY KEY, definition TEXT NOT NULL, leases TEXT");
        jdbc.update(
                "INSERT INTO " + tables.formatShopTable() + " VALUES (1, ?, NULL)",
                Json.MAPPER.writeValueAsString(definition));
    }

    private void createTable(JdbcTemplate jdbc, String name, String columns) {
        jdbc.execute(tables.syntax().formatCreateTable(name, columns));
    }

    private static void insertRows(JdbcTemplate jdbc, String table, int rowCount, IntFunction<String> row) {
        for (int startIndex = 0; startIndex < rowCount; startIndex += ROWS_PER_INSERT) {
            Waits.checkInterrupted();
            jdbc.execute(IntStream.range(startIndex, Math.min(startIndex + ROWS_PER_INSERT, rowCount))
                    .mapToObj(row)
                    .collect(joining("),(", "INSERT INTO " + table + " VALUES (", ")")));
        }
    }
}
