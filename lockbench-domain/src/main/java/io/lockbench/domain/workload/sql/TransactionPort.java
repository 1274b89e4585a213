package io.lockbench.domain.workload.sql;

import io.lockbench.domain.invariant.SessionLock;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.ReadResult;
import java.time.Duration;
import java.util.Set;

/** The database that a user's operations run on. Any method may throw {@code AttemptFailedException}. */
public interface TransactionPort extends SessionSource {

    ReadResult runProbeRead();

    PoolCounts getPoolCounts();

    void closeConnections();

    /** One borrowed connection. */
    interface Session extends AutoCloseable {
        /** Borrows another connection from the same pool, with the same schema and isolation level. */
        Session openSecondSession();

        void begin();

        /**
         * Binds the statement's parameters, and sets {@code rows} and the columns of any first row. Throws if the
         * deadline cancels the statement.
         *
         * @param recoverable whether {@link #recoverTransaction} may follow an error
         */
        StatementResult executeStatement(ParameterizedStatement statement, Variables variables, boolean recoverable);

        /** Returns whether the server has a transaction open. Takes a round trip only after a failed statement. */
        boolean isInTransaction();

        /** Undoes only the last statement, if it failed. Returns whether the transaction is open and usable. */
        boolean recoverTransaction();

        void commit();

        /** Runs a {@code rollback} step. */
        void rollback();

        /** Rolls back because the attempt has ended early. */
        default void abandonTransaction() {
            rollback();
        }

        /** Lets the following statements run for at least {@code duration} from now, even past the deadline. */
        void extendDeadline(Duration duration);

        /** Releases the locks that outlast a transaction, and returns the kinds that were held. Never throws. */
        Set<SessionLock> releaseSessionLocks();

        /** Rolls back uncommitted changes, and releases the schema and the connection. Never throws. */
        @Override
        void close();
    }
}
