package io.lockbench.app.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.jdbc.HistorySpool;
import io.lockbench.adapters.jdbc.ServiceDatabase;
import io.lockbench.app.TestServers;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.StepTrace;
import io.lockbench.domain.workload.mix.OperationMix;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.HistoryRows;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.sql.Check;
import io.lockbench.domain.workload.sql.CheckAuditor;
import io.lockbench.domain.workload.sql.CheckPort;
import io.lockbench.domain.workload.sql.Variables;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** Runs checks on PostgreSQL before and after a load, as a role that has only the SELECT privilege. */
class PostgreSqlChecksTest {
    private static final String UUID_TEXT = "3f2a6c1e-8b4d-4e7a-9c55-0d1e2f3a4b5c";
    private static final List<String> CAPTURE_NAMES = List.of("holdId", "ticket", "note", "paid");
    private static final JdbcTemplate SQL = TestServers.getSql(DatabaseEngine.POSTGRESQL);

    @BeforeAll
    static void createTable() {
        SQL.execute("""
                CREATE TYPE check_state AS ENUM ('placed');
                CREATE TABLE check_rows (
                  as_int int, as_numeric numeric(8, 2), as_varchar varchar(9) COLLATE "POSIX", as_uuid uuid,
                  uuid_text text, "holdId" bigint, state check_state);
                INSERT INTO check_rows VALUES (1, 1, '1', '%1$s', '%1$s', 1, 'placed');
                CREATE ROLE check_reader LOGIN PASSWORD 'reader';
                GRANT SELECT ON check_rows TO check_reader""".formatted(UUID_TEXT));
    }

    @AfterAll
    static void dropTable() {
        SQL.execute("DROP TABLE check_rows; DROP TYPE check_state; DROP ROLE check_reader");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "h.id = as_int AND h.user = as_numeric AND h.product = as_varchar",
                "h.id = as_varchar AND h.holdId = as_varchar",
                "h.\"holdId\" = t.\"holdId\" AND h.holdid = as_numeric AND \"user\" = 1",
                "ticket = as_uuid AND paid AND note LIKE 'a_b%' AND h.holdId = as_varchar",
                "ticket = uuid_text AND paid = 'true'",
                "note = E'a\\uFFFDb\\\\u0000?'",
                "h.id < '1.5' AND code = '007'",
                "h.id = :one AND :one = as_varchar AND :missing - :missing IS NULL AND :word IS NOT NULL"
            })
    void conditionIsValidBeforeTheLoadAndMatchesAfterIt(String condition) {
        String query =
                "WITH t AS (SELECT * FROM check_rows) SELECT h.id FROM \"lockbench_history\" h, t WHERE " + condition;

        assertThat(queryRows(query, 0)).isEmpty();
        assertThat(queryRows(query, 2)).hasToString("[{id=1}]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
WHERE ticket = as_uuid AND h.id = :one AND h.status = t.state | Write h.status::text = t.state::text
WHERE code = as_int                                           | Write code::text = as_int::text
WHERE :one > as_varchar                                       | Write :one::numeric > as_varchar::numeric
WHERE h.id = as_varchar GROUP BY code HAVING MIN(h.id) = '9'  | Write h.id::text = as_varchar::text
WHERE ticket = as_uuid AND typo = 1                           | lockbench_history has id,
GROUP BY user HAVING COUNT(*) > 1                             | PostgreSQL reads a bare user
WHERE to = 1                                                  | SELECT h.to FROM
""")
    void rejectsCheckBeforeAndAfterTheLoad(String clauses, String expectedMessage) {
        for (int requestCount : List.of(0, 2)) {
            assertThatThrownBy(
                            () -> queryRows("SELECT 1 FROM lockbench_history h, check_rows t " + clauses, requestCount))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining(expectedMessage);
        }
    }

    @Test
    void rejectsCheckThatRowSecurityWouldFilter() {
        SQL.execute("ALTER TABLE check_rows ENABLE ROW LEVEL SECURITY");
        try {
            for (String tables : List.of("check_rows", "check_rows, lockbench_history")) {
                assertThatThrownBy(() -> queryRows("SELECT 1 FROM " + tables, 0))
                        .isInstanceOf(InvalidInputException.class)
                        .hasMessageContaining("check_rows")
                        .hasMessageEndingWith("BYPASSRLS");
            }
        } finally {
            SQL.execute("ALTER TABLE check_rows DISABLE ROW LEVEL SECURITY");
        }
    }

    @Test
    void captureThatIsNumericInEveryRowIsOrderedAsNumber() {
        assertThat(queryRows("SELECT MAX(holdId) AS last FROM lockbench_history", 10))
                .containsExactly(Map.of("last", 10L));
    }

    @Test
    void runsLaterChecksAfterAnErrorAndKeepsEveryChunk() {
        SequencedMap<String, Check> checks = new LinkedHashMap<>();
        checks.put("error", Check.ofQuery("SELECT 1 / (id - 2) FROM lockbench_history"));
        checks.put("count", Check.ofQuery("SELECT COUNT(DISTINCT id) AS n FROM lockbench_history"));

        List<?> rows = callWithChecks(checks, 10_000, session -> {
            assertThatThrownBy(
                            () -> session.queryRows("error", checks.firstEntry().getValue(), new Variables()))
                    .hasMessageContaining("22012");
            return session.queryRows("count", checks.lastEntry().getValue(), new Variables());
        });

        assertThat(rows).isEqualTo(List.of(Map.of("n", 10_000L)));
    }

    private static List<Map<String, @Nullable Object>> queryRows(String query, int requestCount) {
        Check check = Check.ofQuery(query);
        Variables variables = new Variables()
                .setBuiltIn("one", 1L)
                .setBuiltIn("missing", null)
                .setBuiltIn("word", "a");
        return callWithChecks(Map.of("a", check), requestCount, session -> session.queryRows("a", check, variables));
    }

    /** Only the first request has a ticket, a note and a payment. */
    private static <T> T callWithChecks(Map<String, Check> checks, int requestCount, Function<CheckPort, T> action) {
        OperationMix mix = TestServers.parseScenario("""
                service: {url: 'http://127.0.0.1:1', write.path: /orders, outcomes.placed: 201}
                parameters: {user.range: [1, 1], to.range: [1, 1], code.values: ['007']}
                """).getWorkload().getMix();
        ServerUrl admin =
                TestServers.SERVERS.getDatabase(DatabaseEngine.POSTGRESQL).url();
        ServerUrl reader = new ServerUrl(
                admin.scheme(),
                admin.host(),
                admin.port(),
                "check_reader",
                "reader",
                admin.database(),
                admin.options());
        try (HistorySpool spool = new HistorySpool(
                new HistoryRows(mix, CAPTURE_NAMES, 0),
                new CheckAuditor(checks, DatabaseEngine.POSTGRESQL),
                Set.of())) {
            for (long id = 1; id <= requestCount; id++) {
                StepTrace trace = new StepTrace(1, CAPTURE_NAMES.size());
                trace.setCapture(0, id);
                if (id == 1) {
                    trace.setCapture(1, UUID_TEXT);
                    trace.setCapture(2, "a\0b\\u0000\uD800");
                    trace.setCapture(3, true);
                }
                spool.recordCompletion(
                        new Order(id, 1, 1, 0),
                        OrderResult.of(Reason.PLACED, null).withStepTrace(trace));
            }
            return new ServiceDatabase(Databases.createConnectionFactory(reader), text -> text)
                    .callWithChecks(spool, action);
        }
    }
}
