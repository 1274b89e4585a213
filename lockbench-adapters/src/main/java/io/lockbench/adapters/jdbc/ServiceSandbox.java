package io.lockbench.adapters.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.jdbc.AccountSessions.SessionLock;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Waits;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.sql.SetupItem;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The database and account of one started service, on a private server. See docs/snapshots.md. */
public final class ServiceSandbox implements AutoCloseable {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(10);
    /** How long the account must run no statement to count as idle. */
    private static final Duration IDLE_PERIOD = Duration.ofMillis(100);
    /** How long a restore waits for a transaction or a lock. */
    private static final Duration BLOCKING_TIMEOUT = Duration.ofSeconds(1);

    private static final int MAX_ATTEMPT_COUNT = 10;

    private final ConnectionFactory adminConnections;
    private final SqlSandbox sandbox;
    private @Nullable ServerUrl serviceUrl;
    private @Nullable Baseline baseline;

    /** @param lockNames the locks that the service held when it was ready, as for a leader election */
    private record Baseline(DatabaseSnapshot snapshot, Map<String, List<String>> definitions, Set<String> lockNames) {}

    /** Creates nothing on the server, so that the caller can register {@link #close} first. */
    public ServiceSandbox(ConnectionFactory adminConnections, List<SetupItem> setup) {
        this.adminConnections = adminConnections;
        this.sandbox = new SqlSandbox(adminConnections, setup, 0);
    }

    /** Creates the database and an account that only this sandbox uses, runs the setup, and returns the direct URL. */
    public ServerUrl createDatabase() {
        sandbox.createSchemas();
        ServerUrl url = sandbox.getConfinedConnections().url();
        serviceUrl =
                url.database().isEmpty() ? url.withDatabase(sandbox.getSchemas().getSharedName()) : url;
        return serviceUrl;
    }

    public void runSetup(List<SetupItem> items) {
        sandbox.runStatements(items);
    }

    /** Copies the current rows, as the initial state of an exploration. {@code rebuilder} must return to that state. */
    public ExploredServiceDatabase openForExploration(Runnable rebuilder) {
        return new ExploredServiceDatabase(sandbox, rebuilder);
    }

    /** Saves the committed contents of the database. Ends no session. */
    public void takeSnapshot() {
        DatabaseSnapshot snapshot = adminConnections
                .dialect()
                .createSnapshot(requireNonNull(serviceUrl).database());
        baseline = callWithRetries("take a snapshot of the service's database", (connection, sessions) -> {
            snapshot.saveTables(connection);
            return new Baseline(
                    snapshot,
                    snapshot.readDefinitions(connection),
                    sessions.listSessionLocks().stream().map(SessionLock::name).collect(toSet()));
        });
    }

    /** Returns whether, within {@code timeout}, the account ran no statement and had no transaction for 100 ms. */
    public boolean waitUntilIdle(Duration timeout) {
        return callWithRetries("list the service's sessions", (_, sessions) -> waitUntilIdle(sessions, timeout));
    }

    private static boolean waitUntilIdle(AccountSessions sessions, Duration timeout) {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        do {
            List<String> marker = sessions.readActivityMarker();
            Waits.sleep(IDLE_PERIOD);
            if (sessions.listBusySessions().isEmpty() && marker.equals(sessions.readActivityMarker())) {
                return true;
            }
        } while (System.nanoTime() - deadlineNanos < 0);
        return false;
    }

    /**
     * Restores the data of a running service, whose idle connections stay open. Id generators keep their values. Throws
     * {@link InvalidInputException} if the service has created, dropped or altered a table.
     *
     * @return true if a session had to be ended, or the service wrote during the restore. The caller must then stop the
     *     service, call {@link #restoreSnapshotWhileStopped}, and start it.
     */
    public boolean restoreSnapshot() {
        return restoreTables(false);
    }

    /** Restores the data, including the id generators. No process of the service may be running. */
    public void restoreSnapshotWhileStopped() {
        restoreTables(true);
    }

