package io.lockbench.domain.workload.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostgreSqlStatementTest {
    private static final DatabaseEngine ENGINE = DatabaseEngine.POSTGRESQL;

    private static List<String> parseSetup(String script) {
        return SetupScript.parseStatements(List.of(SetupItem.of(script)), ENGINE).stream()
                .map(setup -> setup.statement().formatSql()
                        + setup.statement().findCopyData().map("|"::concat).orElse(""))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '~', textBlock = """
            SELECT :a::int, x::text, :u.id::uuid       @ SELECT ?::int, x::text, ?::uuid      @ a u.id
            SELECT d ?| :a, d ?:b, :c?'k', d #> :d     @ SELECT d ??| ?, d ???, ? ??'k', d #> ? @ a b c d
            SELECT v[1:n], v[:a], v[lo:hi], ARRAY[:b]  @ SELECT v[1:n], v[?], v[lo:hi], ARRAY[?] @ a b
            SELECT 'a\\', :a, e'\\':x', date'\\', :b   @ SELECT 'a\\', ?, e'\\':x', date'\\', ? @ a b
            SELECT $$:x$$, $t$ $$:y $t$, a$b$, :a      @ SELECT $$:x$$, $t$ $$:y $t$, a$b$, ? @ a
            SELECT ":x\\"/* /* :y */ :z */:a--:b       @ SELECT ":x\\" ?                      @ a
            """)
    void findsParametersOnlyInCode(String sql, String expectedSql, String expectedNames) {
        ParameterizedStatement statement = ParameterizedStatement.parse(sql, ENGINE);

        assertThat(statement.sql()).isEqualTo(expectedSql);
        assertThat(statement.parameterNames()).containsExactly(expectedNames.split(" ", -1));
    }

    @Provide
    Arbitrary<String> createTexts() {
        return Arbitraries.of(
                        "'",
                        "\"",
                        "\\",
                        "/*",
                        "*/",
                        "--",
                        "$$",
                        "$t$",
                        "e",
                        ":",
                        ":a",
                        ";",
                        "?",
                        "(",
                        "[",
                        " ",
                        "\n",
                        "\\.",
                        "copy t from stdin",
                        "begin atomic ",
                        "end")
                .list()
                .ofMaxSize(10)
                .map(parts -> String.join("", parts));
    }

    @Property(seed = "1", tries = 2_000)
    void tokensConcatenateToAnyAcceptedText(@ForAll("createTexts") String sql) {
        try {
            assertThat(SqlScanner.scanTokens(sql, ENGINE).stream()
                            .map(SqlToken::text)
                            .collect(joining()))
                    .isEqualTo(sql);
        } catch (SqlSyntaxException unclosed) {
            assertThat(sql).containsAnyOf("'", "\"", "$", "/*");
        }
    }

    @Property(seed = "1", tries = 500)
    void quotedTextIsNeverCode(@ForAll("createTexts") String text) {
        for (String quoted : List.of(
                "'" + text.replace("'", "''") + "'",
                "E'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'",
                "\"" + text.replace("\"", "\"\"") + "\"",
                "$body$" + text + "$body$")) {
            assertThat(ParameterizedStatement.parse("SELECT " + quoted + ", :a;", ENGINE)
                            .fragments())
                    .containsExactly("SELECT " + quoted + ", ", "");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            WITH a AS (SELECT 1 FROM t FOR NO KEY UPDATE) SELECT * FROM a FOR UPDATE | READ
            WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a                       | WRITE
            WITH a AS (DELETE FROM t RETURNING id) SELECT count(*) FROM a            | NESTED_WRITE
            MERGE INTO t USING u ON true WHEN MATCHED THEN DELETE                    | WRITE
            DO $$ BEGIN END $$                                                       | TRANSACTIONAL_CALL
            TRUNCATE t                                                               | TRANSACTIONAL_DDL
            LOCK TABLE t                                                             | READ
            ROLLBACK TO a                                                            | TRANSACTION_CONTROL
            """)
    void classifiesStatement(String sql, StatementKind expectedKind) {
        assertThat(ParameterizedStatement.parse(sql, ENGINE).kind()).isEqualTo(expectedKind);
    }

    @Test
    void findsOnlyParametersWhoseTypeAColumnDetermines() {
        String sql =
                "SELECT :a = :b, c = :c + 1, 1 + :d = c, c <= :e FROM t WHERE c = :f AND :g <> c AND c IN (:h, 1, :i)";

        assertThat(ParameterizedStatement.parse(sql, ENGINE).comparedIndexes()).containsOnly(5, 6, 7, 8);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "END",
                "abort",
                "BEGIN ISOLATION LEVEL SERIALIZABLE",
                "COMMIT AND CHAIN",
                "PREPARE TRANSACTION 'a'",
                "SET SESSION search_path = a",
                "RESET ALL",
                "SELECT $1",
                "SELECT 1 WHERE id = ?",
                "SELECT $a$ text $b$",
                "SELECT /* /* */ 1",
                "COPY t TO stdout",
                "\\dt"
            })
    void rejectsInvalidStep(String sql) {
        assertThatThrownBy(() -> SqlValidator.checkStep(sql, ENGINE)).isInstanceOf(InvalidInputException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ROLLBACK TO a", "SELECT d ? 'a', d ?& :b, d @? '$1'", "SET LOCAL lock_timeout = 1"})
    void acceptsValidStep(String sql) {
        assertThatCode(() -> SqlValidator.checkStep(sql, ENGINE)).doesNotThrowAnyException();
    }

    @Test
    void splitsDumpAndSkipsWhatRefersToSourceServer() {
        assertThat(parseSetup("""
                \\restrict key1
                SET transaction_timeout = 0;
                SELECT pg_catalog.set_config('search_path', '', false);
                DROP TABLE public.t;
                CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN a THEN 1 END; END;
                ALTER FUNCTION f() OWNER TO app;
                ALTER TABLE t RENAME owner TO holder;
                COPY t (a) FROM stdin;
                it's; --
                \\\\.
                \\.
                GRANT ALL ON t TO app;
                DROP TABLE t;
                """))
                .containsExactly(
                        "CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN a THEN 1 END; END",
                        "ALTER TABLE t RENAME owner TO holder",
                        "COPY t (a) FROM stdin|it's; --\n\\\\.\n",
                        "DROP TABLE t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\\i other.sql", "COPY t FROM stdin", "\\connect a\n\\connect b"})
    void rejectsInvalidSetup(String script) {
        assertThatThrownBy(() -> parseSetup(script)).isInstanceOf(InvalidInputException.class);
    }

    @Test
    void appliesPolicyOfNamedRoleToRunRole() {
        assertThat(parseSetup("""
                ALTER TABLE ONLY public.t FORCE ROW LEVEL SECURITY;
                CREATE POLICY p ON public.t FOR INSERT TO app, "Web" WITH CHECK (a SIMILAR TO 'b');
                CREATE POLICY q ON public.unforced TO reader;
                """))
                .endsWith(
                        "CREATE POLICY p ON public.t FOR INSERT TO CURRENT_USER WITH CHECK (a SIMILAR TO 'b')",
                        "CREATE POLICY q ON public.unforced TO CURRENT_USER");
    }

    @Test
    void rejectsForcedPoliciesOfDifferentRoles() {
        String policies = "CREATE POLICY p ON t TO app USING (a); CREATE POLICY q ON t TO admin USING (true);";
        String force = "ALTER TABLE ONLY public.t FORCE ROW LEVEL SECURITY;";

        for (String script : List.of(policies + force, force + policies)) {
            assertThatThrownBy(() -> parseSetup(script)).hasMessageContaining("different roles (app; admin)");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POSTGRESQL | ALTER ROLE CURRENT_USER PASSWORD 'secret'
            POSTGRESQL | alter user app SET statement_timeout = 1
            MYSQL      | SET PASSWORD = 'secret'
            MYSQL      | /*!80000 ALTER USER USER() IDENTIFIED BY 'secret' */
            """)
    void rejectsAccountChangeInSetupAndStep(DatabaseEngine engine, String sql) {
        assertThatThrownBy(() -> SetupScript.parseStatements(List.of(SetupItem.of(sql)), engine))
                .hasMessageContaining("changes a database account")
                .hasMessageNotContaining("secret");
        assertThatThrownBy(() -> SqlValidator.checkStep(sql, engine))
                .hasMessageContaining("changes a database account");
    }
}
