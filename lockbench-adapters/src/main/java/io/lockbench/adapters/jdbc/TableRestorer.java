package io.lockbench.adapters.jdbc;

import java.util.List;

/** A copy of a sandbox's tables, in the temporary tables of one session, from which the written ones are restored. */
public interface TableRestorer {

    /** Returns those of {@code tables} that may have been written since they were copied, even by a rolled-back statement. */
    List<SandboxTable> findWrittenTables(List<SandboxTable> tables);

    /** Returns the quoted name of the copy of {@code table}. */
    String getCopyName(SandboxTable table);

    /**
     * Restores {@code tables} and every id generator, so that the next schedule has the same plans and takes the same locks.
     *
     * @param maxByteCount an upper estimate of the space that one schedule and its restore use in any one table
     */
    void restoreTables(List<SandboxTable> tables, long maxByteCount);

    /** Ends any transaction that {@link #restoreTables} left open, so that the session reads the current rows. */
    default void endSchedule() {}
}
