package io.lockbench.app.bootstrap;

import static io.lockbench.domain.workload.order.DatabaseEngine.MYSQL;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.process.RestartableProcess;
import io.lockbench.app.TestServers;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The restore of objects that only MySQL has. */
class MySqlSnapshotTest {
    private static final String SCHEMA = """
            SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO,PIPES_AS_CONCAT';
            CREATE TABLE `odd ``?'%s é` (`c ?` BLOB, location POINT NOT NULL, day DATE, kind ENUM('a'), ratio FLOAT,
                created TIMESTAMP(6) DEFAULT CURRENT_TIMESTAMP(6), body TEXT, SPATIAL KEY (location), FULLTEXT (body));
            INSERT INTO `odd ``?'%s é` VALUES (0x00ff, POINT(1, 2), '0000-00-00', 'invalid', 1 / 3, DEFAULT, 'text');
            CREATE TABLE parent (id INT AUTO_INCREMENT PRIMARY KEY, units INT, hidden INT INVISIBLE,
                doubled INT AS (units * 2) STORED, tripled INT AS (units * 3) VIRTUAL);
            INSERT INTO parent (id, units, hidden) VALUES (0, 1, 5), (1, 2, 6), (40, 0, 0);
            DELETE FROM parent WHERE id = 40;
            CREATE TABLE child (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES parent (id) ON DELETE CASCADE);
            CREATE TABLE grandchild (id INT, FOREIGN KEY (id) REFERENCES child (id) ON DELETE SET NULL);
            CREATE TABLE unwritten (id INT, FOREIGN KEY (id) REFERENCES parent (id));
            INSERT INTO child VALUES (1); INSERT INTO grandchild VALUES (1); INSERT INTO unwritten VALUES (0);
            CREATE TABLE events (id INT) PARTITION BY HASH (id) PARTITIONS 2;
            CREATE TABLE cache (id INT) ENGINE = MEMORY;
            INSERT INTO events VALUES (1), (2); INSERT INTO cache VALUES (1);
            CREATE VIEW all_events AS SELECT * FROM events;
            CREATE TABLE audit (id INT AUTO_INCREMENT PRIMARY KEY, entry TEXT) AUTO_INCREMENT = 1000;
            CREATE TRIGGER a AFTER INSERT ON parent FOR EACH ROW BEGIN INSERT INTO audit (entry) VALUES ('a' || 'é'); END;
            CREATE TRIGGER b AFTER INSERT ON parent FOR EACH ROW PRECEDES a INSERT INTO audit (entry) VALUES ('b')""";

    private static List<List<String>> readState(SandboxFixture fixture) {
        return Stream.of(
                        "SELECT HEX(`c ?`), HEX(location), CONCAT(day), kind + 0, ratio * 1, created FROM `odd ``?'%s é`",
                        "SELECT *, hidden FROM parent",
                        "SELECT * FROM child, grandchild, unwritten, cache, events",
                        "SELECT * FROM audit",
                        "SHOW SCHEMAS",
                        "SELECT trigger_name, action_order, definer, sql_mode FROM information_schema.triggers ORDER BY 1")
                .map(fixture::queryRows)
                .toList();
    }

    @Test
    void restoresEveryKindOfTableAndRebuildsOnlyWrittenOnes() {
        try (var fixture = new SandboxFixture(MYSQL)) {
            fixture.service.execute(SCHEMA);
            List<List<String>> expected = readState(fixture);
            fixture.sandbox.takeSnapshot();
            fixture.service.execute("DELETE FROM `odd ``?'%s é`");
            fixture.sandbox.restoreSnapshotWhileStopped();
            String idQuery = "SELECT table_id FROM information_schema.innodb_tables WHERE name = '%s/unwritten'"
                    .formatted(fixture.url.database());
            List<Long> expectedIds = TestServers.SQL.queryForList(idQuery, Long.class);
            fixture.service.execute(
                    "DELETE FROM parent WHERE id = 1; INSERT INTO parent (units) VALUES (3); DELETE FROM cache");

            assertThat(fixture.sandbox.restoreSnapshot()).isFalse();

            assertThat(readState(fixture)).isEqualTo(expected);
            assertThat(TestServers.SQL.queryForList(idQuery, Long.class)).isEqualTo(expectedIds);
            fixture.service.execute("INSERT INTO parent (units) VALUES (3)");
            assertThat(fixture.queryRows("SELECT MAX(id) FROM parent")).containsExactly("41");
            assertThat(fixture.queryRows("SELECT * FROM audit")).containsExactly("1000 b", "1001 aé");
        }
    }

    @Test
    @Tag("full")
    void restoresWriteWhoseCounterWasResetByServerRestart() {
        try (var fixture = new SandboxFixture(MYSQL, "CREATE TABLE orders (id INT)")) {
            fixture.sandbox.takeSnapshot();
            fixture.sandbox.restoreSnapshotWhileStopped();
            fixture.service.execute("INSERT INTO orders VALUES (1)");
            RestartableProcess server =
                    requireNonNull(TestServers.SERVERS.getDatabase(MYSQL).process());
            server.restartProcess();

            fixture.sandbox.restoreSnapshot();

            assertThat(fixture.openSession().queryForList("SELECT * FROM orders"))
                    .isEmpty();
        }
    }
}
