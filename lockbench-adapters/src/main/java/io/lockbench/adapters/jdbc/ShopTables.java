package io.lockbench.adapters.jdbc;

import io.lockbench.domain.workload.order.ShopId;
import java.util.List;

/**
 * The quoted names of one shop's tables. If {@code ownSchema} is true, they are in a dedicated schema; otherwise they
 * are prefixed tables in the URL's database.
 */
public record ShopTables(SqlSyntax syntax, ShopId id, boolean ownSchema) {
    /** The start of the name of every schema, table and account that LockBench creates. */
    public static final String PREFIX = "lockbench_";

    String getSchemaName() {
        return PREFIX + id;
    }

    String formatSchemaName() {
        return syntax.quoteIdentifier(getSchemaName());
    }

    String formatShopTable() {
        return formatTableName("shop");
    }

    String formatProductsTable() {
        return formatTableName("products");
    }

    String formatOrdersTable() {
        return formatTableName("orders");
    }

    String formatSlotsTable() {
        return formatTableName("slots");
    }

    String formatReservationsTable() {
        return formatTableName("reservations");
    }

    List<String> listTableNames() {
        return List.of(
                formatOrdersTable(),
                formatSlotsTable(),
                formatReservationsTable(),
                formatProductsTable(),
                formatShopTable());
    }

    private String formatTableName(String name) {
        return ownSchema ? formatSchemaName() + "." + name : syntax.quoteIdentifier(PREFIX + id + "_" + name);
    }
}
