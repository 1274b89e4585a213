package io.lockbench.domain.history;

import io.lockbench.domain.operation.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The status of each invocation, by id from 1, in one byte each. Not thread-safe. */
public final class OutcomeLog {
    public static final long MAX_INVOCATION_COUNT = 50_000_000;

    private static final int PAGE_SIZE = 1 << 14;
    /** A status is stored as its index here plus one, so that 0 means "not recorded". */
    private static final List<Status> STATUSES = List.of(Status.values());

    private final List<byte[]> pages = new ArrayList<>();
    private long lastId;

    public void recordStatus(long id, Status status) {
        if (id < 1 || id > MAX_INVOCATION_COUNT || getStatus(id) != null) {
            throw new IllegalArgumentException("invocation " + id + " is out of range, or was completed twice");
        }
        while (pages.size() <= id / PAGE_SIZE) {
            pages.add(new byte[PAGE_SIZE]);
        }
        pages.get((int) (id / PAGE_SIZE))[(int) (id % PAGE_SIZE)] = (byte) (STATUSES.indexOf(status) + 1);
        lastId = Math.max(lastId, id);
    }

    /** Returns null for an id that was not recorded. */
    public @Nullable Status getStatus(long id) {
        int code = id < 1 || id > lastId ? 0 : pages.get((int) (id / PAGE_SIZE))[(int) (id % PAGE_SIZE)];
        return code == 0 ? null : STATUSES.get(code - 1);
    }

    public long getLastId() {
        return lastId;
    }

    public long countByStatus(Status status) {
        return LongStream.rangeClosed(1, lastId)
                .filter(id -> getStatus(id) == status)
                .count();
    }
}
