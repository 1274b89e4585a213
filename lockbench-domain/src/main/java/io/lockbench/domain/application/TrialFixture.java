package io.lockbench.domain.application;

import io.lockbench.domain.fault.FaultPort;
import io.lockbench.domain.history.HistoryListener;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.load.InvocationFactory;
import io.lockbench.domain.load.Target;
import io.lockbench.domain.load.TrialLoad;
import io.lockbench.domain.metrics.Evidence;
import io.lockbench.domain.operation.Completion;
import io.lockbench.domain.operation.Invocation;

/** The system under test, with fresh data, ready for one trial. */
public interface TrialFixture<I extends Invocation, C extends Completion> extends AutoCloseable {
    Target<I, C> getTarget();

    InvocationFactory<I, C> createInvocationFactory(TrialLoad load);

    /** Returns the listener that records the history for {@link #checkInvariants}. */
    HistoryListener<I, C> getHistory();

    default FaultPort getFaultPort() {
        return FaultPort.NONE;
    }

    /** Starts collecting evidence about a measured storm. Returns an action that stops it. */
    default Runnable startObservation() {
        return () -> {};
    }

    /** Waits for all work to end, and then checks the data. */
    Audit checkInvariants();

    /** Returns what the database reports about the storm. Called after {@link #checkInvariants}. */
    default Evidence readEvidence() {
        return Evidence.NONE;
    }

    /** Removes the data. */
    @Override
    void close();
}
