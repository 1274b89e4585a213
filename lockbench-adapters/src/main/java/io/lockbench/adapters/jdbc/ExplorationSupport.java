package io.lockbench.adapters.jdbc;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What an exploration needs from one engine, for one sandbox. Each {@code connection} is one of the sandbox's account. */
public interface ExplorationSupport extends AutoCloseable {

    /** Returns the properties with which the server caches the plans of repeated statements; empty if that saves little. */
    Map<String, String> getPlanCacheProperties();

    /** Returns the id by which {@link #findLockWaits} knows the session. */
    long readSessionId(PooledConnection connection);

    /** Returns the id by which {@link #findLockWaits} knows the connection with the id that the protocol announced. */
    long findSessionId(long connectionId);

    /** Returns the blockers of each of {@code sessionIds} that is waiting for a lock, as the server shows them now. */
    Map<Long, List<Long>> findLockWaits(Collection<Long> sessionIds);

    /** Returns the longest time for which the server leaves a deadlock that it can detect. */
    Duration getDeadlockTimeout();

    /** Returns a statement that sets the session's {@link #getDeadlockTimeout}, unless the account or the engine has none. */
    Optional<String> formatSetDeadlockTimeout(Duration timeout);

    /** Returns an action that gives the session its current settings again, and discards all its other state. */
    Runnable createSessionReset(PooledConnection connection);

    List<String> listSchemas(PooledConnection connection);

    /** Omits the tables of per-order and pooled schemas. */
    List<SandboxTable> listTables(PooledConnection connection);

    /** Returns whether a statement of a session that is never reset could write a table unnoticed, without naming it. */
    boolean hidesIndirectWrites(PooledConnection connection);

    /** Copies {@code tables}. Returns empty if the account cannot restore their rows without side effects.
     *
     * @param keepsIdBlocks whether to leave the sequences from which a running service may have reserved ids
     */
    Optional<TableRestorer> createRestorer(
            PooledConnection connection, List<SandboxTable> tables, boolean keepsIdBlocks);

    /** Advances the first generator by {@code minCount} ids, and each further one by one more. */
    void advanceIdGenerators(PooledConnection connection, int minCount);

    @Override
    void close();
}
