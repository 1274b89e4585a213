package io.lockbench.adapters.jdbc;

import io.lockbench.domain.activity.Deadlock;
import java.util.Optional;

/** Records the deadlocks of one shop. On a shared server, it ignores those of other applications. */
public interface DeadlockRecorder extends AutoCloseable {
    Optional<Deadlock> findLatestDeadlock();

    @Override
    default void close() {}
}
