package io.lockbench.domain.invariant;

/** A kind of lock that belongs to a database session, so that neither a commit nor a rollback releases it. */
public enum SessionLock {
    NAMED_LOCK,
    TABLE_LOCK
}
