package io.lockbench.adapters.jdbc;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariConfig;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.ReadResult;
import io.lockbench.domain.workload.SqlSpec;
import io.lockbench.domain.workload.order.DatabaseSettings;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.sql.ParameterizedStatement;
import io.lockbench.domain.workload.sql.Transaction;
import io.lockbench.domain.workload.sql.TransactionPort;
import io.lockbench.domain.workload.sql.Variables;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Runs the user-supplied transactions and probe reads of one trial on shared connection pools. */
public final class JdbcTransactions implements TransactionPort {
    private final Transaction transaction;
    private final @Nullable ParameterizedStatement probe;
    private final SandboxSchemas schemas;
    private final UserSessionFactory sessions;
    private final SharedPools pools;

    /** Whether an operation has another isolation level than the pool's. */
    private final boolean switchesIsolation;

    /**
     * Fills the pool. The sandbox's schemas must exist.
     *
     * @param route the host and port of the server, or of a proxy for it
     */
    public JdbcTransactions(SqlSandbox sandbox, SqlSpec spec, ServerUrl route) {
        this.transaction = spec.transaction();
        String probeSql = spec.getSqlOrEmpty().probe();
        this.probe = probeSql == null ? null : ParameterizedStatement.parse(probeSql, spec.engine());
        this.schemas = sandbox.getSchemas();
        this.sessions = new UserSessionFactory(sandbox, transaction);
        this.switchesIsolation = spec.resolveOperations().values().stream()
                .anyMatch(operation -> operation.isolation() != transaction.isolation());
        ServerUrl account = sandbox.getConfinedConnections().url();
        ConnectionFactory connections =
                sandbox.getConfinedConnections().withUrl(account.withAddress(route.host(), route.port()));
        this.pools = new SharedPools(connections.dialect(), spec.pool(), () -> {
            HikariConfig config = connections.createOrderConfig(transaction.isolation(), spec.lock());
            connections.dialect().getDriver().configureForUserSql(config);
            // Statements may reference short-lived tables, and MySQL does not show the text of a prepared one after it
            // ends.
            connections.dialect().getDriver().disableServerPreparation(config);
            return config;
        });
    }

    @Override
    public Session openSession(OrderContext context, DatabaseSettings.Isolation isolation) {
        return sessions.openSession(_ -> borrowConnection(context, isolation), context);
    }

    private PooledConnection borrowConnection(OrderContext context, DatabaseSettings.Isolation isolation) {
        PooledConnection connection = pools.borrowConnection(context);
        try {
            applyIsolation(connection, isolation);
            return connection;
        } catch (AttemptFailedException failure) {
            connection.close();
            throw failure;
        }
    }

    private void applyIsolation(PooledConnection connection, DatabaseSettings.Isolation isolation) {
        if (switchesIsolation) {
            connection.setIsolation(isolation);
        }
    }

    @Override
    public ReadResult runProbeRead() {
        return pools.runRead(connection -> {
            applyIsolation(connection, transaction.isolation());
            connection.selectSchema(schemas.getSharedName());
            connection.getTransactionControl().beginReadOnly();
            try {
                return UserStatements.executeStep(connection, requireNonNull(probe), new Variables());
            } catch (SQLException e) {
                throw SqlErrors.toUserSqlFailure(connection.getDialect(), e);
            }
        });
    }

    @Override
    public PoolCounts getPoolCounts() {
        return pools.getCounts();
    }

    @Override
    public void closeConnections() {
        pools.close();
    }
}
