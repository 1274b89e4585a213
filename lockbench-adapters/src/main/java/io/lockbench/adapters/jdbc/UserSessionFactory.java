package io.lockbench.adapters.jdbc;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.sql.Transaction;
import io.lockbench.domain.workload.sql.TransactionPort;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Consumer;

/** Opens the sessions of a user's operations, each in the schema that its order is to use. */
final class UserSessionFactory {
    private final Transaction transaction;
    private final SandboxSchemas schemas;
    private final BlockingQueue<String> freeSchemas;

    /** Provides an order's connection, or its second one if {@code isSecond}. */
    interface ConnectionSource {
        PooledConnection borrowConnection(boolean isSecond);
    }

    UserSessionFactory(SqlSandbox sandbox, Transaction transaction) {
        this.transaction = transaction;
        this.schemas = sandbox.getSchemas();
        this.freeSchemas = new ArrayBlockingQueue<>(
                requireNonNullElse(transaction.schemas(), 1), true, sandbox.getPooledSchemas());
    }

    TransactionPort.Session openSession(ConnectionSource source, OrderContext context) {
        SessionRequest request = new SessionRequest(source, context);
        return switch (transaction.schema()) {
            case SHARED -> request.openSessionIn(schemas.getSharedName(), /* isSecond= */ false);
            case PER_ORDER -> openPerOrderSession(request);
            case POOLED -> openPooledSession(request);
        };
    }

    private JdbcUserSession openPerOrderSession(SessionRequest request) {
        String schema = schemas.getNumberedName(request.context().getOrder().id());
        return request.borrowSession(
                schema,
                /* isSecond= */ false,
                connection -> {
                    connection.executeOnClose(
                            connection.getDialect().getSyntax().formatDropSchema(schema));
                    schemas.createSchema(
                            connection, schema, (_, e) -> SqlErrors.toAttemptFailure(connection.getDialect(), e));
                });
    }

    private JdbcUserSession openPooledSession(SessionRequest request) {
        String schema = request.context().measurePhase(OrderContext.Phase.LOCK, () -> acquireSchema(request.context()));
        try {
            JdbcUserSession session = request.openSessionIn(schema, /* isSecond= */ false);
            session.runAfterClose(() -> freeSchemas.add(schema));
            return session;
        } catch (AttemptFailedException failure) {
            freeSchemas.add(schema);
            throw failure;
        }
    }

    private String acquireSchema(OrderContext context) {
        try {
            return Optional.ofNullable(freeSchemas.poll(context.getRemainingNanos(), NANOSECONDS))
                    .orElseThrow(() -> new AttemptFailedException(Reason.DEADLINE));
        } catch (InterruptedException e) {
            throw AttemptFailedException.createInterrupted();
        }
    }

    private record SessionRequest(ConnectionSource source, OrderContext context) {
        JdbcUserSession openSessionIn(String schema, boolean isSecond) {
            return borrowSession(schema, isSecond, connection -> connection.selectSchema(schema));
        }

        JdbcUserSession borrowSession(String schema, boolean isSecond, Consumer<PooledConnection> schemaSelector) {
            PooledConnection connection = source.borrowConnection(isSecond);
            try {
                schemaSelector.accept(connection);
                return new JdbcUserSession(connection, context, () -> openSessionIn(schema, /* isSecond= */ true));
            } catch (AttemptFailedException failure) {
                connection.close();
                throw failure;
            }
        }
    }
}
