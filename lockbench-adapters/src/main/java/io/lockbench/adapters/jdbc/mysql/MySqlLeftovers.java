package io.lockbench.adapters.jdbc.mysql;

import io.lockbench.adapters.jdbc.ConnectionFactory;
import io.lockbench.adapters.jdbc.Leftovers;
import io.lockbench.adapters.jdbc.PooledConnection;
import io.lockbench.adapters.jdbc.SqlSyntax;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.workload.order.ShopId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Schemas and accounts, and the tables in the URL's database. */
record MySqlLeftovers(ConnectionFactory connections) implements Leftovers {
    private static final String ACCOUNT_KIND = "account";

    @Override
    public List<Item> listItems() {
        return connections.callOnNewConnection("list its schemas and tables", connection -> {
            List<Item> items = new ArrayList<>(Leftovers.queryItems(connection, "SHOW SCHEMAS", SCHEMA_NAME, "schema"));
            if (!connections.url().database().isEmpty()) {
                items.addAll(Leftovers.queryItems(connection, "SHOW TABLES", TABLE_NAME, "table"));
            }
            // Accounts are listed last, because MySQL does not drop an account that is the definer of a trigger.
            items.addAll(listAccounts(connection, "information_schema.user_attributes")
                    .or(() -> listAccounts(connection, "mysql.user"))
                    .orElse(List.of()));
            return items;
        });
    }

    /** Returns empty if the server lacks {@code table}, or the account may not read it. */
    private static Optional<List<Item>> listAccounts(PooledConnection connection, String table) {
        SqlSyntax syntax = connection.getDialect().getSyntax();
        try {
            return Optional.of(Leftovers.queryItems(
                    connection,
                    "SELECT user, host FROM " + table,
                    ACCOUNT_NAME,
                    ACCOUNT_KIND,
                    row -> MySqlAccount.quoteAccount(syntax, row.getString(1), row.getString(2))));
        } catch (AttemptFailedException accessDenied) {
            return Optional.empty();
        }
    }

    @Override
    public void removeShop(ShopId shop) {
        // Tables are sorted by name, so the orders table is dropped before the products table that it may reference.
        List<Item> items =
                listItems().stream().filter(item -> item.shop().equals(shop)).toList();
        connections.runOnNewConnection(
                "drop the schemas, tables and accounts of shop " + shop,
                connection -> items.forEach(item -> connection.executeStatement("DROP %s IF EXISTS %s"
                        .formatted(item.kind().equals(ACCOUNT_KIND) ? "USER" : item.kind(), item.quotedName()))));
    }
}
