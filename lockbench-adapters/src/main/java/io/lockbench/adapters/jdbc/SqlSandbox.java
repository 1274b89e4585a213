package io.lockbench.adapters.jdbc;

import static java.util.Objects.requireNonNull;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Waits;
import io.lockbench.domain.activity.SessionMonitor;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.sql.CheckPort;
import io.lockbench.domain.workload.sql.ParameterizedStatement;
import io.lockbench.domain.workload.sql.SetupItem;
import io.lockbench.domain.workload.sql.SetupScript;
import io.lockbench.domain.workload.sql.SetupStatement;
import io.lockbench.domain.workload.sql.Variables;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The account and schemas of one trial of a user's SQL, and the untimed statements that run in them. */
public final class SqlSandbox implements AutoCloseable {
    private final ConnectionFactory adminConnections;
    private final ShopId id = ShopId.generateId();
    private final ConfinedAccount account;
    private final SandboxSchemas schemas;
    private final List<String> pooledSchemas;
    private volatile @Nullable ConnectionFactory confinedConnections;

    /** Creates nothing on the server, so that the caller can register {@link #close} first. */
    public SqlSandbox(ConnectionFactory adminConnections, List<SetupItem> setup, int pooledSchemaCount) {
        this.adminConnections = adminConnections;
        this.account = adminConnections.dialect().createConfinedAccount(adminConnections.url(), id);
        this.schemas = new SandboxSchemas(
                id,
                account,
                SetupScript.parseStatements(setup, adminConnections.dialect().getEngine()));
        this.pooledSchemas = Stream.iterate(1, number -> number + 1)
                .limit(pooledSchemaCount)
                .map(schemas::getNumberedName)
                .toList();
    }

    /**
     * Creates the account and the schemas. Throws {@link InvalidInputException} if the server rejects a setup
     * statement.
     */
    public void createSchemas() {
        confinedConnections = adminConnections.withUrl(account.openAccount(pooledSchemas));
        getConfinedConnections().runOnNewConnection("run the setup", this::runSetup);
    }

    /** Creates the schemas, which must not exist or must be empty. */
    void runSetup(PooledConnection connection) {
        Stream.concat(Stream.of(schemas.getSharedName()), pooledSchemas.stream())
                .forEach(name -> schemas.createSchema(connection, name, this::toInvalidSetup));
        connection.getDialect().getMonitor().analyzeTables(connection, id);
    }

    /** Opens a connection of the account in the shared schema, with further driver {@code properties}. */
    PooledConnection openControlConnection(Map<String, String> properties) {
        ConnectionFactory connections = getConfinedConnections();
        try {
            PooledConnection connection = connections.openUntimedConnection(config -> {
                connections.dialect().getDriver().configureForUserSql(config);
                properties.forEach(config::addDataSourceProperty);
            });
            connection.selectSchema(schemas.getSharedName());
            return connection;
        } catch (SQLException | AttemptFailedException e) {
            Waits.checkInterrupted();
            throw connections.createFailure("open a connection", e);
        }
    }

    /** Runs {@code items} in the shared schema. Throws {@link InvalidInputException} if the server rejects a statement. */
    void runStatements(List<SetupItem> items) {
        getConfinedConnections().runOnNewConnection("run the setup", connection -> {
            connection.selectSchema(schemas.getSharedName());
            SetupExecutor.executeSetup(
                    connection,
                    schemas.getSharedName(),
                    SetupScript.parseStatements(items, connection.getDialect().getEngine()),
                    this::toInvalidSetup);
            connection.getDialect().getMonitor().analyzeTables(connection, id);
        });
    }

    private RuntimeException toInvalidSetup(SetupStatement setup, SQLException cause) {
        return SqlErrors.toInvalidInput(
                adminConnections.dialect(),
                "%s: the setup statement \"%s\""
                        .formatted(setup.origin().location(), setup.statement().formatExcerpt()),
                cause);
    }

    ExplorationSupport openExplorationSupport() {
        return adminConnections
                .dialect()
                .openExplorationSupport(
                        adminConnections.url(), getConfinedConnections().url(), id);
    }

    /** Runs the probe's query before the load. Throws {@link InvalidInputException} if the server rejects it. */
    public void validateProbe(String query) {
        getConfinedConnections().runOnNewConnection("run sql.probe", connection -> {
            connection.selectSchema(schemas.getSharedName());
            connection.getTransactionControl().beginReadOnly();
            try {
                UserStatements.queryRows(
                        connection,
                        ParameterizedStatement.parse(
                                query, connection.getDialect().getEngine()),
                        new Variables());
            } catch (SQLException e) {
                throw SqlErrors.toInvalidInput(connection.getDialect(), "sql.probe", e);
            }
        });
    }

    /** Calls {@code action} with a read-only session that reads every row. No order may run during the call. */
    public <T> T callWithChecks(HistorySpool history, Function<CheckPort, T> action) {
        return callWithoutRowSecurity(() -> getConfinedConnections()
                .callOnNewConnection("run the checks", connection -> action.apply(createChecks(connection, history))));
    }

    <T> T callWithoutRowSecurity(Supplier<T> action) {
        return adminConnections
                .dialect()
                .getCheckSyntax()
                .callWithoutRowSecurity(getConfinedConnections(), schemas.getSharedName(), action);
    }

    /** Makes the session of {@code connection} read-only. */
    CheckPort createChecks(PooledConnection connection, HistorySpool history) {
        connection.selectSchema(schemas.getSharedName());
        return JdbcChecks.createReadOnly(connection, history, text -> text, _ -> "a lock wait timed out");
    }

    public SessionMonitor openSessionMonitor() {
        return adminConnections
                .dialect()
                .getMonitor()
                .openSessionMonitor(adminConnections, getConfinedConnections().url(), new SessionScope.Trial(id));
    }

    /** Runs {@code probe} once. Returns empty if the server does not report the count. */
    public Optional<Long> countExaminedRows(String probe) {
        return getConfinedConnections().callOnNewConnection("run sql.probe", connection -> {
            try {
                connection.selectSchema(schemas.getSharedName());
                connection.getTransactionControl().beginReadOnly();
                String query = ParameterizedStatement.parse(
                                probe, connection.getDialect().getEngine())
                        .sql();
                return connection.getDialect().getMonitor().countExaminedRows(adminConnections, connection, query);
            } catch (AttemptFailedException rejected) {
                return Optional.<Long>empty();
            }
        });
    }

    ConnectionFactory getConfinedConnections() {
        return requireNonNull(confinedConnections);
    }

    SandboxSchemas getSchemas() {
        return schemas;
    }

    List<String> getPooledSchemas() {
        return pooledSchemas;
    }

    /** Kills any running statements, and drops the schemas and the account. */
    @Override
    public void close() {
        account.close();
    }
}
