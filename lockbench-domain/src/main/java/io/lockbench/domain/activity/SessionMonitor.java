package io.lockbench.domain.activity;

import java.util.Optional;
import java.util.Set;

/** Reads the target's sessions in one trial, on a connection outside the target's pool. For use by one thread at a time. */
public interface SessionMonitor extends AutoCloseable {
    /** Throws {@code EnvironmentException} if the server cannot be reached. A later call connects again. */
    ServerSample readSample();

    /** Returns what the account or the server cannot show. */
    Set<Visibility> listUnavailable();

    /** Returns the number of the target's deadlocks since the monitor was opened, if the server can attribute them. */
    Optional<Long> countDeadlocks();

    /** Returns the target's latest deadlock since the monitor was opened. */
    Optional<Deadlock> findLatestDeadlock();

    @Override
    void close();
}
