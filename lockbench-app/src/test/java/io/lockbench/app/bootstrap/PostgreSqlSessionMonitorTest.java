package io.lockbench.app.bootstrap;

import static io.lockbench.app.bootstrap.MonitoredDatabase.startWaiting;
import static io.lockbench.app.bootstrap.MonitoredDatabase.waitForState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.jdbc.ConnectionFactory;
import io.lockbench.adapters.jdbc.DeadlockRecorder;
import io.lockbench.adapters.jdbc.ServerMonitor;
import io.lockbench.adapters.jdbc.SessionScope;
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
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PostgreSqlSessionMonitorTest extends AbstractSessionMonitorTest {
    @Override
    DatabaseEngine getEngine() {
        return DatabaseEngine.POSTGRESQL;
    }

    @Override
    DatabaseLock createRowLock(boolean shared) {
        return new DatabaseLock(Kind.ROW, shared, "products", null);
    }

    /** Samples continuously, because the deadlock lasts only until {@code deadlock_timeout}. */
    @Override
    void runDeadlock(SessionMonitor monitor, TestSession first, String firstSql, TestSession second, String secondSql)
            throws SQLException {
        CompletableFuture<Void> ended =
                CompletableFuture.allOf(first.startStatement(firstSql), second.startStatement(secondSql));
        await().pollInterval(Duration.ofMillis(10)).until(() -> {
            monitor.readSample();
            return ended.isDone();
        });
        assertThat(monitor.countDeadlocks()).isNotEqualTo(Optional.of(0L));
        first.execute("ROLLBACK");
        second.execute("ROLLBACK");
    }

    @Test
    void secondWaiterForRowIsBlockedByFirst() throws SQLException {
        SessionMonitor monitor = database.openMonitor();
        database.begin().execute(UPDATE_10);
        SessionSample first = startWaiting(monitor, database.begin(), UPDATE_10);

        assertThat(startWaiting(monitor, database.begin(), UPDATE_10).lockWait())
                .isEqualTo(new LockWait(createRowLock(false), List.of(first.sessionId())));
        assertThat(monitor.findLatestDeadlock()).isEmpty();
    }

    @Test
    void deadlockOfShopThatServerHasNotResolvedIsFoundButNotCounted() throws SQLException {
        ShopId id = ShopId.generateId();
        ConnectionFactory admin = Databases.createConnectionFactory(database.getAdminUrl());
        ServerMonitor server = admin.dialect().getMonitor();
        ServerUrl shopUrl = server.tagSessions(admin.url(), id);
        String timeout = "SET deadlock_timeout = '1min'";
        TestSession first = database.connect(shopUrl, Map.of()).execute(timeout, formatNamedLock(1));
        TestSession second = database.connect(shopUrl, Map.of()).execute(timeout, formatNamedLock(2));
        SessionMonitor monitor = database.openMonitor(admin.url());
        startWaiting(monitor, first, formatNamedLock(2));
        startWaiting(monitor, second, formatNamedLock(1));
        SessionMonitor otherMonitor =
                database.openMonitor(admin.url(), admin.url(), new SessionScope.Trial(ShopId.generateId()));

        try (DeadlockRecorder recorder = server.startDeadlockRecorder(admin, id)) {
            DatabaseLock lock = new DatabaseLock(Kind.NAMED, false, null, null);
            Participant participant = new Participant("SELECT pg_advisory_lock(?)", lock, lock);
            assertThat(recorder.findLatestDeadlock().map(Deadlock::participants))
                    .contains(List.of(participant, participant));
        }
        assertThat(monitor.countDeadlocks()).isEmpty();
        assertThat(otherMonitor.findLatestDeadlock()).isEmpty();
    }

    @Test
    void otherRoleSeesLockWaitsButNoStatements() throws SQLException {
        SessionMonitor monitor = database.openMonitor(database.getUrl(MonitoredDatabase.OTHER_ACCOUNT));
        TestSession holder = database.begin().execute(UPDATE_10);

        SessionSample waiter = startWaiting(monitor, database.begin(), UPDATE_10);

        assertThat(waiter.statement()).isNull();
        assertThat(waiter.lockWait()).isEqualTo(new LockWait(createRowLock(false), List.of(holder.id())));
        assertThat(monitor.listUnavailable())
                .containsExactlyInAnyOrder(Visibility.STATEMENTS, Visibility.TRANSACTIONS, Visibility.DEADLOCKS);
    }

    @Test
    void untrackedSessionMakesStatementsAndTransactionsUnavailable() throws SQLException {
        SessionMonitor monitor = database.openMonitor(database.getAdminUrl());
        TestSession session = database.connect(database.getAdminUrl(), Map.of())
                .execute("SET track_activities = off", "BEGIN", UPDATE_10);

        assertThat(waitForState(monitor, session, State.RUNNING).statement()).isNull();
        assertThat(monitor.listUnavailable()).contains(Visibility.STATEMENTS, Visibility.TRANSACTIONS);
    }
}
