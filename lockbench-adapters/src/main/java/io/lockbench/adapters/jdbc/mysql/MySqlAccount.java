package io.lockbench.adapters.jdbc.mysql;

import io.lockbench.adapters.Secrets;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.jdbc.ConfinedAccount;
import io.lockbench.adapters.jdbc.ConnectionFactory;
import io.lockbench.adapters.jdbc.PooledConnection;
import io.lockbench.adapters.jdbc.ShopTables;
import io.lockbench.adapters.jdbc.SqlSyntax;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Waits;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.workload.order.ShopId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The account of the given URL if it has no other write privileges, and otherwise a temporary account for one trial. */
final class MySqlAccount implements ConfinedAccount {

    private final ConnectionFactory adminConnections;
    private final ServerUrl adminUrl;
    private final String name;
    /** Quoted for SQL; null unless a temporary account was created. */
    private volatile @Nullable String temporaryAccount;

    private volatile @Nullable ServerUrl confinedUrl;

    MySqlAccount(ConnectionFactory adminConnections, ShopId id) {
        this.adminConnections = adminConnections;
        this.adminUrl = adminConnections.url();
        this.name = ShopTables.PREFIX + id;
    }

    static String quoteAccount(SqlSyntax syntax, String user, String host) {
        return syntax.quoteIdentifier(user) + "@" + syntax.quoteIdentifier(host);
    }

    @Override
    public String getSharedSchema() {
        return name;
    }

    @Override
    public ServerUrl openAccount(List<String> pooledSchemas) {
        List<String> schemas =
                Stream.concat(Stream.of(name), pooledSchemas.stream()).toList();
        ServerUrl url = selectAccount(schemas);
        confinedUrl = url;
        return url;
    }

    private ServerUrl selectAccount(List<String> schemas) {
        return adminConnections.callOnNewConnection("check the account's privileges", connection -> {
            List<String> excess = AccountPrivileges.findExcessPrivileges(connection);
            if (excess.isEmpty()) {
                return createUrl(adminUrl.user(), adminUrl.password(), adminUrl.options());
            }
            String current = connection.queryValue("SELECT CURRENT_USER()");
            String user = current.substring(0, current.lastIndexOf('@'));
            String host = current.substring(current.lastIndexOf('@') + 1);
            try {
                return checkConfined(Waits.callUninterruptibly(() -> createAccount(connection, host, schemas)));
            } catch (AttemptFailedException | EnvironmentException e) {
                Waits.checkInterrupted();
                throw createPrivilegeFailure(
                        quoteAccount(connection.getDialect().getSyntax(), user, host), excess, e);
            }
        });
    }

    private ServerUrl createAccount(PooledConnection connection, String host, List<String> schemas) {
        String account = quoteAccount(connection.getDialect().getSyntax(), name, host);
        // The suffix satisfies the validate_password component.
        String password = Secrets.generateSecret().substring(4) + "aA1!";
        connection.executeStatement("CREATE USER %s IDENTIFIED BY '%s'".formatted(account, password));
        temporaryAccount = account;
        // With partial revokes, a schema name in GRANT has no wildcards.
        boolean hasWildcards = !connection
                .queryColumn("SHOW VARIABLES LIKE 'partial_revokes'", 2)
                .contains("ON");
        Stream<String> scopes =
                hasWildcards ? Stream.of(name, name + "_%").map(scope -> scope.replace("_", "\\_")) : schemas.stream();
        scopes.forEach(scope -> connection.executeStatement("GRANT ALL ON `%s`.* TO %s".formatted(scope, account)));
        // A new account's first login without TLS needs the server's key. It exposes only this temporary password.
        Map<String, String> options = new HashMap<>(adminUrl.options());
        options.putIfAbsent("allowPublicKeyRetrieval", "true");
        return createUrl(name, password, options);
    }

    /** A mandatory role, or a grant to PUBLIC, also applies to a new account. */
    private ServerUrl checkConfined(ServerUrl url) {
        List<String> excess = adminConnections
                .withUrl(url)
                .callOnNewConnection("log in to a temporary account", AccountPrivileges::findExcessPrivileges);
        if (!excess.isEmpty()) {
            throw ConfinedAccount.createPublicGrantFailure(adminConnections, excess);
        }
        return url;
    }

    private ServerUrl createUrl(String user, String password, Map<String, String> options) {
        return new ServerUrl(adminUrl.scheme(), adminUrl.host(), adminUrl.port(), user, password, "", options);
    }

    private static InvalidInputException createPrivilegeFailure(
            String account, List<String> excess, RuntimeException cause) {
        return new InvalidInputException(
                """
                a sql scenario must not be able to change other data, but the account %1$s has %2$s, \
                and LockBench could not create a confined account (%3$s).
                Either let it create one for each trial:
                  GRANT CREATE USER ON *.* TO %1$s;
                  GRANT ALL ON `lockbench\\_%%`.* TO %1$s WITH GRANT OPTION;
                or use an account that has only this:
                  GRANT ALL ON `lockbench\\_%%`.* TO 'NAME'@'HOST';""".formatted(account, ConfinedAccount.formatPrivileges(excess), cause.getMessage()));
    }

    /** The schemas are dropped first, since MySQL keeps the definer of a trigger. */
    @Override
    public void close() {
        try {
            dropSchemas();
        } finally {
            dropTemporaryAccount();
        }
    }

    private void dropSchemas() {
        ServerUrl url = confinedUrl;
        if (url == null) {
            return;
        }
        try {
            // An account can kill its own sessions without any privilege.
            adminConnections.withUrl(url).runOnNewConnection("kill the run's sessions", this::killSessions);
        } finally {
            adminConnections.runOnNewConnection(
                    "drop the run's schemas",
                    connection -> connection.queryColumn("SHOW SCHEMAS", 1).stream()
                            .filter(schema -> schema.startsWith(name))
                            .forEach(schema -> connection.executeStatement(
                                    connection.getDialect().getSyntax().formatDropSchema(schema))));
        }
    }

    /** A statement keeps running after its client disconnects, and its locks would block DROP SCHEMA. */
    private void killSessions(PooledConnection connection) {
        List<Long> sessionIds = connection.executeQuery("SHOW PROCESSLIST", rows -> {
            List<Long> ids = new ArrayList<>();
            while (rows.next()) {
                String schema = rows.getString("db");
                if (schema != null && schema.startsWith(name)) {
                    ids.add(rows.getLong("Id"));
                }
            }
            return ids;
        });
        for (long sessionId : sessionIds) {
            try {
                connection.executeStatement("KILL " + sessionId);
            } catch (AttemptFailedException e) {
                // The session has ended or belongs to another account. If it holds a lock, DROP SCHEMA reports that.
            }
        }
    }

    private void dropTemporaryAccount() {
        String account = temporaryAccount;
        if (account != null) {
            adminConnections.runOnNewConnection(
                    "drop the account " + name,
                    connection -> connection.executeStatement("DROP USER IF EXISTS " + account));
        }
    }
}
