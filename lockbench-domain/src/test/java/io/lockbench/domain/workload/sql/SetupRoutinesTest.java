package io.lockbench.domain.workload.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.Origin;
import io.lockbench.domain.operation.OperationInfo;
import io.lockbench.domain.operation.RaceRole;
import io.lockbench.domain.workload.SqlSpecs;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SetupRoutinesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            POSTGRESQL | CREATE OR REPLACE FUNCTION public."Buy"(stable int) RETURNS int AS $$ stable $$ | SELECT public."Buy"(1) | FUNCTION_CALL
            POSTGRESQL | CREATE FUNCTION buy() RETURNS int AS $$ SELECT 1 $$ STABLE | SELECT buy() | READ
            POSTGRESQL | CREATE FUNCTION buy() RETURNS int AS $$ SELECT 1 $$ | SELECT now() AS buy, 'buy()' | READ
            POSTGRESQL | CREATE FUNCTION buy() RETURNS int AS $$ SELECT 1 $$ | UPDATE t SET n = BUY() | NESTED_WRITE
            MYSQL | CREATE DEFINER=`root`@`localhost` FUNCTION `buy`() RETURNS INT RETURN 1 | DO buy() | FUNCTION_CALL
            MYSQL | DO 1 | WITH q AS (SELECT 1 AS n) SELECT INSERT(n, 1, 1, 7) FROM q | READ
            MYSQL | CREATE PROCEDURE p() DO 1; CREATE FUNCTION IF NOT EXISTS buy() RETURNS INT RETURN 1 | SELECT buy() | FUNCTION_CALL
            """)
    void classifiesStatementByFunctionsOfSetup(
            DatabaseEngine engine, String setup, String sql, StatementKind expected) {
        SetupRoutines routines = SetupRoutines.parseSetup(List.of(SetupItem.of(setup)), engine);

        assertThat(ParameterizedStatement.parse(sql, engine, routines).kind()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            POSTGRESQL | CREATE FUNCTION f() RETURNS int AS 'SELECT n FROM t' | SELECT f() | false
            POSTGRESQL | CREATE FUNCTION f() RETURNS int AS $$ SELECT 1 FROM t FOR UPDATE; SET x = 1 $$ | SELECT f() | false
            POSTGRESQL | CREATE FUNCTION f() RETURNS int AS $$ /* DELETE FROM t */ RAISE 'cannot insert into it' $$ | SELECT f() | false
            POSTGRESQL | CREATE FUNCTION "F"() RETURNS int AS $$ EXECUTE format('UPDATE %I SET n = 1', t) $$ | SELECT "F"() | true
            POSTGRESQL | CREATE PROCEDURE p() AS $$ PERFORM s.f() $$; CREATE FUNCTION s.f() RETURNS int AS 'INSERT INTO t VALUES (1)' | CALL p() | true
            POSTGRESQL | CREATE FUNCTION f() RETURNS int AS 'SELECT g()'; CREATE FUNCTION g() RETURNS int AS 'SELECT f()' | SELECT f() | false
            POSTGRESQL | SELECT 1 | DO $$ BEGIN UPDATE t SET n = 1; END $$ | true
            POSTGRESQL | SELECT 1 | DO $$ BEGIN PERFORM pg_sleep(1); END $$ | false
            MYSQL | CREATE PROCEDURE p() SELECT 1; CREATE PROCEDURE q() REPLACE INTO t VALUES (1) | CALL p() | false
            MYSQL | CREATE PROCEDURE p() SELECT 1; CREATE PROCEDURE q() REPLACE INTO t VALUES (1) | CALL q | true
            POSTGRESQL | CREATE FUNCTION f() RETURNS int AS $$ CREATE TEMP TABLE t (n int); INSERT INTO t SELECT 1 $$ | SELECT f() | false
            POSTGRESQL | CREATE FUNCTION f() RETURNS int AS $$ RAISE DEBUG '-- x'; UPDATE t SET n = 1 $$ | SELECT f() | true
            POSTGRESQL | CREATE FUNCTION f() RETURNS int AS 'SELECT 1'; CREATE FUNCTION f(n int) RETURNS int AS 'DELETE FROM t' | SELECT f() | false
            MYSQL | CREATE PROCEDURE p() INSERT t VALUES (1) | CALL p() | true
            MYSQL | CREATE PROCEDURE p() DELETE t FROM t JOIN u | CALL p() | true
            MYSQL | CREATE PROCEDURE p() SELECT REPLACE(a, 'b', 'c'), INSERT(a, 1, 1, 'b') FROM (SELECT 1) t | CALL p() | false
            MYSQL | CREATE FUNCTION f() RETURNS INT READS SQL DATA RETURN (SELECT n FROM t) | SELECT f() | false
            """)
    void findsWritesInCodeOfRoutines(DatabaseEngine engine, String setup, String sql, boolean expected) {
        SetupRoutines routines = SetupRoutines.parseSetup(List.of(SetupItem.of(setup)), engine);

        assertThat(routines.hasVisibleWrite(List.of(ParameterizedStatement.parse(sql, engine, routines))))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POSTGRESQL | CREATE TEMP TABLE IF NOT EXISTS r (n INT); INSERT INTO r SELECT n FROM t; TRUNCATE r | false
            POSTGRESQL | CREATE TEMP TABLE r AS SELECT n FROM t; UPDATE t SET n = r.n + 1 FROM r | true
            MYSQL | CREATE TEMPORARY TABLE `r` (n INT); INSERT INTO r SELECT n FROM t; DROP TEMPORARY TABLE r | false
            MYSQL | CREATE TEMPORARY TABLE r (n INT); INSERT INTO t SELECT n FROM r | true
            MYSQL | CREATE TEMPORARY TABLE r (n INT); UPDATE r JOIN t USING (id) SET t.n = r.n | true
            MYSQL | CREATE TEMPORARY TABLE r (n INT); UPDATE r, t SET t.n = r.n | true
            MYSQL | CREATE TEMPORARY TABLE r (n INT); DELETE FROM r, t USING r JOIN t | true
            MYSQL | CREATE TEMPORARY TABLE r (n INT); UPDATE r AS x SET n = 1; DELETE FROM r WHERE n = 1 | false
            POSTGRESQL | CREATE TEMP TABLE r (n INT); ALTER TABLE t ADD COLUMN m INT | true
            POSTGRESQL | CREATE TEMP TABLE r (n INT); TRUNCATE "r", t | true
            POSTGRESQL | CREATE TEMP TABLE r (n INT); INSERT INTO r.t VALUES (1) | true
            POSTGRESQL | CREATE TEMP TABLE r (n INT); CREATE INDEX ON r (n); DROP TABLE IF EXISTS r | false
            POSTGRESQL | CREATE TEMP TABLE r AS WITH u AS (UPDATE t SET n = 1 RETURNING n) SELECT n FROM u | true
            POSTGRESQL | CREATE TEMP TABLE r (n INT) ON COMMIT DELETE ROWS | false
            POSTGRESQL | EXPLAIN UPDATE t SET n = 0 | false
            POSTGRESQL | EXPLAIN (ANALYZE, BUFFERS) UPDATE t SET n = 0 | true
            """)
    void ignoresStepsThatChangeNoSharedTable(DatabaseEngine engine, String script, boolean expected) {
        List<ParameterizedStatement> statements = Stream.of(script.split("; "))
                .map(sql -> ParameterizedStatement.parse(sql, engine, SetupRoutines.NONE))
                .toList();

        assertThat(SetupRoutines.NONE.hasVisibleWrite(statements)).isEqualTo(expected);
    }

    @Test
    void functionCallAndFinallyStepAreEvidenceOfRaceAndPlainReadIsNot() {
        List<SetupItem> setup =
                List.of(SetupItem.of("CREATE FUNCTION buy() RETURNS INT BEGIN DELETE FROM t; RETURN 1; END"));
        Map<String, SqlOperation> operations = Map.of(
                "buy",
                createOperation("SELECT buy()"),
                "release",
                new SqlOperation(
                        null,
                        null,
                        null,
                        null,
                        List.of(new Step("SELECT 1", null, null)),
                        List.of(new Step("DELETE FROM t", null, null)),
                        Origin.UNKNOWN),
                "report",
                createOperation("SELECT COUNT(*) FROM t"));

        assertThat(SqlSpecs.createSpec(operations, Map.of())
                        .withSetup(setup)
                        .getMix()
                        .listOperations())
                .filteredOn(operation -> operation.raceRole() == RaceRole.WRITER)
                .extracting(OperationInfo::name)
                .containsExactlyInAnyOrder("buy", "release");
    }

    private static SqlOperation createOperation(String sql) {
        return new SqlOperation(null, null, null, null, List.of(new Step(sql, null, null)), List.of(), Origin.UNKNOWN);
    }
}
