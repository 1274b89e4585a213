package io.lockbench.adapters.jdbc.postgresql;

import io.lockbench.adapters.jdbc.ConnectionFactory;
import io.lockbench.adapters.jdbc.Leftovers;
import io.lockbench.adapters.jdbc.PooledConnection;
import io.lockbench.adapters.jdbc.ShopTables;
import io.lockbench.domain.workload.order.ShopId;
import java.util.List;
import java.util.stream.Stream;

/** Databases and roles, and the tables and schemas in the URL's database. */
record PostgreSqlLeftovers(ConnectionFactory connections) implements Leftovers {
    private static final String SCHEMA_KIND = "schema";
    private static final String DATABASE_KIND = "database";

    private static final String ROLE_KIND = "role";
    private static final String TERMINATE_SESSIONS = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE ";

    @Override
    public List<Item> listItems() {
        return connections.callOnNewConnection(
                "list its tables, schemas, databases and roles", PostgreSqlLeftovers::queryAllItems);
    }

    private static List<Item> queryAllItems(PooledConnection connection) {
        // By name, the orders table precedes the products table that it may reference.
        String tableQuery = """
                SELECT tablename, format('%I.%I', schemaname, tablename) FROM pg_tables
                WHERE starts_with(tablename, 'lockbench') ORDER BY tablename""";
        return Stream.of(
                        Leftovers.queryItems(connection, tableQuery, TABLE_NAME, "table", row -> row.getString(2)),
                        Leftovers.queryItems(connection, "SELECT nspname FROM pg_namespace", SCHEMA_NAME, SCHEMA_KIND),
                        Leftovers.queryItems(
                                connection, "SELECT datname FROM pg_database", ACCOUNT_NAME, DATABASE_KIND),
                        Leftovers.queryItems(connection, "SELECT rolname FROM pg_roles", ACCOUNT_NAME, ROLE_KIND))
                .flatMap(List::stream)
                .toList();
    }

    /**
     * Terminates the shop's sessions first: a statement keeps running after its client disconnects, and would block DROP.
     * {@code DROP DATABASE … WITH (FORCE)} would also terminate the sessions of other accounts.
     */
    @Override
    public void removeShop(ShopId shop) {
        String name = ShopTables.PREFIX + shop;
        connections.runOnNewConnection("drop the tables, schemas, database and role of shop " + shop, connection -> {
            connection.executeStatement(
                    TERMINATE_SESSIONS + "usename = session_user AND application_name = '%s'".formatted(name));
            queryAllItems(connection).stream()
                    .filter(item -> item.shop().equals(shop))
                    .forEach(item -> {
                        switch (item.kind()) {
                            case DATABASE_KIND -> dropDatabase(connection, name);
                            case ROLE_KIND -> dropRole(connection, name);
                            case SCHEMA_KIND ->
                                connection.executeStatement(
                                        "DROP SCHEMA IF EXISTS %s CASCADE".formatted(item.quotedName()));
                            default ->
                                connection.executeStatement(
                                        "DROP %s IF EXISTS %s".formatted(item.kind(), item.quotedName()));
                        }
                    });
        });
    }

    /** An exploration may have granted it parameters, which only a superuser can do. */
    private static void dropRole(PooledConnection connection, String name) {
        if (connection.queryColumn("SHOW is_superuser", 1).contains("on")) {
            connection
                    .queryColumn(
                            "SELECT parname FROM pg_parameter_acl, aclexplode(paracl) WHERE grantee = to_regrole('%s')"
                                    .formatted(name),
                            1)
                    .forEach(parameter -> changeParameterPrivileges(
                            connection, "REVOKE ALL ON PARAMETER %s FROM %s".formatted(parameter, name)));
        }
        connection.executeStatement("DROP ROLE IF EXISTS " + name);
    }

    /** Without the lock, two sessions that change one parameter's privileges would fail. */
    static void changeParameterPrivileges(PooledConnection connection, String statement) {
        connection.executeStatement(
                "BEGIN; LOCK pg_catalog.pg_parameter_acl IN SHARE ROW EXCLUSIVE MODE; " + statement + "; COMMIT");
    }

    /** Acts as the database's owner, because an account with NOINHERIT has the owner's privileges only after SET ROLE. */
    private static void dropDatabase(PooledConnection connection, String name) {
        String owner =
                connection.queryValue("SELECT datdba::regrole FROM pg_database WHERE datname = '%s'".formatted(name));
        connection.executeStatement("SET ROLE " + owner);
        connection.executeStatement(TERMINATE_SESSIONS + "usename = '%s'".formatted(name));
        // A scenario can make its database a template, which cannot be dropped.
        connection.executeStatement("ALTER DATABASE %s IS_TEMPLATE false".formatted(name));
        connection.executeStatement("DROP DATABASE " + name);
        connection.executeStatement("RESET ROLE");
    }
}
