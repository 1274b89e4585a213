package io.lockbench.adapters.jdbc.mysql;

import java.util.List;

/**
 * A thread's request for a lock, in the performance schema.
 *
 * @param eventId greater than the event id of the statement that made the request, and at most that of the next one
 */
record PendingLock(long threadId, long eventId, List<Long> blockerThreadIds) {}
