package io.lockbench.adapters.jdbc;

import java.util.List;
import java.util.Set;

/** The sessions of one account, as an administrator's connection sees them. */
public interface AccountSessions {
    /** A named or advisory lock. */
    record SessionLock(long sessionId, String name) {}

    /** Returns the ids of the sessions that are in a statement or a transaction. */
    Set<Long> listBusySessions();

    /** Returns a value that changes when a session runs a statement. */
    List<String> readActivityMarker();

    /** Returns the locks that are held, including those that outlive a transaction. */
    List<SessionLock> listSessionLocks();

    /** Disconnects the session, which rolls back its transaction. Does nothing if it has already ended. */
    void terminateSession(long sessionId);
}
