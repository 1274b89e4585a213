package io.lockbench.app.bootstrap;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.adapters.jdbc.HistorySpool;
import io.lockbench.adapters.jdbc.ServiceDatabase;
import io.lockbench.adapters.jdbc.StockQuery;
import io.lockbench.app.TestServers;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Origin;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.HistoryRows;
import io.lockbench.domain.workload.sql.CheckAuditor;
import io.lockbench.domain.workload.sql.Variables;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs a service's SQL on the real server while another session, in the role of the service, holds a lock. */
@Timeout(value = 4, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@ParameterizedClass
@EnumSource(DatabaseEngine.class)
class ServiceLockTimeoutTest {
    private static final String QUERY = "SELECT balance FROM locked_accounts";

    private final DatabaseEngine engine;
    private final ServiceDatabase database;
    private final String lockTableStatement;

    private Connection serviceConnection;

    ServiceLockTimeoutTest(DatabaseEngine engine) {
        this.engine = engine;
        this.database = new ServiceDatabase(
                Databases.createConnectionFactory(
                        TestServers.SERVERS.getDatabase(engine).url()),
                text -> text.replace("hunter2", "***"),
                Duration.ofSeconds(1));
        this.lockTableStatement = "LOCK TABLE locked_accounts" + (engine == DatabaseEngine.MYSQL ? " WRITE" : "");
    }

    @BeforeEach
    void createTable() throws SQLException {
        serviceConnection =
                requireNonNull(TestServers.getSql(engine).getDataSource()).getConnection();
        executeAsService("CREATE TABLE locked_accounts AS SELECT 100 AS balance");
        serviceConnection.setAutoCommit(false);
    }

    @AfterEach
    void dropTable() throws SQLException {
        serviceConnection.close();
        TestServers.getSql(engine).execute("DROP TABLE locked_accounts");
    }

    @ParameterizedTest
    @ValueSource(strings = {"DELETE FROM locked_accounts", "TRUNCATE locked_accounts"})
    void resetTimesOutOnRowLockAndMetadataLock(String statement) throws SQLException {
        executeAsService("UPDATE locked_accounts SET balance = 0");

        assertLockTimeout(
                () -> database.runReset("SELECT 0; " + statement, Origin.UNKNOWN), "service.reset", statement);
    }

    @Test
    void stateQueryTimesOutAndMasksSecrets() throws SQLException {
        executeAsService(lockTableStatement);

        assertLockTimeout(
                () -> database.readState("total", QUERY + " AS hunter2", new Variables(), Origin.UNKNOWN),
                "service.state.total",
                QUERY + " AS ***");
    }

    @Test
    void stockQueryTimesOutWithoutRetry() throws SQLException {
        executeAsService(lockTableStatement);

        assertLockTimeout(() -> new StockQuery(database, QUERY).readStock(1), "service.stock.sql", QUERY);
    }

    @Test
    void checkTimesOut() throws SQLException {
        ServiceSpec spec =
                (ServiceSpec) TestServers.parseScenario("""
                service: {url: 'http://127.0.0.1:1', write.path: /orders, outcomes.placed: 201, checks.solvent: %s}
                """.formatted(QUERY)).getWorkload();
        CheckAuditor auditor = new CheckAuditor(spec.service().checks(), engine);
        executeAsService(lockTableStatement);

        try (HistorySpool history = new HistorySpool(new HistoryRows(spec.getMix(), List.of(), 0), auditor, Set.of())) {
            assertLockTimeout(
                    () -> database.callWithChecks(history, checks -> auditor.validateChecks(checks, new Variables())),
                    "the check 'solvent'",
                    QUERY);
        }
    }

    private void executeAsService(String sql) throws SQLException {
        try (Statement statement = serviceConnection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static void assertLockTimeout(ThrowingCallable action, String expectedSubject, String expectedStatement) {
        assertThatThrownBy(action)
                .isInstanceOf(EnvironmentException.class)
                .hasMessageContainingAll(expectedSubject, '"' + expectedStatement + '"', "holds a transaction open");
    }
}
