package io.lockbench.app.bootstrap;

import io.lockbench.adapters.Secrets;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.jdbc.ConnectionFactory;
import io.lockbench.adapters.jdbc.SessionScope;
import io.lockbench.app.TestServers;
import io.lockbench.domain.activity.ActivityRecorder;
import io.lockbench.domain.activity.ServerSample;
import io.lockbench.domain.activity.SessionMonitor;
import io.lockbench.domain.activity.SessionSample;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/** A database and an account on a shared server, with sessions that a test puts into given states. */
final class MonitoredDatabase implements AutoCloseable {
    static final String NAME = "monitored";
    static final String OTHER_ACCOUNT = "monitored_other";
    private static final String PASSWORD = Secrets.generateSecret();

    final DatabaseEngine engine;
    private final ConnectionFactory admin;
    private final List<TestSession> sessions = new ArrayList<>();
    private final List<SessionMonitor> monitors = new ArrayList<>();

    /** A connection, and its id on the server. */
    record TestSession(Connection connection, long id) {
        TestSession execute(String... statements) throws SQLException {
            for (String sql : statements) {
                try (Statement statement = connection.createStatement()) {
                    statement.execute(sql);
                }
            }
            return this;
        }

        /** The result is whether {@code sql} succeeded. */
        CompletableFuture<Boolean> startStatement(String sql) {
            return CompletableFuture.supplyAsync(
                    () -> {
                        try {
                            execute(sql);
                            return true;
                        } catch (SQLException e) {
                            return false;
                        }
                    },
                    Thread::startVirtualThread);
        }
    }

    /** Creates the tables {@code products}, with the ids 10 and 20, and {@code orders}. */
    MonitoredDatabase(DatabaseEngine engine) throws SQLException {
        this.engine = engine;
        this.admin = Databases.createConnectionFactory(
                TestServers.SERVERS.getDatabase(engine).url());
        admin.runOnNewConnection("create a database", connection -> listSetup().forEach(connection::executeStatement));
        connect()
                .execute(
                        "CREATE TABLE products (id INT PRIMARY KEY, stock INT)",
                        "CREATE TABLE orders (id INT PRIMARY KEY, product INT, FOREIGN KEY (product) REFERENCES products (id))",
                        "INSERT INTO products VALUES (10, 5), (20, 5)");
        closeSessions();
    }

    private List<String> listSetup() {
        String createAccount = select("CREATE USER %s IDENTIFIED BY '%s'", "CREATE USER %s PASSWORD '%s'");
        return List.of(
                createAccount.formatted(NAME, PASSWORD),
                createAccount.formatted(OTHER_ACCOUNT, PASSWORD),
                "CREATE DATABASE " + NAME + select("", " OWNER " + NAME),
                select("GRANT ALL ON %1$s.* TO %1$s, %2$s", "GRANT ALL ON DATABASE %1$s TO %2$s")
                        .formatted(NAME, OTHER_ACCOUNT));
    }

    /** Returns the text for this engine. */
    String select(String mySqlText, String postgreSqlText) {
        return engine == DatabaseEngine.MYSQL ? mySqlText : postgreSqlText;
    }

    ServerUrl getUrl(String account) {
        ServerUrl url = admin.url();
        return new ServerUrl(
                url.scheme(),
                url.host(),
                url.port(),
                account,
                account.equals(url.user()) ? url.password() : PASSWORD,
                NAME,
                url.options());
    }

    ServerUrl getAdminUrl() {
        return getUrl(admin.url().user());
    }

    TestSession connect() throws SQLException {
        return connect(getUrl(NAME), Map.of());
    }

    TestSession begin() throws SQLException {
        return connect().execute("BEGIN");
    }

