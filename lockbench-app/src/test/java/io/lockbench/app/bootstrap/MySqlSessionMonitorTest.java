package io.lockbench.app.bootstrap;

import static io.lockbench.app.bootstrap.MonitoredDatabase.startWaiting;
import static io.lockbench.app.bootstrap.MonitoredDatabase.waitForLongIdle;
import static io.lockbench.app.bootstrap.MonitoredDatabase.waitForSample;
import static io.lockbench.app.bootstrap.MonitoredDatabase.waitForState;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.jdbc.SessionScope;
import io.lockbench.app.TestServers;
import io.lockbench.app.bootstrap.MonitoredDatabase.TestSession;
import io.lockbench.domain.activity.DatabaseLock;
import io.lockbench.domain.activity.DatabaseLock.Kind;
import io.lockbench.domain.activity.Deadlock;
import io.lockbench.domain.activity.Deadlock.Participant;
import io.lockbench.domain.activity.SessionMonitor;
import io.lockbench.domain.activity.SessionSample;
import io.lockbench.domain.activity.SessionSample.LockWait;
import io.lockbench.domain.activity.SessionSample.State;
import io.lockbench.domain.activity.Visibility;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.ShopId;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MySqlSessionMonitorTest extends AbstractSessionMonitorTest {
    private static final DatabaseLock GAP_LOCK = new DatabaseLock(Kind.GAP, false, "products", "PRIMARY");

    @Override
    DatabaseEngine getEngine() {
        return DatabaseEngine.MYSQL;
    }

    @Override
    DatabaseLock createRowLock(boolean shared) {
        return new DatabaseLock(Kind.ROW, shared, "products", "PRIMARY");
    }

    @Override
    void runDeadlock(SessionMonitor monitor, TestSession first, String firstSql, TestSession second, String secondSql)
            throws SQLException {
        CompletableFuture<Boolean> firstResult = first.startStatement(firstSql);
        waitForState(monitor, first, State.WAITING);
        assertThat(second.startStatement(secondSql).join()).isNotEqualTo(firstResult.join());
        first.execute("ROLLBACK");
        second.execute("ROLLBACK");
    }

    @Test
    void insertWaitsForGapOfNextKeyLockAndUpdateForItsRow() throws SQLException {
        SessionMonitor monitor = database.openMonitor();
        TestSession holder = database.begin().execute("SELECT * FROM products WHERE id > 10 FOR UPDATE");

        assertThat(startWaiting(monitor, database.begin(), "INSERT INTO products VALUES (15, 1)")
                        .lockWait())
                .isEqualTo(new LockWait(GAP_LOCK, List.of(holder.id())));
        assertThat(startWaiting(monitor, database.begin(), UPDATE_20).lockWait())
                .isEqualTo(new LockWait(createRowLock(false), List.of(holder.id())));
    }

    @ParameterizedTest
    @ValueSource(ints = {15, 25})
    void insertsAfterLockingMissingRowDeadlockOnGap(int id) throws SQLException {
        SessionMonitor monitor = database.openMonitor();
        String select = "SELECT * FROM products WHERE id = %s FOR UPDATE".formatted(id);
        String insert = "INSERT INTO products VALUES (%s, 1)".formatted(id);

        runDeadlock(
                monitor,
                database.begin().execute(select),
                insert,
                database.begin().execute(select),
                insert);

        Participant participant = new Participant("INSERT INTO products VALUES (...)", GAP_LOCK, GAP_LOCK);
        assertThat(monitor.findLatestDeadlock().map(Deadlock::participants))
                .contains(List.of(participant, participant));
    }

    @Test
    void serializableReadsHoldSharedLocksAndDeadlock() throws SQLException {
        SessionMonitor monitor = database.openMonitor();
        String[] read = {"SET TRANSACTION ISOLATION LEVEL SERIALIZABLE", "BEGIN", "SELECT * FROM products"};
        TestSession first = database.connect().execute(read);
        assertThat(waitForLongIdle(monitor, first).holdsLocks()).isTrue();

        runDeadlock(monitor, first, UPDATE_10, database.connect().execute(read), UPDATE_10);

        Participant participant = new Participant(UPDATE, createRowLock(true), createRowLock(false));
        assertThat(monitor.findLatestDeadlock())
                .contains(new Deadlock(List.of(participant, participant), List.of(0, 0)));
    }

    @Test
    void countsNamedLockDeadlockOnlyForItsOwnAccount() throws SQLException {
        database.connect(database.getUrl(MonitoredDatabase.OTHER_ACCOUNT), Map.of());
        SessionMonitor otherMonitor = database.openMonitor(
                database.getAdminUrl(), database.getUrl(MonitoredDatabase.OTHER_ACCOUNT), new SessionScope.Account());
        SessionMonitor monitor = database.openMonitor();
        TestSession first = database.connect().execute(formatNamedLock(1));
        TestSession second = database.connect().execute(formatNamedLock(2));
        CompletableFuture<Boolean> firstResult = first.startStatement(formatNamedLock(2));
        waitForState(monitor, first, State.WAITING);

        CompletableFuture.anyOf(firstResult, second.startStatement(formatNamedLock(1)))
                .join();

        assertThat(monitor.countDeadlocks()).contains(1L);
        assertThat(otherMonitor.countDeadlocks()).contains(0L);
    }

    @Test
    void procedureShowsInnermostStatement() throws SQLException {
        SessionMonitor monitor = database.openMonitor();
        database.connect()
                .execute(
                        "CREATE PROCEDURE inner_update() " + UPDATE_10,
                        "CREATE PROCEDURE outer_update() CALL inner_update()");
        database.begin().execute(UPDATE_10);

        assertThat(startWaiting(monitor, database.begin(), "CALL outer_update()")
                        .statement())
                .isEqualTo(UPDATE);
    }

    @Test
    void pingDoesNotHideLatestStatement() throws SQLException {
        SessionMonitor monitor = database.openMonitor();
        TestSession session = database.begin().execute(UPDATE_10);
        assertThat(session.connection().isValid(10)).isTrue();

        assertThat(waitForLongIdle(monitor, session).statement()).isEqualTo(UPDATE);
    }

    @Test
    void preparedStatementThatWasClosedUnseenIsUnavailable() throws SQLException {
        SessionMonitor monitor = database.openMonitor();
        TestSession session = database.connect(
                        database.getUrl(MonitoredDatabase.NAME), Map.of("useServerPrepStmts", "true"))
                .execute("BEGIN");
        try (PreparedStatement statement = session.connection().prepareStatement(UPDATE_10)) {
            statement.execute();
        }

        assertThat(waitForLongIdle(monitor, session).statement()).isNull();
        assertThat(monitor.listUnavailable()).containsExactly(Visibility.STATEMENTS);
    }

    @Test
    void describesWaitsWithoutListingLocksOfLargeTransaction() throws SQLException {
        database.connect()
                .execute(
                        "SET cte_max_recursion_depth = 5000",
                        "CREATE TABLE items (PRIMARY KEY (id)) WITH RECURSIVE ids (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids WHERE id < 5000) SELECT id FROM ids");
        SessionMonitor monitor = database.openMonitor();
        String rowsListed =
                "SELECT SUM(sum_rows_examined) FROM performance_schema.prepared_statements_instances WHERE sql_text LIKE '%data\\_locks%'";
        TestSession holder = database.begin().execute("SELECT * FROM items WHERE id = 5000 FOR UPDATE");
        TestSession backfill = database.begin();

        SessionSample large = startWaiting(monitor, backfill, "DELETE FROM items");
        SessionSample small = startWaiting(monitor, database.begin(), "DELETE FROM items WHERE id = 1");

        DatabaseLock lock = new DatabaseLock(Kind.ROW, false, "items", "PRIMARY");
        assertThat(large.lockWait()).isEqualTo(new LockWait(lock, List.of(holder.id())));
        assertThat(small.lockWait()).isEqualTo(new LockWait(lock, List.of(backfill.id())));
        assertThat(TestServers.SQL.queryForObject(rowsListed, Long.class)).isBetween(1L, 100L);
    }

    @Test
    void accountWithNoPrivilegesSeesOnlyItsOwnProcessList() throws SQLException {
        SessionMonitor monitor = database.openMonitor(database.getUrl(MonitoredDatabase.NAME));
        SessionMonitor otherMonitor = database.openMonitor(database.getUrl(MonitoredDatabase.OTHER_ACCOUNT));
        database.connect().execute(formatNamedLock(1));

        SessionSample waiter = startWaiting(monitor, database.connect(), formatNamedLock(1));

        assertThat(waiter.statement()).isEqualTo("SELECT GET_LOCK(?, ?)");
        assertThat(monitor.listUnavailable())
                .containsExactlyInAnyOrder(Visibility.TRANSACTIONS, Visibility.LOCK_WAITS, Visibility.DEADLOCKS);
        assertThat(monitor.countDeadlocks()).isEmpty();
        assertThat(monitor.findLatestDeadlock()).isEmpty();
        assertThat(otherMonitor.readSample().sessions()).isEmpty();
        assertThat(otherMonitor.listUnavailable()).contains(Visibility.SESSIONS);
    }

    @Test
    void accountWithoutProcessPrivilegeSeesWaitsButNoDeadlockReport() throws SQLException {
        TestServers.SQL.execute("GRANT SELECT ON performance_schema.* TO " + MonitoredDatabase.OTHER_ACCOUNT);
        try {
            SessionMonitor monitor = database.openMonitor(database.getUrl(MonitoredDatabase.OTHER_ACCOUNT));
            TestSession holder = database.begin().execute(UPDATE_10, "INSERT INTO products VALUES (15, 1)");

            assertThat(startWaiting(monitor, database.begin(), UPDATE_10).lockWait())
                    .isEqualTo(new LockWait(createRowLock(false), List.of(holder.id())));
            assertThat(startWaiting(monitor, database.begin(), "INSERT INTO products VALUES (15, 2)")
                            .lockWait())
                    .isEqualTo(new LockWait(createRowLock(true), List.of(holder.id())));
            assertThat(monitor.listUnavailable()).containsExactly(Visibility.DEADLOCKS);
        } finally {
            TestServers.SQL.execute("REVOKE SELECT ON performance_schema.* FROM " + MonitoredDatabase.OTHER_ACCOUNT);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "setup_consumers, events_transactions_current, TRANSACTIONS",
        "setup_consumers, events_statements_current, STATEMENTS",
        "setup_instruments, wait/lock/metadata/sql/mdl, LOCK_WAITS"
    })
    void disabledInstrumentIsUnavailableAndRowWaitsRemainVisible(String table, String name, Visibility expected)
            throws SQLException {
        String update = "UPDATE performance_schema." + table + " SET enabled = ? WHERE name = ?";
        TestServers.SQL.update(update, "NO", name);
        try {
            SessionMonitor monitor = database.openMonitor();
            TestSession holder = database.begin().execute(UPDATE_10);

            SessionSample waiter = startWaiting(monitor, database.begin(), UPDATE_10);

            assertThat(waiter.statement()).isEqualTo(UPDATE);
            assertThat(waiter.lockWait()).isEqualTo(new LockWait(createRowLock(false), List.of(holder.id())));
            assertThat(monitor.listUnavailable()).contains(expected);
        } finally {
            TestServers.SQL.update(update, "YES", name);
        }
    }

    @Test
    void identifiesPreparedStatementAmongManyExecutionsByItsTable() throws SQLException {
        SessionMonitor monitor = database.openMonitor();
        TestSession session =
                database.connect(database.getUrl(MonitoredDatabase.NAME), Map.of("useServerPrepStmts", "true"));
        String lock = "SELECT id FROM products FOR UPDATE";
        PreparedStatement read = session.connection().prepareStatement("SELECT id FROM products");
        PreparedStatement lockingRead = session.connection().prepareStatement(lock);
        for (int index = 0; index < 20; index++) {
            session.execute("BEGIN");
            read.execute();
            lockingRead.execute();
        }

        assertThat(waitForSample(monitor, session, sample -> sample.statement() != null)
                        .statement())
                .isEqualTo(lock);
    }

    @Test
    void givenAccountHasOnlySessionsInSchemasOfTrial() throws SQLException {
        SessionScope.Trial trial = new SessionScope.Trial(ShopId.generateId());
        TestSession order = database.connect(database.getAdminUrl(), Map.of())
                .execute("CREATE SCHEMA " + trial.getName(), "USE " + trial.getName());
        database.connect(database.getAdminUrl(), Map.of());
        try {
            assertThat(database.openMonitor(database.getAdminUrl(), database.getAdminUrl(), trial)
                            .readSample()
                            .sessions())
                    .extracting(SessionSample::sessionId)
                    .containsExactly(order.id());
        } finally {
            order.execute("DROP SCHEMA " + trial.getName());
        }
    }
}
