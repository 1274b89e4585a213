package io.lockbench.adapters.jdbc.postgresql;

import io.lockbench.adapters.Secrets;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.jdbc.ConfinedAccount;
import io.lockbench.adapters.jdbc.ConnectionFactory;
import io.lockbench.adapters.jdbc.PooledConnection;
import io.lockbench.adapters.jdbc.ShopTables;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Waits;
import io.lockbench.domain.workload.order.ShopId;
import java.util.List;

/**
 * A temporary role in a temporary database, if the account of the given URL can create both. Otherwise that account in
 * the URL's database, if it has no other write privileges.
 */
final class PostgreSqlAccount implements ConfinedAccount {
    private static final int MIN_MAJOR_VERSION = 15;

    private final ConnectionFactory adminConnections;
    private final ShopId id;
    private final String name;
    private volatile boolean isTemporary;
    private volatile boolean needsCleanup;

    /** The account of the given URL. The names are quoted for SQL if they need it. */
    private record GivenAccount(String role, String database, boolean canCreateSandbox, boolean canCreateSchemas) {}

    PostgreSqlAccount(ConnectionFactory adminConnections, ShopId id) {
        this.adminConnections = adminConnections;
        this.id = id;
        this.name = ShopTables.PREFIX + id;
    }

    /** The output of pg_dump qualifies its names with {@code public}. */
    @Override
    public String getSharedSchema() {
        return isTemporary ? "public" : name;
    }

    @Override
    public ServerUrl openAccount(List<String> pooledSchemas) {
        ServerUrl url = adminConnections.callOnNewConnection("prepare an account for a sql scenario", connection -> {
            checkVersion(connection);
            GivenAccount account = readGivenAccount(connection);
            isTemporary = account.canCreateSandbox();
            if (!isTemporary) {
                checkConfined(connection, account);
            }
            needsCleanup = true;
            return isTemporary
                    ? Waits.callUninterruptibly(() -> createRoleAndDatabase(connection))
                    : adminConnections.url();
        });
        if (isTemporary) {
            checkTemporaryRole(url);
        }
        return adminConnections.dialect().getMonitor().tagSessions(url, id);
    }

    private static void checkVersion(PooledConnection connection) {
        int majorVersion = Integer.parseInt(connection.queryValue("SHOW server_version_num")) / 10_000;
        if (majorVersion < MIN_MAJOR_VERSION) {
            throw new InvalidInputException("a sql scenario needs PostgreSQL %s or later, but the server has version %s"
                    .formatted(MIN_MAJOR_VERSION, majorVersion));
        }
    }

    private static GivenAccount readGivenAccount(PooledConnection connection) {
        return connection.executeQuery("""
                SELECT quote_ident(rolname), quote_ident(current_database()), rolsuper OR rolcreatedb AND rolcreaterole,
                    has_database_privilege(current_database(), 'CREATE')
                FROM pg_roles WHERE rolname = current_user""", row -> {
            row.next();
            return new GivenAccount(row.getString(1), row.getString(2), row.getBoolean(3), row.getBoolean(4));
        });
    }

    private void checkConfined(PooledConnection connection, GivenAccount account) {
        List<String> excess = PostgreSqlPrivileges.findExcessPrivileges(connection);
        if (!excess.isEmpty()) {
            throw new InvalidInputException("""
                    a sql scenario must not be able to change other data, but the account %1$s has %2$s, \
                    and cannot create a confined role and a database.
                    Either let it create them for each trial:
                      ALTER ROLE %1$s CREATEDB CREATEROLE;
                    or use a new account in a new database:
                      CREATE ROLE lockbench_user LOGIN PASSWORD 'PASSWORD';
                      CREATE DATABASE lockbench_scratch TEMPLATE template0;
                      GRANT CREATE ON DATABASE lockbench_scratch TO lockbench_user;""".formatted(account.role(), ConfinedAccount.formatPrivileges(excess)));
        }
        if (!account.canCreateSchemas()) {
            throw new InvalidInputException("""
                    a sql scenario needs its own database or schemas, but the account %1$s can create neither.
                    Either let it create a role and a database for each trial:
                      ALTER ROLE %1$s CREATEDB CREATEROLE;
                    or let it create schemas:
                      GRANT CREATE ON DATABASE %2$s TO %1$s;""".formatted(account.role(), account.database()));
        }
    }

    private ServerUrl createRoleAndDatabase(PooledConnection connection) {
        String password = Secrets.generateSecret();
        // The server may log the statement, so it has only the password's hash. Since version 16, a role's creator
        // is a member implicitly, but SET ROLE still needs this GRANT.
        connection.executeStatement("CREATE ROLE %1$s LOGIN PASSWORD '%2$s'; GRANT %1$s TO CURRENT_USER"
                .formatted(name, Secrets.hashForPostgreSql(password)));
        // The default template may contain objects such as dblink.
        connection.executeStatement("CREATE DATABASE %1$s OWNER %1$s TEMPLATE template0".formatted(name));
        // Another account's session in the database would block DROP DATABASE.
        connection.executeStatement(
                "SET ROLE %1$s; REVOKE ALL ON DATABASE %1$s FROM PUBLIC; RESET ROLE".formatted(name));
        ServerUrl url = adminConnections.url();
        return new ServerUrl(url.scheme(), url.host(), url.port(), name, password, name, url.options());
    }

    private void checkTemporaryRole(ServerUrl url) {
        List<String> excess = adminConnections
                .withUrl(url)
                .callOnNewConnection(
                        "log in to the temporary role " + name, PostgreSqlPrivileges::findServerPrivileges);
        if (!excess.isEmpty()) {
            throw ConfinedAccount.createPublicGrantFailure(adminConnections, excess);
        }
    }

    @Override
    public void close() {
        if (needsCleanup) {
            new PostgreSqlLeftovers(adminConnections).removeShop(id);
        }
    }
}