    TestSession connect(ServerUrl url, Map<String, String> options) throws SQLException {
        Properties properties = new Properties();
        properties.putAll(url.options());
        properties.putAll(options);
        Connection connection = DriverManager.getConnection(
                "jdbc:%s://%s/%s?user=%s&password=%s"
                        .formatted(engine.getKey(), url, url.database(), url.user(), url.password()),
                properties);
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(select("SELECT CONNECTION_ID()", "SELECT pg_backend_pid()"))) {
            row.next();
            sessions.add(new TestSession(connection, row.getLong(1)));
        }
        return sessions.getLast();
    }

    /** Monitors the account {@link #NAME} as that of a started service. */
    SessionMonitor openMonitor() {
        return openMonitor(getAdminUrl(), getUrl(NAME), new SessionScope.Account());
    }

    /** Monitors the database as {@code service.database}. */
    SessionMonitor openMonitor(ServerUrl url) {
        return openMonitor(url, url, new SessionScope.Database());
    }

    SessionMonitor openMonitor(ServerUrl adminUrl, ServerUrl targetUrl, SessionScope scope) {
        SessionMonitor monitor =
                admin.dialect().getMonitor().openSessionMonitor(admin.withUrl(adminUrl), targetUrl, scope);
        monitors.add(monitor);
        monitor.readSample();
        return monitor;
    }

    static SessionSample waitForState(SessionMonitor monitor, TestSession session, SessionSample.State state) {
        return waitForSample(monitor, session, sample -> sample.state() == state);
    }

    static SessionSample waitForLongIdle(SessionMonitor monitor, TestSession session) {
        return waitForSample(
                monitor,
                session,
                sample -> sample.state() == SessionSample.State.IDLE_IN_TRANSACTION
                        && sample.stateDuration().compareTo(ActivityRecorder.MIN_IDLE_DURATION) >= 0);
    }

    /** Returns the first sample of {@code session} that satisfies {@code condition}. */
    static SessionSample waitForSample(
            SessionMonitor monitor, TestSession session, Predicate<SessionSample> condition) {
        return Awaitility.await()
                .pollInterval(Duration.ofMillis(5))
                .until(
                        () -> {
                            ServerSample sample = monitor.readSample();
                            return Stream.concat(sample.sessions().stream(), sample.foreignBlockers().stream())
                                    .filter(candidate -> candidate.sessionId() == session.id())
                                    .toList();
                        },
                        samples -> samples.stream().anyMatch(condition))
                .getFirst();
    }

    /** Starts {@code sql}, and returns a sample that began after its wait did. */
    static SessionSample startWaiting(SessionMonitor monitor, TestSession session, String sql) {
        CompletableFuture<Boolean> _ = session.startStatement(sql);
        waitForState(monitor, session, SessionSample.State.WAITING);
        return waitForState(monitor, session, SessionSample.State.WAITING);
    }

    /** Ends the monitors and the sessions, also those that are waiting. */
    void closeSessions() throws SQLException {
        monitors.forEach(SessionMonitor::close);
        monitors.clear();
        admin.runOnNewConnection("end sessions", connection -> {
            sessions.forEach(session -> connection.executeStatement(
                    select("KILL %s", "SELECT pg_terminate_backend(%s)").formatted(session.id())));
            String query = select(
                    "SELECT id FROM information_schema.processlist WHERE db = '%s'",
                    "SELECT pid FROM pg_stat_activity WHERE datname = '%s'");
            Awaitility.await()
                    .pollInterval(Duration.ofMillis(2))
                    .until(() ->
                            connection.queryColumn(query.formatted(NAME), 1).isEmpty());
        });
        for (TestSession session : sessions) {
            session.connection().abort(Runnable::run);
        }
        sessions.clear();
    }

    @Override
    public void close() throws SQLException {
        closeSessions();
        admin.runOnNewConnection("drop a database", connection -> {
            connection.executeStatement("DROP DATABASE " + NAME);
            connection.executeStatement("DROP USER %s, %s".formatted(NAME, OTHER_ACCOUNT));
        });
    }
}
