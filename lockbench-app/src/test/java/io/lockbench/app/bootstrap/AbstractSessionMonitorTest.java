package io.lockbench.app.bootstrap;

import static io.lockbench.app.bootstrap.MonitoredDatabase.startWaiting;
import static io.lockbench.app.bootstrap.MonitoredDatabase.waitForLongIdle;
import static io.lockbench.app.bootstrap.MonitoredDatabase.waitForState;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.lockbench.adapters.jdbc.SessionScope;
import io.lockbench.app.TestServers;
import io.lockbench.app.bootstrap.MonitoredDatabase.TestSession;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.activity.DatabaseLock;
import io.lockbench.domain.activity.DatabaseLock.Kind;
import io.lockbench.domain.activity.Deadlock;
import io.lockbench.domain.activity.Deadlock.Participant;
import io.lockbench.domain.activity.ServerSample;
import io.lockbench.domain.activity.SessionMonitor;
import io.lockbench.domain.activity.SessionSample;
import io.lockbench.domain.activity.SessionSample.LockWait;
import io.lockbench.domain.activity.SessionSample.State;
import io.lockbench.domain.activity.Visibility;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.ShopId;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** Forces the states that both engines have, and checks the samples. No test commits a change to a row. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class AbstractSessionMonitorTest {
    static final String UPDATE_10 = "UPDATE products SET stock = 4 WHERE id = 10";
    static final String UPDATE_20 = "UPDATE products SET stock = 4 WHERE id = 20";
    static final String UPDATE = "UPDATE products SET stock = ? WHERE id = ?";

    MonitoredDatabase database;

    abstract DatabaseEngine getEngine();

    /** Returns the lock on a row of {@code products}. */
    abstract DatabaseLock createRowLock(boolean shared);

    /** Makes the two sessions deadlock, and rolls both back. */
    abstract void runDeadlock(
            SessionMonitor monitor, TestSession first, String firstSql, TestSession second, String secondSql)
            throws SQLException;

    @BeforeAll
    void createDatabase() throws SQLException {
        database = new MonitoredDatabase(getEngine());
    }

    @AfterEach
    void closeSessions() throws SQLException {
        database.closeSessions();
    }

    @AfterAll
    void dropDatabase() throws SQLException {
        database.close();
    }

    String formatNamedLock(int number) {
        return database.select("SELECT GET_LOCK('%s', 60)", "SELECT pg_advisory_lock(%s)")
                .formatted(number);
    }

    @Test
    void idleTransactionHasLatestStatementAndTimeSinceItsEnd() throws SQLException {
        SessionMonitor monitor = database.openMonitor();
        TestSession session = database.begin().execute(UPDATE_10);
        long startNanos = System.nanoTime();
        session.execute(database.select("SELECT SLEEP(0.05)", "SELECT pg_sleep(0.05)"));

        SessionSample first = waitForLongIdle(monitor, session);
        Duration maxDuration = Duration.ofNanos(System.nanoTime() - startNanos).minusMillis(49);
        SessionSample second = waitForLongIdle(monitor, session);
        SessionSample third = waitForLongIdle(monitor, session.execute("SELECT 'secret'"));

        assertThat(first.statement()).isEqualTo(database.select("SELECT SLEEP(?)", "SELECT pg_sleep(?)"));
        assertThat(first.stateDuration()).isLessThan(maxDuration).isLessThan(second.stateDuration());
        assertThat(second.statementId()).isEqualTo(first.statementId()).isNotEqualTo(third.statementId());
        assertThat(third.statement()).isEqualTo("SELECT ?");
        assertThat(monitor.listUnavailable()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "SELECT * FROM products, false",
        "SELECT * FROM products FOR UPDATE, true",
        "SELECT * FROM products FOR SHARE, true",
        "DELETE FROM products, true"
    })
    void transactionWithoutAutocommitHoldsLocksOfEarlierStatement(String sql, boolean expectedHoldsLocks)
            throws SQLException {
        SessionMonitor monitor = database.openMonitor();
        TestSession session = database.connect();
        session.connection().setAutoCommit(false);

        assertThat(waitForLongIdle(monitor, session.execute(sql, "SELECT 1")).holdsLocks())
                .isEqualTo(expectedHoldsLocks);
        session.connection().rollback();
        assertThat(waitForState(monitor, session, State.IDLE).holdsLocks()).isFalse();
    }

    @Test
    void preparedStatementHasTextWhileIdleAndWhileWaiting() throws SQLException {
        SessionMonitor monitor = database.openMonitor();
        Map<String, String> options = Map.of("useServerPrepStmts", "true", "prepareThreshold", "1");
        TestSession holder = database.connect(database.getUrl(MonitoredDatabase.NAME), options)
                .execute("BEGIN");
        TestSession waiter = database.connect(database.getUrl(MonitoredDatabase.NAME), options)
                .execute("BEGIN");
        List<String> statements =
                List.of("SELECT id FROM orders WHERE id = ?", "SELECT id FROM products WHERE id = ? FOR UPDATE");
        List<PreparedStatement> prepared = new ArrayList<>();
        for (String sql : statements) {
            prepared.add(holder.connection().prepareStatement(sql));
            prepared.getLast().setInt(1, 10);
        }

        for (int index : List.of(0, 1, 0, 0, 1)) {
            prepared.get(index).execute();
            assertThat(waitForLongIdle(monitor, holder).statement()).isEqualTo(statements.get(index));
        }
        PreparedStatement update = waiter.connection().prepareStatement(UPDATE);
        update.setInt(1, 4);
        update.setInt(2, 10);
        Thread.startVirtualThread(new FutureTask<>(update::execute));
        assertThat(waitForState(monitor, waiter, State.WAITING).statement()).isEqualTo(UPDATE);
    }

    @Test
    void rowWaitsHaveTableModeAndBlockers() throws SQLException {
        SessionMonitor monitor = database.openMonitor();
        TestSession holder = database.begin().execute("SELECT * FROM products FOR UPDATE");

        SessionSample writer = startWaiting(monitor, database.begin(), UPDATE_10);
        SessionSample foreignKeyCheck = startWaiting(monitor, database.begin(), "INSERT INTO orders VALUES (1, 20)");

        assertThat(writer.statement()).isEqualTo(UPDATE);
        assertThat(writer.lockWait()).isEqualTo(new LockWait(createRowLock(false), List.of(holder.id())));
        assertThat(foreignKeyCheck.statement()).isEqualTo("INSERT INTO orders VALUES (...)");
        assertThat(foreignKeyCheck.lockWait()).isEqualTo(new LockWait(createRowLock(true), List.of(holder.id())));
    }

    @Test
    void duplicateKeyWaitsForUncommittedInsert() throws SQLException {
        SessionMonitor monitor = database.openMonitor();
        TestSession holder = database.begin().execute("INSERT INTO products VALUES (15, 1)");

        LockWait wait = requireNonNull(startWaiting(monitor, database.begin(), "INSERT INTO products VALUES (15, 2)")
                .lockWait());

        assertThat(wait.lock())
                .extracting(DatabaseLock::kind, DatabaseLock::table)
                .containsExactly(Kind.ROW, "products");
        assertThat(wait.blockerIds()).containsExactly(holder.id());
    }

    @Test
    void selectBehindForeignMigrationNamesOnlyMigration() throws SQLException {
        SessionMonitor monitor = database.openMonitor();
        TestSession holder = database.begin().execute("SELECT * FROM products");
        TestSession migration = database.connect(database.getAdminUrl(), Map.of());
        TestSession reader = database.connect();
        database.connect(database.getAdminUrl(), Map.of());
        startWaiting(database.openMonitor(database.getAdminUrl()), migration, "ALTER TABLE products ADD note INT");

        SessionSample blocked = startWaiting(monitor, reader, "SELECT * FROM products");
        ServerSample sample = monitor.readSample();
        // Otherwise the migration would run when the holder's session ends.
        database.connect(database.getAdminUrl(), Map.of())
                .execute(database.select("KILL QUERY %s", "SELECT pg_cancel_backend(%s)")
                        .formatted(migration.id()));

        assertThat(blocked.lockWait())
                .isEqualTo(new LockWait(new DatabaseLock(Kind.TABLE, true, "products", null), List.of(migration.id())));
        assertThat(sample.sessions())
                .extracting(SessionSample::sessionId)
                .containsExactlyInAnyOrder(holder.id(), reader.id());
        assertThat(sample.foreignBlockers())
                .extracting(SessionSample::statement, SessionSample::lockWait)
                .containsExactly(tuple(
                        "ALTER TABLE products ADD note INT",
                        new LockWait(new DatabaseLock(Kind.TABLE, false, "products", null), List.of(holder.id()))));
    }

    @Test
    void namedLockHasIdleHolderAndWaiter() throws SQLException {
        SessionMonitor monitor = database.openMonitor();
        TestSession holder = database.connect().execute(formatNamedLock(1));

        SessionSample waiter = startWaiting(monitor, database.connect(), formatNamedLock(1));

        assertThat(waiter.lockWait())
                .isEqualTo(new LockWait(new DatabaseLock(Kind.NAMED, false, null, null), List.of(holder.id())));
        assertThat(waiter.holdsNamedLock()).isFalse();
        assertThat(waitForState(monitor, holder, State.IDLE))
                .extracting(SessionSample::holdsNamedLock, SessionSample::holdsLocks)
                .containsOnly(true);
    }

    @Test
    void marksStatementThatServerTruncatedInsideLiteral() throws SQLException {
        SessionMonitor monitor = database.openMonitor();
        TestSession session =
                database.begin().execute("SELECT 1 FROM products WHERE 'a' = '%s'".formatted("한 ".repeat(500)));

        assertThat(waitForLongIdle(monitor, session).statement())
                .isEqualTo("SELECT ? FROM products WHERE ? = [truncated]");
    }

    @Test
    void databaseScopeHasSessionsOfEveryAccountButNotMonitor() throws SQLException {
        SessionMonitor monitor = database.openMonitor(database.getAdminUrl());
        assertThat(monitor.listUnavailable()).containsExactly(Visibility.SESSIONS);
        assertThat(monitor.countDeadlocks()).isEmpty();

        TestSession first = database.connect();
        TestSession second = database.connect(database.getUrl(MonitoredDatabase.OTHER_ACCOUNT), Map.of());

        assertThat(monitor.readSample().sessions())
                .extracting(SessionSample::sessionId)
                .containsExactlyInAnyOrder(first.id(), second.id());
        assertThat(monitor.listUnavailable()).isEmpty();
        assertThat(monitor.countDeadlocks()).contains(0L);
    }

    @Test
    void connectsAgainAfterFailureAndThenHasNoDeadlockCount() throws SQLException {
        TestSession session = database.connect();
        SessionMonitor monitor = database.openMonitor();
        JdbcTemplate admin = TestServers.getSql(getEngine());
        admin.queryForList(
                        database.select(
                                "SELECT CONCAT('KILL ', id) FROM information_schema.processlist WHERE db = 'monitored' AND user != db",
                                "SELECT format('SELECT pg_terminate_backend(%s, 5000)', pid) FROM pg_stat_activity WHERE datname = 'monitored' AND usename != datname"),
                        String.class)
                .forEach(admin::execute);

        assertThatThrownBy(monitor::readSample).isInstanceOf(EnvironmentException.class);
        assertThat(monitor.readSample().sessions())
                .extracting(SessionSample::sessionId)
                .containsExactly(session.id());
        assertThat(monitor.countDeadlocks()).isEmpty();
    }

    @Test
    void crossedUpdatesDeadlockOnExclusiveLocksOnlyForMonitorThatWasOpen() throws SQLException {
        TestSession first = database.begin().execute("SELECT * FROM products WHERE id = 10 FOR UPDATE");
        TestSession second = database.begin().execute("SELECT * FROM products WHERE id = 20 FOR UPDATE");
        SessionMonitor monitor = database.openMonitor();
        SessionMonitor databaseMonitor = database.openMonitor(database.getAdminUrl());
        SessionMonitor otherMonitor = database.openMonitor(
                database.getAdminUrl(), database.getAdminUrl(), new SessionScope.Trial(ShopId.generateId()));

        runDeadlock(monitor, first, UPDATE_20, second, UPDATE_10);
        SessionMonitor laterMonitor = database.openMonitor();

        Participant participant = new Participant(UPDATE, createRowLock(false), createRowLock(false));
        assertThat(monitor.findLatestDeadlock())
                .contains(new Deadlock(List.of(participant, participant), List.of(0, 1)));
        assertThat(List.of(monitor, databaseMonitor, laterMonitor, otherMonitor))
                .extracting(candidate -> candidate.countDeadlocks().orElse(null))
                .containsExactly(1L, 1L, 0L, null);
        assertThat(laterMonitor.findLatestDeadlock()).isEmpty();
        assertThat(otherMonitor.findLatestDeadlock()).isEmpty();
    }

    @Test
    void foreignKeyDeadlockHasTwoSharedHolders() throws SQLException {
        SessionMonitor monitor = database.openMonitor();
        TestSession first = database.begin().execute("INSERT INTO orders VALUES (1, 10)");
        TestSession second = database.begin().execute("INSERT INTO orders VALUES (2, 10)");
        String sql = "SELECT * FROM products WHERE id = 10 FOR UPDATE";

        runDeadlock(monitor, first, sql, second, sql);

        Participant participant = new Participant(sql.replace("10", "?"), createRowLock(true), createRowLock(false));
        assertThat(monitor.findLatestDeadlock().map(Deadlock::participants))
                .contains(List.of(participant, participant));
    }

    @Test
    void waitRemainsVisibleAfterHolderChangesRowSize() throws SQLException {
        SessionMonitor monitor = database.openMonitor();
        TestSession holder = database.begin().execute(UPDATE_10);
        TestSession waiter = database.begin();
        startWaiting(monitor, waiter, UPDATE_10);

        holder.execute("UPDATE products SET stock = NULL WHERE id = 10");

        LockWait wait =
                requireNonNull(waitForState(monitor, waiter, State.WAITING).lockWait());
        assertThat(wait.blockerIds()).containsExactly(holder.id());
        assertThat(wait.lock()).isEqualTo(createRowLock(/* shared= */ false));
    }
}
