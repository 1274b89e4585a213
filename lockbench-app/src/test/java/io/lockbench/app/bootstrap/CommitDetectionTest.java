package io.lockbench.app.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.proxy.FaultProxy;
import io.lockbench.app.TestServers;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests which statements the proxy classifies as commits, with the real driver and server. */
class CommitDetectionTest {
    private static final String FAILS = " /* fails */";
    private static final List<String> MYSQL_STATEMENTS = List.of(
            "CREATE TEMPORARY TABLE t (id BIGINT PRIMARY KEY AUTO_INCREMENT, note MEDIUMTEXT)",
            "INSERT INTO t VALUES (1, 'autocommit')",
            "SELECT '', id FROM t",
            "UPDATE t SET note = 'no match' WHERE id = 2",
            "BEGIN",
            "INSERT INTO t VALUES (2, 'rolled back')",
            "ROLLBACK",
            "BEGIN",
            "UPDATE t SET note = 'COMMIT'",
            "COMMIT AND CHAIN",
            "/* comment */ commit",
            "INSERT INTO t VALUES (5000000000, '" + "x".repeat(100_000) + "')",
            "SELECT * FROM t",
            "DO RELEASE_ALL_LOCKS()",
            "DELETE FROM t",
            "START TRANSACTION READ ONLY",
            "SELECT 1",
            "COMMIT");
    private static final List<String> POSTGRESQL_STATEMENTS = List.of(
            "CREATE TEMPORARY TABLE t (id bigint UNIQUE DEFERRABLE INITIALLY DEFERRED, note text)",
            "INSERT INTO t VALUES (1, 'autocommit')",
            "UPDATE t SET note = 'no match' WHERE id = 2",
            "INSERT INTO t VALUES (1, 'duplicate')" + FAILS,
            "BEGIN",
            "UPDATE t SET note = 'COMMIT'",
            "COMMIT AND CHAIN",
            "COMMIT",
            "START TRANSACTION READ ONLY",
            "SELECT * FROM t",
            "COMMIT",
            "BEGIN",
            "SELECT 1 / 0" + FAILS,
            "COMMIT",
            "BEGIN",
            "INSERT INTO t VALUES (1, 'duplicate')",
            "COMMIT" + FAILS,
            "COMMIT",
            "INSERT INTO t VALUES (2, repeat('x', 100000)) RETURNING note",
            "SELECT pg_advisory_unlock_all()",
            "DELETE FROM t");

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void detectsCommitsAndAutocommitWritesOnMySql(boolean serverPrepared) throws SQLException {
        assertThat(findCommitIndexes(
                        DatabaseEngine.MYSQL,
                        "sslMode=DISABLED&allowPublicKeyRetrieval=true&useServerPrepStmts=" + serverPrepared,
                        MYSQL_STATEMENTS))
                .containsExactly(1, 10, 11, 14, 17);
    }

    /** With {@code prepareThreshold=1}, the second use of a statement sends no text. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "sslmode=disable&preferQueryMode=simple",
                "sslmode=prefer&prepareThreshold=0",
                "sslmode=disable&prepareThreshold=1"
            })
    void detectsCommitsAndAutocommitWritesOnPostgreSql(String options) throws SQLException {
        assertThat(findCommitIndexes(DatabaseEngine.POSTGRESQL, options, POSTGRESQL_STATEMENTS))
                .containsExactly(1, 7, 10, 18, 20);
    }

    private static List<Integer> findCommitIndexes(DatabaseEngine engine, String options, List<String> statements)
            throws SQLException {
        ServerUrl url = TestServers.SERVERS.getDatabase(engine).url();
        AtomicBoolean detected = new AtomicBoolean();
        List<Integer> commitIndexes = new ArrayList<>();
        try (FaultProxy proxy = new FaultProxy(url);
                Connection connection = DriverManager.getConnection(
                        "jdbc:%s://%s/%s?%s".formatted(url.scheme(), proxy.getUrl(), url.database(), options),
                        url.user(),
                        url.password())) {
            proxy.disconnectAfterCommit(
                    () -> {
                        detected.set(true);
                        return false;
                    },
                    () -> {});
            for (int index = 0; index < statements.size(); index++) {
                String sql = statements.get(index);
                try (PreparedStatement statement = connection.prepareStatement(sql)) {
                    if (sql.endsWith(FAILS)) {
                        assertThatThrownBy(statement::execute).isInstanceOf(SQLException.class);
                    } else {
                        statement.execute();
                    }
                }
                if (detected.getAndSet(false)) {
                    commitIndexes.add(index);
                }
            }
        }
        return commitIndexes;
    }
}
