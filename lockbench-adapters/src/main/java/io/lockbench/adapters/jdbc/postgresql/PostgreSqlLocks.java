package io.lockbench.adapters.jdbc.postgresql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import io.lockbench.adapters.jdbc.MonitorConnection;
import io.lockbench.adapters.jdbc.ReportedText;
import io.lockbench.adapters.jdbc.postgresql.PostgreSqlLockGraph.Lock;
import io.lockbench.adapters.jdbc.postgresql.PostgreSqlLockGraph.Mode;
import io.lockbench.adapters.jdbc.postgresql.PostgreSqlLockGraph.Wait;
import io.lockbench.domain.activity.DatabaseLock;
import io.lockbench.domain.activity.DatabaseLock.Kind;
import io.lockbench.domain.activity.Deadlock;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The locks of the waiting sessions, in one snapshot of {@code pg_locks}. The server lists no row locks: a session waits
 * for a row by waiting for the transaction that locked it. It holds the row's tuple lock meanwhile, unless it upgrades its
 * own lock, inserts a duplicate key, or follows the row to a newer version.
 */
final class PostgreSqlLocks {
    /** Unlike successive calls of pg_blocking_pids, it is one snapshot, which cannot show a cycle that never existed. */
    private static final String QUERY = """
        SELECT pid, locktype,
            concat_ws(':', locktype, database, relation, page, tuple, virtualxid, transactionid, classid, objid, objsubid),
            mode, granted, (SELECT relname FROM pg_class WHERE oid = relation AND relkind NOT IN ('i', 'I', 'S')),
            (date_part('epoch', waitstart) * 1000000)::bigint
        FROM pg_locks
        WHERE pid = ANY ((SELECT ?)::int[]) AND mode != 'SIReadLock' AND NOT (fastpath AND mode IN ('AccessShareLock', 'ExclusiveLock'))""";

    private static final Pattern SHARED_ROW_LOCK = Pattern.compile("(?i)\\bfor (?:key )?share\\b");
    private static final Pattern INSERT = Pattern.compile("(?i)insert\\b");

    private final List<Lock> locks;
    private final Map<Integer, List<Lock>> locksByPid;
    private final Map<Integer, PostgreSqlSession> waitersByPid;

    PostgreSqlLocks(MonitorConnection connection, List<PostgreSqlSession> waiters) {
        int[] pids = waiters.stream().mapToInt(PostgreSqlSession::pid).toArray();
        this.locks = connection.queryRows(QUERY, (row, _) -> readLock(row), (Object) pids);
        this.locksByPid = locks.stream().collect(groupingBy(Lock::pid));
        this.waitersByPid = waiters.stream().collect(toMap(PostgreSqlSession::pid, session -> session));
    }

    private static Lock readLock(ResultSet row) throws SQLException {
        String table = row.getString(6);
        return new Lock(
                row.getInt(1),
                row.getString(2),
                row.getString(3),
                Mode.parse(row.getString(4)),
                row.getBoolean(5),
                table == null ? null : ReportedText.removeGeneratedNames(table),
                row.getLong(7));
    }

    /** {@code lockType} is from {@code pg_locks}, or a wait event. */
    static Kind classifyLock(@Nullable String lockType) {
        return switch (lockType) {
            case "transactionid", "tuple", "spectoken" -> Kind.ROW;
            case "relation" -> Kind.TABLE;
            case "advisory" -> Kind.NAMED;
            case null, default -> Kind.OTHER;
        };
    }

    /** Returns empty if the wait has ended since {@code waiter} was read. */
    Optional<DatabaseLock> describeAwaitedLock(PostgreSqlSession waiter) {
        return streamLocks(waiter.pid()).filter(this::isSampledWait).findFirst().map(this::describeRequest);
    }

    /** Returns whether {@code waiter} holds or requests a tuple lock, which a session that upgrades its lock never does. */
    boolean isQueuedForRow(PostgreSqlSession waiter) {
        return describeAwaitedLock(waiter).isPresent()
                && findTupleLock(waiter.pid()).isPresent();
    }

    /** @param queuedStatements the statements that were seen with a tuple lock */
    Optional<Deadlock> findDeadlock(Set<String> queuedStatements) {
        return new PostgreSqlLockGraph(locks)
                .findShortestCycle(pid -> getWaiter(pid).isTarget())
                .filter(cycle -> cycle.stream()
                        .map(Wait::requested)
                        .allMatch(lock ->
                                isSampledWait(lock) && getWaiter(lock.pid()).statement() != null))
                .map(cycle -> describeCycle(cycle, queuedStatements));
    }

