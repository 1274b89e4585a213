package io.lockbench.adapters.jdbc.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.lockbench.adapters.jdbc.MonitorConnection;
import io.lockbench.adapters.jdbc.ReportedText;
import io.lockbench.domain.activity.DatabaseLock;
import io.lockbench.domain.activity.DatabaseLock.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One snapshot of {@code performance_schema.metadata_locks}, which includes named locks. */
final class MetadataLocks {
    private static final String QUERY = """
        SELECT owner_thread_id, owner_event_id, object_type, object_schema, object_name, lock_type, lock_status = 'GRANTED'
        FROM performance_schema.metadata_locks
        WHERE lock_status IN ('GRANTED', 'PENDING') AND owner_thread_id != PS_CURRENT_THREAD_ID()""";

    /**
     * The lock types. Each has the granted types, and the pending types, that block a request for it, in the order of the
     * constants. A pending request blocks by its priority, regardless of which came first.
     */
    private enum Type {
        INTENTION_EXCLUSIVE(".X........X", ".X........X"),
        SHARED("X.........X", "..........X"),
        SHARED_HIGH_PRIO("..........X", "..........."),
        SHARED_READ(".........XX", ".........XX"),
        SHARED_WRITE(".......XXXX", "........XXX"),
        SHARED_WRITE_LOW_PRIO(".......XXXX", ".......XXXX"),
        SHARED_UPGRADABLE("......X.XXX", "..........X"),
        SHARED_READ_ONLY("....XX...XX", "....X....XX"),
        SHARED_NO_WRITE("....XXX.XXX", "..........X"),
        SHARED_NO_READ_WRITE("...XXXXXXXX", "..........X"),
        EXCLUSIVE("XXXXXXXXXXX", "...........");

        private static final List<Type> TYPES = List.of(values());

        private final String grantedConflicts;
        private final String pendingConflicts;

        Type(String grantedConflicts, String pendingConflicts) {
            this.grantedConflicts = grantedConflicts;
            this.pendingConflicts = pendingConflicts;
        }

        boolean isBlockedBy(Type other, boolean granted) {
            return (granted ? grantedConflicts : pendingConflicts).charAt(TYPES.indexOf(other)) == 'X';
        }
    }

    private record LockedObject(
            String type, @Nullable String schema, @Nullable String name) {
        Kind getKind() {
            return switch (type) {
                case "TABLE" -> Kind.TABLE;
                case "USER LEVEL LOCK" -> Kind.NAMED;
                default -> Kind.OTHER;
            };
        }
    }

    private record Lock(long threadId, long eventId, LockedObject object, Type type, boolean granted) {}

    /**
     * A table that a transaction has locked.
     *
     * @param eventId greater than the event id of the statement that locked it, and at most that of the next one
     */
    record LockedTable(String name, boolean forWriting, long eventId) {}

    private final Map<Long, List<Lock>> locksByThreadId;
    private final Map<Long, PendingLock> requests = new HashMap<>();
    private final Map<Long, DatabaseLock> requestedLocks = new HashMap<>();

    private MetadataLocks(List<Lock> locks) {
        this.locksByThreadId = locks.stream().filter(Lock::granted).collect(groupingBy(Lock::threadId));
        Map<LockedObject, List<Lock>> locksByObject = locks.stream().collect(groupingBy(Lock::object));
        locks.stream().filter(lock -> !lock.granted()).forEach(request -> {
            requests.put(
                    request.threadId(),
                    new PendingLock(
                            request.threadId(),
                            request.eventId(),
                            findBlockers(request, locksByObject.getOrDefault(request.object(), List.of()))));
            requestedLocks.put(request.threadId(), describeLock(request));
        });
    }

    /** Returns empty if the account cannot read the table. */
    static Optional<MetadataLocks> readLocks(MonitorConnection connection) {
        return connection
                .queryIfPermitted(
                        QUERY,
                        (row, _) -> new Lock(
                                row.getLong(1),
                                row.getLong(2),
                                new LockedObject(row.getString(3), row.getString(4), row.getString(5)),
                                Type.valueOf(row.getString(6)),
                                row.getBoolean(7)))
                .map(MetadataLocks::new);
    }

    static MetadataLocks createEmpty() {
        return new MetadataLocks(List.of());
    }

    private static List<Long> findBlockers(Lock request, List<Lock> locksOnObject) {
        List<Lock> others = locksOnObject.stream()
                .filter(lock -> lock.threadId() != request.threadId())
                .toList();
        List<Lock> conflicting = others.stream()
                .filter(lock -> request.type().isBlockedBy(lock.type(), lock.granted()))
                .toList();
        // After ALTER TABLE has upgraded its lock, the table still shows the original type.
        Stream<Lock> blockers = conflicting.isEmpty()
                ? others.stream().filter(lock -> lock.granted() && lock.type() == Type.SHARED_UPGRADABLE)
                : conflicting.stream();
        return blockers.map(Lock::threadId).distinct().toList();
    }

    /** The name of a named lock is a literal, so it is left out. */
    private static DatabaseLock describeLock(Lock lock) {
        Kind kind = lock.object().getKind();
        String name = lock.object().name();
        return new DatabaseLock(
                kind,
                !lock.type().isBlockedBy(lock.type(), /* granted= */ true),
                kind == Kind.TABLE && name != null ? ReportedText.removeGeneratedNames(name) : null,
                null);
    }

    /** Returns the pending requests by thread id. */
    Map<Long, PendingLock> getRequests() {
        return requests;
    }

    DatabaseLock describeRequest(PendingLock request) {
        return requireNonNull(requestedLocks.get(request.threadId()));
    }

    boolean holdsNamedLock(long threadId) {
        return streamGranted(threadId, Kind.NAMED).findAny().isPresent();
    }

    /** Returns whether the thread has run a write or a {@code FOR UPDATE} in its transaction, or has locked a table. */
    boolean holdsWriteLock(long threadId) {
        return streamGranted(threadId, Kind.TABLE).anyMatch(lock -> lock.type().compareTo(Type.SHARED_WRITE) >= 0);
    }

    List<LockedTable> listLockedTables(long threadId) {
        return streamGranted(threadId, Kind.TABLE)
                .map(lock -> new LockedTable(
                        String.valueOf(lock.object().name()), lock.type() == Type.SHARED_WRITE, lock.eventId()))
                .toList();
    }

    private Stream<Lock> streamGranted(long threadId, Kind kind) {
        return locksByThreadId.getOrDefault(threadId, List.of()).stream()
                .filter(lock -> lock.object().getKind() == kind);
    }
}
