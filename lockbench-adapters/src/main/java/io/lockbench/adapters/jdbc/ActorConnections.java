package io.lockbench.adapters.jdbc;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.explore.sql.ExplorationDatabase;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.workload.order.DatabaseSettings;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.sql.TransactionPort;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** The connections of one actor: one for each isolation level, and any second ones. They are opened when first needed. */
final class ActorConnections implements ExplorationDatabase.Connections {
    private record Key(DatabaseSettings.Isolation isolation, boolean isSecond) {}

    /** Closing {@code handle} has no effect. */
    private record OpenConnection(Connection physical, Connection handle, long sessionId, Runnable reset) {}

    private final SqlSandbox sandbox;
    private final ConnectionFactory factory;
    private final ExplorationSupport support;
    private final Duration lockTimeout;
    private final Map<String, String> planCacheProperties;
    private final Supplier<UserSessionFactory> sessions;
    private final BooleanSupplier needsReset;

    /** The explorer's thread also reads it. */
    private final Map<Key, OpenConnection> connections = new ConcurrentHashMap<>();

    private final Set<Key> usedKeys = new HashSet<>();
    private boolean changedDeadlockTimeout;

    ActorConnections(
            SqlSandbox sandbox,
            ExplorationSupport support,
            Duration lockTimeout,
            Map<String, String> planCacheProperties,
            Supplier<UserSessionFactory> sessions,
            BooleanSupplier needsReset) {
        this.needsReset = needsReset;
        this.sandbox = sandbox;
        this.factory = sandbox.getConfinedConnections();
        this.support = support;
        this.lockTimeout = lockTimeout;
        this.planCacheProperties = planCacheProperties;
        this.sessions = sessions;
    }

    @Override
    public TransactionPort.Session openSession(OrderContext context, DatabaseSettings.Isolation isolation) {
        return sessions.get().openSession(isSecond -> borrowConnection(new Key(isolation, isSecond)), context);
    }

    private PooledConnection borrowConnection(Key key) {
        usedKeys.add(key);
        PooledConnection connection = wrapConnection(
                connections.computeIfAbsent(key, this::openConnection).handle());
        connection.getTransactionControl().deferEveryBegin();
        if (!planCacheProperties.isEmpty()) {
            connection.prepareWithLiterals();
        }
        return connection;
    }

    private PooledConnection wrapConnection(Connection handle) {
        return new PooledConnection(factory.dialect(), handle);
    }

    private OpenConnection openConnection(Key key) {
        JdbcDriver driver = factory.dialect().getDriver();
        try {
            Connection physical = factory.openConnection(config -> {
                driver.configureForUserSql(config);
                driver.disableServerPreparation(config);
                planCacheProperties.forEach(config::addDataSourceProperty);
            });
            Connection handle = new SingleConnectionDataSource(physical, /* suppressClose= */ true).getConnection();
            PooledConnection connection = wrapConnection(handle);
            connection.setIsolation(key.isolation());
            connection.executeStatement(factory.dialect().getSyntax().formatSetLockTimeout(lockTimeout));
            connection.selectSchema(sandbox.getSchemas().getSharedName());
            return new OpenConnection(
                    physical, handle, support.readSessionId(connection), support.createSessionReset(connection));
        } catch (SQLException | AttemptFailedException e) {
            throw factory.createFailure("open an actor's connection", e);
        }
    }

    List<Long> listSessionIds() {
        return connections.values().stream().map(OpenConnection::sessionId).toList();
    }

    /** A rollback may restore an earlier value, so after one change the timeout is set before every statement. */
    @Override
    public void setDeadlockTimeout(@Nullable Duration timeout) {
        changedDeadlockTimeout |= timeout != null;
        if (changedDeadlockTimeout) {
            support.formatSetDeadlockTimeout(requireNonNullElse(timeout, support.getDeadlockTimeout()))
                    .ifPresent(sql -> streamUsedConnections()
                            .map(open -> wrapConnection(open.handle()))
                            .filter(connection ->
                                    !connection.getTransactionControl().isTransactionAborted())
                            .forEach(connection -> connection.executeStatement(sql)));
        }
    }

    private Stream<OpenConnection> streamUsedConnections() {
        return usedKeys.stream().flatMap(key -> Stream.ofNullable(connections.get(key)));
    }

    @Override
    public void resetSessions() {
        if (!changedDeadlockTimeout && !needsReset.getAsBoolean()) {
            usedKeys.clear();
            return;
        }
        try {
            streamUsedConnections().forEach(open -> {
                wrapConnection(open.handle()).selectSchema(sandbox.getSchemas().getSharedName());
                open.reset().run();
            });
        } catch (AttemptFailedException e) {
            throw factory.createFailure("reset an actor's session", e);
        }
        usedKeys.clear();
        changedDeadlockTimeout = false;
    }

    /** Closes the sockets, even during a statement. */
    void abortConnections() {
        connections.values().forEach(open -> wrapConnection(open.physical()).abortConnection());
    }
}