    private Deadlock describeCycle(List<Wait> cycle, Set<String> queuedStatements) {
        List<Deadlock.Participant> participants = new ArrayList<>();
        Wait incoming = cycle.getLast();
        for (Wait outgoing : cycle) {
            participants.add(new Deadlock.Participant(
                    getStatement(outgoing.requested().pid()),
                    describeHeldLock(incoming, queuedStatements),
                    describeRequest(outgoing.requested())));
            incoming = outgoing;
        }
        return Deadlock.createWithRows(
                participants,
                cycle.stream()
                        .flatMap(wait -> findTupleLock(wait.requested().pid()).stream())
                        .map(Lock::object)
                        .toList());
    }

    private @Nullable DatabaseLock describeHeldLock(Wait wait, Set<String> queuedStatements) {
        if (wait.held().type().equals("tuple")) {
            // The holder of a tuple lock is only the first in the queue for that row.
            return null;
        }
        DatabaseLock requested = describeRequest(wait.requested());
        if (requested.kind() != Kind.ROW) {
            return describeLock(wait.held());
        }
        // A row that the waiter has locked too is locked in a shared mode. Only a locking read takes one.
        String statement = getStatement(wait.requested().pid());
        boolean isUpgrade = !requested.shared()
                && !queuedStatements.contains(statement)
                && !INSERT.matcher(statement).lookingAt()
                && Stream.of(wait.requested(), wait.held())
                        .allMatch(lock -> listTables(lock.pid(), Mode.ROW_SHARE).contains(requested.table()));
        return new DatabaseLock(Kind.ROW, isUpgrade, requested.table(), null);
    }

    private DatabaseLock describeRequest(Lock requested) {
        if (classifyLock(requested.type()) != Kind.ROW) {
            return describeLock(requested);
        }
        int pid = requested.pid();
        return findTupleLock(pid)
                .map(PostgreSqlLocks::describeLock)
                .orElseGet(() -> new DatabaseLock(
                        Kind.ROW, SHARED_ROW_LOCK.matcher(getStatement(pid)).find(), inferTable(pid), null));
    }

    private static DatabaseLock describeLock(Lock lock) {
        return new DatabaseLock(classifyLock(lock.type()), !lock.mode().conflictsWith(lock.mode()), lock.table(), null);
    }

    /** Returns the only table whose rows the statement of {@code pid} can be waiting for, or null. */
    private @Nullable String inferTable(int pid) {
        String statement = getStatement(pid);
        Set<String> tables = listTables(pid, Mode.ROW_EXCLUSIVE);
        tables.addAll(listTables(pid, Mode.ROW_SHARE));
        Set<String> words = new HashSet<>(List.of(StringUtils.split(statement.toLowerCase(Locale.ROOT), " (),.\"")));
        if (tables.size() > 1) {
            tables.removeIf(table -> !words.contains(table.toLowerCase(Locale.ROOT)));
            if (INSERT.matcher(statement).lookingAt()) {
                // The check of a foreign key locks a row of a table that the statement does not name.
                tables.addAll(listTables(pid, Mode.ROW_SHARE));
            }
        }
        return tables.size() == 1 ? tables.iterator().next() : null;
    }

    private Set<String> listTables(int pid, Mode mode) {
        return streamLocks(pid)
                .filter(lock -> lock.type().equals("relation") && lock.mode() == mode)
                .flatMap(lock -> Stream.ofNullable(lock.table()))
                .collect(toCollection(HashSet::new));
    }

    private Optional<Lock> findTupleLock(int pid) {
        return streamLocks(pid).filter(lock -> lock.type().equals("tuple")).findFirst();
    }

    private boolean isSampledWait(Lock lock) {
        return lock.waitStartMicros() > 0
                && lock.waitStartMicros() <= getWaiter(lock.pid()).sampledAtMicros();
    }

    private Stream<Lock> streamLocks(int pid) {
        return locksByPid.getOrDefault(pid, List.of()).stream();
    }

    private String getStatement(int pid) {
        return requireNonNullElse(getWaiter(pid).statement(), "");
    }

    private PostgreSqlSession getWaiter(int pid) {
        return requireNonNull(waitersByPid.get(pid));
    }
}
