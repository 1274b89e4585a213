package io.lockbench.domain.workload.sql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.invariant.SessionLock;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.ReadResult;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.DatabaseSettings;
import io.lockbench.domain.workload.order.OrderContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One row with no locks. A statement's second word selects its effect. */
final class FakeDatabase implements TransactionPort {
    final List<String> callLog = new ArrayList<>();
    long committedStock = 1;

    @Override
    public Session openSession(OrderContext context, DatabaseSettings.Isolation isolation) {
        return createSession();
    }

    private Session createSession() {
        callLog.add("open");
        return new FakeSession();
    }

    @Override
    public ReadResult runProbeRead() {
        throw new AssertionError("the interpreter runs no probe");
    }

    @Override
    public PoolCounts getPoolCounts() {
        throw new AssertionError("the interpreter reads no pool counts");
    }

    @Override
    public void closeConnections() {
        throw new AssertionError("the interpreter closes no pool");
    }

    private final class FakeSession implements Session {
        private @Nullable Long uncommittedStock;
        private boolean inTransaction;
        private boolean holdsLock;

        @Override
        public Session openSecondSession() {
            return createSession();
        }

        @Override
        public void begin() {
            inTransaction = true;
        }

        @Override
        public StatementResult executeStatement(
                ParameterizedStatement statement, Variables variables, boolean recoverable) {
            callLog.add(statement.sql());
            List<@Nullable Object> values = new ArrayList<>();
            statement.parameterNames().forEach(name -> values.add(variables.getValue(name)));
            switch (statement.sql().substring(statement.sql().indexOf(' ') + 1)) {
                case "stock" -> variables.setColumns(List.of(new Variables.Column("stock", committedStock)));
                case "?" -> uncommittedStock = (Long) requireNonNull(values.getFirst()) - 1;
                case "GET_LOCK" -> holdsLock = true;
                case "RELEASE_LOCK" -> holdsLock = false;
                case "cancelled" -> throw new AttemptFailedException(Reason.DEADLINE);
                case "nothing" -> {
                    return new StatementResult.Success(0);
                }
                case "duplicate" -> {
                    return createFailure(ErrorClass.DUPLICATE_KEY, Reason.ERROR);
                }
                case "disconnected" -> {
                    return createFailure(ErrorClass.CONNECTION_FAILURE, Reason.ERROR);
                }
                case "deadlock" -> {
                    inTransaction = false;
                    return createFailure(ErrorClass.DEADLOCK, Reason.DEADLOCK);
                }
                default -> {}
            }
            return new StatementResult.Success(1);
        }

        private static StatementResult createFailure(ErrorClass errorClass, Reason reason) {
            return new StatementResult.Failure(errorClass, 1062, "23000", reason, ErrorInfo.of("error"));
        }

        @Override
        public boolean isInTransaction() {
            return inTransaction;
        }

        @Override
        public boolean recoverTransaction() {
            return inTransaction;
        }

        @Override
        public void commit() {
            callLog.add("commit");
            committedStock = requireNonNullElse(uncommittedStock, committedStock);
            inTransaction = false;
        }

        @Override
        public void rollback() {
            callLog.add("rollback");
            inTransaction = false;
        }

        @Override
        public void extendDeadline(Duration duration) {}

        @Override
        public Set<SessionLock> releaseSessionLocks() {
            callLog.add("release locks");
            return holdsLock ? Set.of(SessionLock.NAMED_LOCK) : Set.of();
        }

        @Override
        public void close() {
            callLog.add("close");
        }
    }
}
