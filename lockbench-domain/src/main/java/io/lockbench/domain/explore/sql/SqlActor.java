package io.lockbench.domain.explore.sql;

import io.lockbench.domain.explore.Actor;
import io.lockbench.domain.explore.TraceEvent;
import io.lockbench.domain.invariant.SessionLock;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.order.DatabaseSettings;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.sql.Branch;
import io.lockbench.domain.workload.sql.ParameterizedStatement;
import io.lockbench.domain.workload.sql.SessionSource;
import io.lockbench.domain.workload.sql.SqlOrderRunner;
import io.lockbench.domain.workload.sql.StatementResult;
import io.lockbench.domain.workload.sql.Step;
import io.lockbench.domain.workload.sql.TransactionPort;
import io.lockbench.domain.workload.sql.Variables;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One actor of one schedule. Its thread runs its order, and pauses before each statement until it is resumed. */
final class SqlActor implements SessionSource {

    /** The actor has paused or ended, after {@code events}. */
    record Notification(SqlActor actor, List<TraceEvent> events, boolean ended) {}

    private final Actor actor;
    private final Order order;
    private final List<Branch> branches;
    private final ExplorationDatabase.Connections connections;
    private final TraceRecorder recorder;
    private final Consumer<Notification> listener;
    private final Semaphore permit = new Semaphore(0);
    private volatile String statementText = "";
    private volatile boolean cancelled;

    /** Written before the permit is released. */
    private @Nullable Duration deadlockTimeout;

    private boolean wrote;
    private boolean refused;

    SqlActor(
            Actor actor,
            Order order,
            List<Branch> branches,
            ExplorationDatabase.Connections connections,
            UnaryOperator<String> redactor,
            Consumer<Notification> listener) {
        this.actor = actor;
        this.order = order;
        this.branches = branches;
        this.connections = connections;
        this.recorder = new TraceRecorder(actor.name(), redactor);
        this.listener = listener;
    }

    char getName() {
        return actor.name();
    }

    Order getOrder() {
        return order;
    }

    /** Returns the statement that it has started, or will start next. */
    String getStatementText() {
        return statementText;
    }

    /** Runs on the actor's thread. The last notification is sent even if it throws. */
    OrderResult runOrder(SqlOrderRunner runner) {
        OrderResult result;
        try {
            result = runner.placeOrder(order, this, this::recordBranch);
            recorder.recordEnd(result);
            wrote &= !refused && result.getStatus() != Status.FAILED;
        } finally {
            listener.accept(new Notification(this, recorder.takeEvents(), /* ended= */ true));
        }
        if (!cancelled) {
            connections.resetSessions();
        }
        return result;
    }

    /** To be called after {@link #runOrder} has returned. */
    boolean hasWritten() {
        return wrote;
    }

    private void recordBranch(int stepIndex, Step.Then action) {
        Branch branch = branches.stream()
                .filter(declared -> declared.stepIndex() == stepIndex && declared.action() == action)
                .findFirst()
                .orElseThrow();
        refused |= branch.isRefusal();
        recorder.recordBranch(branch);
    }

    /** Lets it start its next statement, with {@code timeout} until that checks for a deadlock. */
    void resumeActor(@Nullable Duration timeout) {
        deadlockTimeout = timeout;
        permit.release();
    }

    /** Makes it throw instead of starting another statement. */
    void cancelActor() {
        cancelled = true;
        permit.release();
    }

    private void waitForTurn(String text) {
        statementText = recorder.redactText(text);
        if (!cancelled) {
            listener.accept(new Notification(this, recorder.takeEvents(), /* ended= */ false));
            permit.acquireUninterruptibly();
        }
        if (cancelled) {
            throw new CancellationException("the schedule was stopped");
        }
    }

    @Override
    public TransactionPort.Session openSession(OrderContext context, DatabaseSettings.Isolation isolation) {
        return new PausingSession(connections.openSession(context, isolation), "");
    }

    /** Each statement, commit and {@code rollback} step waits for its turn. BEGIN is sent with the statement after it. */
    private final class PausingSession implements TransactionPort.Session {
        private final TransactionPort.Session session;
        private final String textSuffix;
        private boolean beginPending;

        PausingSession(TransactionPort.Session session, String textSuffix) {
            this.session = session;
            this.textSuffix = textSuffix;
        }

        @Override
        public TransactionPort.Session openSecondSession() {
            return new PausingSession(session.openSecondSession(), " -- connection: second");
        }

        @Override
        public void begin() {
            beginPending = true;
        }

        private void startStep(String text) {
            waitForTurn(text);
            connections.setDeadlockTimeout(deadlockTimeout);
            if (beginPending) {
                beginPending = false;
                session.begin();
            }
        }

        @Override
        public StatementResult executeStatement(
                ParameterizedStatement statement, Variables variables, boolean recoverable) {
            startStep(statement.formatWithValues(variables) + textSuffix);
            StatementResult result = session.executeStatement(statement, variables, recoverable);
            wrote |= result instanceof StatementResult.Success(int rowCount)
                    && statement.kind().hasWritten(rowCount);
            recorder.recordStatement(statementText, statement.kind(), result, variables.takeLatestRow());
            return result;
        }

        @Override
        public void commit() {
            startStep(TraceEvent.Statement.COMMIT);
            recorder.recordCommand(TraceEvent.Statement.COMMIT, session::commit);
        }

        @Override
        public void rollback() {
            startStep(TraceEvent.Statement.ROLLBACK);
            recorder.recordCommand(TraceEvent.Statement.ROLLBACK, session::rollback);
        }

        @Override
        public void abandonTransaction() {
            if (!beginPending) {
                recorder.recordCommand(TraceEvent.Statement.ROLLBACK, session::rollback);
            }
            beginPending = false;
        }

        @Override
        public boolean isInTransaction() {
            return session.isInTransaction();
        }

        @Override
        public boolean recoverTransaction() {
            return session.recoverTransaction();
        }

        /** An actor has no deadline. */
        @Override
        public void extendDeadline(Duration duration) {}

        @Override
        public Set<SessionLock> releaseSessionLocks() {
            return session.releaseSessionLocks();
        }

        @Override
        public void close() {
            session.close();
        }
    }
}
