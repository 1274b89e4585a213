package io.lockbench.app.bootstrap;

import static io.lockbench.domain.workload.order.DatabaseEngine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.InvalidInputException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The restore of objects that only PostgreSQL has. */
class PostgreSqlSnapshotTest {
    private static final String SCHEMA = """
            CREATE EXTENSION citext;
            CREATE SCHEMA "Odd ""?'%s";
            CREATE TABLE "Odd ""?'%s"."a.b{" ("c ?" citext, dropped int, bytes bytea, ratio float8, location point);
            ALTER TABLE "Odd ""?'%s"."a.b{" DROP dropped;
            INSERT INTO "Odd ""?'%s"."a.b{" VALUES (E'\\\\.\\n', '\\x00ff', 0.1::float8 + 0.2, '(1,2)');
            CREATE TABLE parent (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, units int,
                doubled int GENERATED ALWAYS AS (units * 2) STORED);
            INSERT INTO parent (units) VALUES (-1), (2);
            ALTER TABLE parent ADD CHECK (units > 0) NOT VALID;
            CREATE TABLE unwritten (parent_id int REFERENCES parent);
            INSERT INTO unwritten VALUES (1);
            CREATE TABLE inherited () INHERITS (unwritten);
            INSERT INTO inherited VALUES (7);
            CREATE TABLE events (id serial PRIMARY KEY, parent_id int REFERENCES parent) PARTITION BY RANGE (id);
            CREATE TABLE first_events PARTITION OF events FOR VALUES FROM (1) TO (2);
            CREATE TABLE other_events PARTITION OF events DEFAULT;
            INSERT INTO events (parent_id) VALUES (1), (2);
            CREATE UNLOGGED TABLE audit (event_id int REFERENCES events);
            CREATE MATERIALIZED VIEW stale AS SELECT count(*) FROM parent;
            CREATE UNIQUE INDEX ON stale (count);
            CREATE MATERIALIZED VIEW unpopulated AS SELECT 1 WITH NO DATA;
            INSERT INTO parent (units) VALUES (3);
            CREATE FUNCTION write_audit() RETURNS trigger LANGUAGE plpgsql
                AS 'BEGIN INSERT INTO audit VALUES (1); RETURN NULL; END';
            CREATE TRIGGER audited AFTER INSERT OR TRUNCATE ON parent EXECUTE FUNCTION write_audit();
            ALTER TABLE parent ENABLE ALWAYS TRIGGER audited;
            CREATE TABLE secured AS SELECT 1 AS tenant;
            ALTER TABLE secured ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
            CREATE POLICY by_tenant ON secured USING (current_setting('app.tenant', true) = tenant::text);
            SET app.tenant = 1""";

    private static final String WRITES = """
            DELETE FROM "Odd ""?'%s"."a.b{"; INSERT INTO parent (units) VALUES (4); INSERT INTO events DEFAULT VALUES;
            UPDATE inherited SET parent_id = 8; REFRESH MATERIALIZED VIEW CONCURRENTLY stale;
            REFRESH MATERIALIZED VIEW unpopulated; TRUNCATE secured""";

    private static List<List<String>> readState(SandboxFixture fixture) {
        return Stream.of(
                        "TABLE \"Odd \"\"?'%s\".\"a.b{\"",
                        "SELECT ctid, * FROM parent",
                        "TABLE unwritten",
                        "TABLE events",
                        "TABLE audit",
                        "TABLE stale",
                        "TABLE secured",
                        "SELECT last_value, is_called FROM parent_id_seq UNION ALL SELECT last_value, is_called FROM events_id_seq",
                        "SELECT relname, relkind, relispopulated, relhasrules, relchecks FROM pg_class ORDER BY oid")
                .map(fixture::queryRows)
                .toList();
    }

    @Test
    void restoresEveryKindOfTableAndRebuildsOnlyWrittenOnes() {
        try (var fixture = new SandboxFixture(POSTGRESQL)) {
            fixture.service.execute(SCHEMA);
            List<List<String>> expected = readState(fixture);
            fixture.sandbox.takeSnapshot();
            fixture.sandbox.restoreSnapshotWhileStopped();
            String physicalQuery = """
                    SELECT pg_relation_filenode('unwritten'), relname, reltuples, relpages,
                        (SELECT count(*) FROM pg_stats WHERE tablename = relname)
                    FROM pg_class WHERE relname IN ('parent', 'audit') ORDER BY relname""";
            List<String> expectedPhysicalState = fixture.queryRows(physicalQuery);
            fixture.service.execute(WRITES + "; ANALYZE audit, parent");

            assertThat(fixture.sandbox.restoreSnapshot()).isFalse();

            assertThat(readState(fixture)).isEqualTo(expected);
            assertThat(fixture.queryRows(physicalQuery)).isEqualTo(expectedPhysicalState);
            fixture.service.execute(WRITES);
            assertThat(fixture.queryRows("TABLE audit")).containsExactly("1");
            assertThatThrownBy(() -> fixture.service.execute("DELETE FROM parent"))
                    .hasMessageContaining("foreign key");
        }
    }

    @Test
    void doesNotReportWriteForTableThatCopyExtendedInBulk() {
        try (var fixture = new SandboxFixture(
                POSTGRESQL, "CREATE TABLE wide AS SELECT repeat('a', 200) FROM generate_series(1, 3000)")) {
            fixture.sandbox.takeSnapshot();

            assertThat(fixture.sandbox.restoreSnapshot()).isFalse();
        }
    }

    @Test
    void keepsPooledSequenceAndDiscardsValuesCachedBySession() {
        try (var fixture = new SandboxFixture(POSTGRESQL, """
                CREATE SEQUENCE pooled INCREMENT 50; CREATE SEQUENCE hi_lo; CREATE SEQUENCE cached CACHE 20;
                CREATE TABLE orders (id int DEFAULT nextval('cached'), number int DEFAULT nextval('pooled'))""")) {
            String query = "SELECT nextval('pooled'), nextval('hi_lo'), nextval('cached')";
            fixture.sandbox.takeSnapshot();
            fixture.queryRows(query);

            fixture.sandbox.restoreSnapshot();
            assertThat(fixture.queryRows(query)).containsExactly("51 2 1");

            fixture.sandbox.restoreSnapshotWhileStopped();
            assertThat(fixture.queryRows(query)).containsExactly("1 1 1");
        }
    }

    @Test
    void rejectsChangeToLargeObjectOfSnapshotOnly() {
        try (var fixture =
                new SandboxFixture(POSTGRESQL, "CREATE TABLE documents AS SELECT lo_from_bytea(0, 'a') AS body")) {
            fixture.sandbox.takeSnapshot();
            fixture.service.execute("UPDATE documents SET body = lo_from_bytea(0, 'b')");
            fixture.sandbox.restoreSnapshotWhileStopped();

            fixture.service.execute("SELECT lo_put(body, 0, 'c') FROM documents");

            assertThatThrownBy(fixture.sandbox::restoreSnapshot)
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("large object");
        }
    }
}
