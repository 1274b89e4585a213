package io.lockbench.domain.workload.stock;

/** The fencing token in one product's row. */
public interface Fence {
    /** Writes {@code token} and commits. Returns false, and writes nothing, if the row's token is equal or higher. */
    boolean writeToken(long token);

    long readToken();
}
