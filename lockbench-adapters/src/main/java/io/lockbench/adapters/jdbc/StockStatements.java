package io.lockbench.adapters.jdbc;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The SQL statements of one shop. All strategies use the same statements, so that results are comparable. */
final class StockStatements {
    final String readStock;
    final String readStockForUpdate;
    final String lockProduct;
    final String overwriteStock;
    final String overwriteIfVersionMatches;
    final String decrementIfAvailable;
    final String insertOrder;
    final String acquireNamedLock;
    final String releaseNamedLocks;
    final String lockFreeSlot;
    final String lockAllSlots;
    final String decrementSlot;
    final String writeLevel;
    final String insertTombstone;
    final String findOrder;
    final String writeFencingToken;
    final String readFencingToken;
    final String overwriteIfTokenMatches;

    final String insertReservation;
    final String deleteReservation;
    final String listExpiredReservations;
    final String incrementStock;
    private final SqlSyntax syntax;
    private final String forUpdate;
    private final String productsTable;
    private final String insertIntoOrders;

    StockStatements(ShopTables tables, ShopDefinition definition) {
        syntax = tables.syntax();
        productsTable = tables.formatProductsTable();
        forUpdate = " " + syntax.formatRowLock() + (definition.lock().nowait() ? " NOWAIT" : "");
        String readRow = "SELECT quantity, version FROM " + productsTable + " WHERE id = ?";
        String fromProductSlots = " FROM " + tables.formatSlotsTable() + " WHERE product_id = ?";
        String update = "UPDATE " + productsTable + " SET ";

        readStock = ShopSchema.isSlotted(definition) ? "SELECT SUM(quantity), 0" + fromProductSlots : readRow;
        readStockForUpdate = readRow + forUpdate;
        lockProduct = "SELECT id, quantity FROM " + productsTable + " WHERE id = ?" + forUpdate;
        overwriteStock = update + "quantity = ?, version = version + 1 WHERE id = ?";
        overwriteIfVersionMatches = overwriteStock + " AND version = ?";
        decrementIfAvailable = update + "quantity = quantity - ?, version = version + 1 WHERE id = ? AND quantity >= ?";
        insertIntoOrders = "INSERT INTO " + tables.formatOrdersTable() + " (id, product_id, quantity) ";
        insertOrder = insertIntoOrders + "VALUES (?, ?, ?)";
        // Lock names are global to the server, so they include the shop id.
        acquireNamedLock = syntax.formatAcquireNamedLock("lockbench:" + tables.id());
        releaseNamedLocks = syntax.formatReleaseNamedLocks();
        lockFreeSlot = "SELECT slot" + fromProductSlots + " AND quantity >= ? LIMIT 1 " + syntax.formatRowLock()
                + " SKIP LOCKED";
        lockAllSlots = "SELECT slot, quantity" + fromProductSlots + " ORDER BY slot" + forUpdate;
        decrementSlot = "UPDATE " + tables.formatSlotsTable()
                + " SET quantity = quantity - ? WHERE product_id = ? AND slot = ? AND quantity >= ?";
        writeLevel = update + "quantity = ?, version = ? WHERE id = ? AND version < ?";
        // A row with quantity 0 is a tombstone: it is not an order, but it blocks an insert with the same id.
        insertTombstone = syntax.formatInsertIfAbsent(insertIntoOrders + "VALUES (?, ?, 0)", "id");
        findOrder = "SELECT 1 FROM " + tables.formatOrdersTable() + " WHERE id = ? AND quantity > 0";
        // The column "stamp" holds the fencing token.
        writeFencingToken = update + "stamp = ? WHERE id = ? AND stamp < ?";
        readFencingToken = "SELECT stamp FROM " + productsTable + " WHERE id = ?";
        overwriteIfTokenMatches = overwriteStock + " AND stamp = ?";
        String reservations = tables.formatReservationsTable();
        insertReservation = "INSERT INTO " + reservations
                + " (order_id, token, product_id, quantity, expires_micros) VALUES (?, ?, ?, ?, ?)";
        deleteReservation = "DELETE FROM " + reservations + " WHERE order_id = ? AND token = ?";
        listExpiredReservations =
                "SELECT order_id, token, product_id, quantity FROM " + reservations + " WHERE expires_micros <= ?";
        incrementStock = update + "quantity = quantity + ?, version = version + 1 WHERE id = ?";
    }

    String formatLockProducts(Set<Integer> products) {
        return "SELECT id, quantity FROM " + productsTable + " WHERE " + formatIdCondition(products) + " ORDER BY id"
                + forUpdate;
    }

    /** Has one branch per distinct number of units. One per product would take quadratic time. */
    String formatBatchDecrement(Map<Integer, Long> unitsByProduct) {
        return unitsByProduct.keySet().stream().collect(groupingBy(unitsByProduct::get)).entrySet().stream()
                .map(branch -> "WHEN " + formatIdCondition(branch.getValue()) + " THEN " + branch.getKey())
                .collect(joining(
                        " ",
                        "UPDATE " + productsTable + " SET version = version + 1, quantity = quantity - CASE ",
                        " END WHERE " + formatIdCondition(unitsByProduct.keySet())));
    }

    private static String formatIdCondition(Collection<Integer> products) {
        return products.stream().map(String::valueOf).collect(joining(",", "id IN (", ")"));
    }

    String formatBatchInsert(List<Order> orders) {
        return insertIntoOrders + syntax.formatIntegerRows(orders, List.of(Order::id, Order::product, Order::quantity));
    }
}
