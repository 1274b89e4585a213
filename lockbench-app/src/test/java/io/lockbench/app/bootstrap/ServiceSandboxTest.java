package io.lockbench.app.bootstrap;

import static io.lockbench.domain.workload.order.DatabaseEngine.MYSQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.app.TestServers;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;

/** The behavior of a restore that is the same on both engines. */
class ServiceSandboxTest {
    private static final String STOCK_SETUP =
            "CREATE TABLE stock (id INT PRIMARY KEY, units INT); INSERT INTO stock VALUES (1, 10)";

    @ParameterizedTest
    @EnumSource
    void restoresRowsForPreparedStatementAndKeepsIdGeneratorUntilServiceStops(DatabaseEngine engine) {
        List<String> contentsBefore = TestServers.listContents();
        try (var fixture = new SandboxFixture(
                engine, STOCK_SETUP, "CREATE TABLE orders_seq (next_val BIGINT); INSERT INTO orders_seq VALUES (1)")) {
            String decrement = "UPDATE stock SET units = units - ? WHERE id = 1";
            fixture.sandbox.takeSnapshot();
            fixture.service.update(decrement, 3);
            fixture.service.update("UPDATE orders_seq SET next_val = 51");

            assertThat(fixture.sandbox.restoreSnapshot()).isFalse();

            fixture.service.update(decrement, 1);
            assertThat(fixture.queryRows("SELECT units, next_val FROM stock, orders_seq"))
                    .containsExactly("9 51");

            fixture.sandbox.restoreSnapshotWhileStopped();

            assertThat(fixture.queryRows("SELECT units, next_val FROM stock, orders_seq"))
                    .containsExactly("10 1");
        }
        assertThat(TestServers.listContents()).isEqualTo(contentsBefore);
    }

    @ParameterizedTest
    @EnumSource
    void endsOnlySessionsWithOpenTransactionOrLeakedLock(DatabaseEngine engine) {
        String lockSql = engine == MYSQL ? "SELECT GET_LOCK('snapshot-%s', 0)" : "SELECT pg_advisory_lock(%s)";
        try (var fixture = new SandboxFixture(engine, STOCK_SETUP)) {
            JdbcTemplate writer = fixture.openSession();
            JdbcTemplate lockHolder = fixture.openSession();
            fixture.service.execute(lockSql.formatted(1));
            fixture.sandbox.takeSnapshot();
            lockHolder.execute(lockSql.formatted(2));
            assertThat(fixture.sandbox.waitUntilIdle(Duration.ofSeconds(30))).isTrue();
            writer.execute("BEGIN; UPDATE stock SET units = 0");
            assertThat(fixture.sandbox.waitUntilIdle(Duration.ZERO)).isFalse();

            assertThat(fixture.sandbox.restoreSnapshot()).isTrue();

            assertThatThrownBy(() -> writer.execute("COMMIT")).isInstanceOf(DataAccessException.class);
            assertThatThrownBy(() -> lockHolder.execute("SELECT 1")).isInstanceOf(DataAccessException.class);
            assertThat(fixture.queryRows("SELECT units FROM stock")).containsExactly("10");
        }
    }

    @ParameterizedTest
    @EnumSource
    void rejectsChangedDefinitionsButRestoresRecreatedTable(DatabaseEngine engine) {
        try (var fixture = new SandboxFixture(engine, STOCK_SETUP)) {
            fixture.sandbox.takeSnapshot();
            fixture.sandbox.restoreSnapshotWhileStopped();

            fixture.service.execute("CREATE TABLE lazy (id INT)");
            assertRestoreFails(fixture, "created table .*lazy");
            fixture.service.execute("DROP TABLE lazy; CREATE INDEX by_units ON stock (units)");
            assertRestoreFails(fixture, "altered table .*stock");
            fixture.service.execute("DROP TABLE stock");
            assertRestoreFails(fixture, "dropped table .*stock");

            fixture.service.execute(STOCK_SETUP.replace("10", "11"));
            fixture.sandbox.restoreSnapshotWhileStopped();
            assertThat(fixture.queryRows("SELECT units FROM stock")).containsExactly("10");
        }
    }

    @ParameterizedTest
    @EnumSource
    void reportsWriteThatOverlapsWithRestore(DatabaseEngine engine) {
        try (var fixture = new SandboxFixture(engine, STOCK_SETUP)) {
            fixture.sandbox.takeSnapshot();

            CompletableFuture<Boolean> needsRestart = CompletableFuture.supplyAsync(fixture.sandbox::restoreSnapshot);
            while (!needsRestart.isDone()) {
                fixture.service.update("UPDATE stock SET units = units - 1");
            }

            assertThat(needsRestart.join()).isTrue();
        }
    }

    private static void assertRestoreFails(SandboxFixture fixture, String messagePattern) {
        assertThatThrownBy(fixture.sandbox::restoreSnapshot)
                .isInstanceOf(InvalidInputException.class)
                .hasMessageFindingMatch(messagePattern);
    }
}
