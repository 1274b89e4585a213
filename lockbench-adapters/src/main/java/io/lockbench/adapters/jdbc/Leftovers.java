package io.lockbench.adapters.jdbc;

import io.lockbench.domain.workload.order.ShopId;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds and drops the objects on a database server whose names exactly match LockBench's naming patterns. */
public interface Leftovers {
    /** The name of an account, role or database. */
    Pattern ACCOUNT_NAME = Pattern.compile(ShopTables.PREFIX + "([0-9a-f]{16})");

    Pattern SCHEMA_NAME = Pattern.compile(ACCOUNT_NAME + "(_\\d+)?");
    Pattern TABLE_NAME = Pattern.compile(ACCOUNT_NAME + "_(orders|slots|reservations|products|shop)");

    /** An object of one shop. {@code kind} is a noun such as "schema", and {@code quotedName} is valid in SQL. */
    record Item(ShopId shop, String kind, String quotedName) {}

    /** Returns the items in an order in which they can be dropped. */
    List<Item> listItems();

    void removeShop(ShopId shop);

    /** Returns the rows of {@code query} whose first column matches {@code namePattern}. */
    static List<Item> queryItems(
            PooledConnection connection,
            String query,
            Pattern namePattern,
            String kind,
            PooledConnection.ResultReader<String> quotedNameReader) {
        return connection.executeQuery(query, rows -> {
            List<Item> items = new ArrayList<>();
            while (rows.next()) {
                Matcher name = namePattern.matcher(rows.getString(1));
                if (name.matches()) {
                    items.add(new Item(new ShopId(name.group(1)), kind, quotedNameReader.readRows(rows)));
                }
            }
            return items;
        });
    }

    /** For objects whose names need no qualifier. */
    static List<Item> queryItems(PooledConnection connection, String query, Pattern namePattern, String kind) {
        SqlSyntax syntax = connection.getDialect().getSyntax();
        return queryItems(connection, query, namePattern, kind, row -> syntax.quoteIdentifier(row.getString(1)));
    }
}
