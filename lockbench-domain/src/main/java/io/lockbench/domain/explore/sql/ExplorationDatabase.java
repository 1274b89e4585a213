package io.lockbench.domain.explore.sql;

import io.lockbench.domain.explore.LockWaits;
import io.lockbench.domain.explore.RowChanges;
import io.lockbench.domain.invariant.Violation;
import io.lockbench.domain.workload.mix.ParameterSampler;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.sql.SessionSource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The database of one variant, with separate connections for each actor. One thread calls it, apart from {@link Connections}. */
public interface ExplorationDatabase extends AutoCloseable {

    /** Restores the rows and the id generators. With {@code shiftsIds}, the generators are then advanced. */
    void restoreState(boolean shiftsIds);

    Connections getConnections(char actor);

    /** Omits a wait that is only for sessions that are not those of {@code actors}. */
    LockWaits findLockWaits(Set<Character> actors);

    /** Returns the longest time for which the server leaves a deadlock that it can detect. */
    Duration getDeadlockTimeout();

    RowChanges readChanges();

    List<String> listColumnNames();

    /** Returns the violations of the scenario's checks. {@code sampler} has the parameters of the orders. */
    List<Violation> runChecks(ParameterSampler sampler, Map<Order, OrderResult> results);

    /** Disconnects every actor, even during a statement. */
    void abortConnections();

    @Override
    void close();

    /** The connections of one actor. Its own thread uses them. */
    interface Connections extends SessionSource {
        /**
         * Sets when the next statement, if it waits, checks for a deadlock. It has no effect on a server that checks at
         * once, or if the account may not set it.
         *
         * @param timeout null for the server's setting
         */
        void setDeadlockTimeout(@Nullable Duration timeout);

        /** Discards the session state that the actor left, such as variables, temporary tables and locks. */
        void resetSessions();
    }
}