    /** Returns whether the restore ended a session, or the service's requests overlapped with it. */
    private boolean restoreTables(boolean isStopped) {
        Baseline expected = requireNonNull(baseline);
        Set<Long> terminatedSessions = new HashSet<>();
        // This is not repeated with the restore, since a failed attempt may have dropped a trigger.
        callWithRetries("read the service's tables", (connection, sessions) -> {
            terminatedSessions.addAll(terminateBlockingSessions(sessions, expected.lockNames()));
            checkDefinitions(expected.definitions(), expected.snapshot().readDefinitions(connection));
            return true;
        });
        return callWithRetries("restore the service's database", (connection, sessions) -> {
            terminatedSessions.addAll(terminateBlockingSessions(sessions, expected.lockNames()));
            expected.snapshot().restoreTables(connection, isStopped);
            if (isStopped || !terminatedSessions.isEmpty()) {
                return !terminatedSessions.isEmpty();
            }
            // A write that waited for the restore's locks runs now.
            Waits.sleep(IDLE_PERIOD);
            return !waitForSessions(sessions::listBusySessions).isEmpty()
                    || expected.snapshot().hasChangedTables(connection);
        });
    }

    private static Set<Long> terminateBlockingSessions(AccountSessions sessions, Set<String> allowedLockNames) {
        Set<Long> sessionIds = findBlockingSessions(sessions, allowedLockNames);
        if (!sessionIds.isEmpty()) {
            sessionIds.forEach(sessions::terminateSession);
            // Termination is asynchronous, and does not interrupt a commit.
            waitForSessions(sessions::listBusySessions);
        }
        return sessionIds;
    }

    /** Returns the sessions that stay busy, or keep a lock that is not in {@code allowedLockNames}. */
    private static Set<Long> findBlockingSessions(AccountSessions sessions, Set<String> allowedLockNames) {
        return waitForSessions(() -> {
            Set<Long> sessionIds = new HashSet<>(sessions.listBusySessions());
            sessions.listSessionLocks().stream()
                    .filter(lock -> !allowedLockNames.contains(lock.name()))
                    .forEach(lock -> sessionIds.add(lock.sessionId()));
            return sessionIds;
        });
    }

    /** Returns the ids that every call of {@code query} returned for {@link #BLOCKING_TIMEOUT}. */
    private static Set<Long> waitForSessions(Supplier<Set<Long>> query) {
        long deadlineNanos = System.nanoTime() + BLOCKING_TIMEOUT.toNanos();
        Set<Long> sessionIds = new HashSet<>(query.get());
        while (!sessionIds.isEmpty() && System.nanoTime() - deadlineNanos < 0) {
            Waits.sleep(POLL_INTERVAL);
            sessionIds.retainAll(query.get());
        }
        return sessionIds;
    }

    private static void checkDefinitions(Map<String, List<String>> expected, Map<String, List<String>> actual) {
        Set<String> names = new TreeSet<>(expected.keySet());
        names.addAll(actual.keySet());
        for (String name : names) {
            if (!expected.containsKey(name)) {
                throw createDefinitionFailure("created", name);
            }
            if (!expected.get(name).equals(actual.get(name))) {
                throw createDefinitionFailure(actual.containsKey(name) ? "altered" : "dropped", name);
            }
        }
    }

    private static InvalidInputException createDefinitionFailure(String verb, String name) {
        return new InvalidInputException(
                "the service %s %s after it was ready, so its database cannot be restored for the next trial. Make that change in sql.setup, or before service.ready succeeds"
                        .formatted(verb, name));
    }

    /** Calls {@code action} as the administrator, and again on a new connection after a lock timeout or a deadlock. */
    private <T> T callWithRetries(String purpose, BiFunction<PooledConnection, AccountSessions, T> action) {
        ServerUrl url = requireNonNull(serviceUrl);
        SqlDialect dialect = adminConnections.dialect();
        ConnectionFactory connections =
                adminConnections.withUrl(adminConnections.url().withDatabase(url.database()));
        for (int attempt = 1; ; attempt++) {
            try {
                return connections.callOnNewConnection(purpose, connection -> {
                    connection.executeStatement(dialect.getSyntax().formatSetLockTimeout(BLOCKING_TIMEOUT));
                    return action.apply(connection, dialect.createAccountSessions(connection, url.user()));
                });
            } catch (EnvironmentException e) {
                if (!(e.getCause() instanceof AttemptFailedException failure)
                        || !Set.of(Reason.LOCK_TIMEOUT, Reason.DEADLOCK).contains(failure.getReason())) {
                    throw e;
                }
                if (attempt == MAX_ATTEMPT_COUNT) {
                    throw new EnvironmentException(
                            "%s could not %s: another session held a table lock during each of %s attempts"
                                    .formatted(dialect.getName(), purpose, MAX_ATTEMPT_COUNT));
                }
            }
        }
    }

    /** Ends the account's sessions, and drops the database, the snapshot and the account. */
    @Override
    public void close() {
        sandbox.close();
    }
}
