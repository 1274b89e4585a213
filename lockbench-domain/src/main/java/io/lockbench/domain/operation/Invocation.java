package io.lockbench.domain.operation;

/** One request of a storm. Each workload has its own type, with its arguments. */
public interface Invocation {
    /** Returns the sequence number in the trial, from 1. */
    long id();

    /** Returns the {@code System.nanoTime} after which the target stops trying. */
    long deadlineNanos();

    /** Returns the key of the lock that it contends for. Invocations with different keys may hold their locks at once. */
    int getLockKey();

    /** Returns the index of its operation in the factory's list. */
    default int operationIndex() {
        return 0;
    }
}
