package io.lockbench.adapters.jdbc.mysql;

import io.lockbench.adapters.jdbc.MonitorConnection;
import io.lockbench.domain.activity.DatabaseLock;
import io.lockbench.domain.activity.DatabaseLock.Kind;
import io.lockbench.domain.activity.ServerSample;
import io.lockbench.domain.activity.SessionSample;
import io.lockbench.domain.activity.SessionSample.State;
import io.lockbench.domain.activity.Visibility;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * Samples the process list, for a server or an account with no performance schema. It shows the running statements and
 * their waits for metadata locks, but no transactions, row lock waits or blockers. Without the PROCESS privilege, it has
 * only the account's own sessions.
 */
final class ProcessList {
    static final Set<Visibility> UNAVAILABLE = Set.of(Visibility.TRANSACTIONS, Visibility.LOCK_WAITS);

    private static final String QUERY =
            "SELECT id, command, state, LEFT(info, 1024), time FROM information_schema.processlist WHERE id != CONNECTION_ID() AND ";

    private ProcessList() {}

    static ServerSample readSample(MonitorConnection connection, MySqlTarget target) {
        return new ServerSample(
                connection.queryRows(
                        QUERY + target.formatCondition("user", "db"),
                        (row, _) -> readSession(row),
                        target.getParameter()),
                List.of());
    }

    private static SessionSample readSession(ResultSet row) throws SQLException {
        String info = row.getString(4);
        SessionSample.LockWait lockWait = switch (row.getString(3)) {
            case "Waiting for table metadata lock" -> createWait(Kind.TABLE);
            case "User lock" -> createWait(Kind.NAMED);
            case null, default -> null;
        };
        State state = "Sleep".equals(row.getString(2)) ? State.IDLE : State.RUNNING;
        return new SessionSample(
                row.getLong(1),
                lockWait == null ? state : State.WAITING,
                info == null ? null : MySqlThread.normalizeInfo(info),
                /* statementId= */ 0,
                Duration.ofSeconds(Math.max(0, row.getLong(5))),
                /* holdsLocks= */ false,
                /* holdsNamedLock= */ false,
                lockWait);
    }

    private static SessionSample.LockWait createWait(Kind kind) {
        return new SessionSample.LockWait(new DatabaseLock(kind, false, null, null), List.of());
    }
}
