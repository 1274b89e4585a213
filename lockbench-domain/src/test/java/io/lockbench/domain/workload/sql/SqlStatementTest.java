package io.lockbench.domain.workload.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlStatementTest {
    private static List<String> parseSetup(String... scripts) {
        return SetupScript.parseStatements(Stream.of(scripts).map(SetupItem::of).toList(), DatabaseEngine.MYSQL)
                .stream()
                .map(setup -> setup.statement().formatSql().replaceAll("\\s+", " "))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT :a!=0, :b&1, x&y                  | SELECT ?!=0, ?&1, x&y              | a b
            SELECT 'it\\'s :x', "\\":y", `:z`, :a;   | SELECT 'it\\'s :x', "\\":y", `:z`, ? | a
            SELECT 'a\\\\', :a /* :b's */            | SELECT 'a\\\\', ?                  | a
            SELECT @n:=:a--:b # don't :c             | SELECT @n:=?--?                    | a b
            SELECT :user.id, t.:a, :b.              | SELECT ?, t.?, ?.                  | user.id a b
            SELECT /*+ HINT(t) */ /*!80000 :a */ 1   | SELECT /*+ HINT(t) */ /*!80000 ? */ 1 | a
            SELECT\u00a0:수량                          | SELECT ?                           | 수량
            """)
    void findsParametersOnlyInCode(String sql, String expectedSql, String expectedNames) {
        ParameterizedStatement statement = ParameterizedStatement.parse(sql, DatabaseEngine.MYSQL);

        assertThat(statement.sql()).isEqualTo(expectedSql);
        assertThat(statement.parameterNames()).containsExactly(expectedNames.split(" ", -1));
    }

    @Property(seed = "1", tries = 2_000)
    void tokensConcatenateToAnyAcceptedText(
            @ForAll
                    @StringLength(max = 12)
                    @Chars({'\'', '"', '`', '\\', '/', '*', '!', '-', '#', ':', ';', 'a', ' ', '\n'})
                    String sql) {
        try {
            assertThat(SqlScanner.scanTokens(sql, DatabaseEngine.MYSQL).stream()
                            .map(SqlToken::text)
                            .collect(joining()))
                    .isEqualTo(sql);
        } catch (InvalidInputException unclosed) {
            assertThat(sql).containsAnyOf("'", "\"", "`", "/*");
        }
    }

    @Property(seed = "1")
    void quotedTextIsNeverCode(
            @ForAll @Chars({'\'', '"', '\\', '/', '*', '-', '#', ':', ';', '?', 'a', ' ', '\n', '‘'}) String text) {
        String literal = "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";

        assertThat(ParameterizedStatement.parse("SELECT " + literal + ", :a", DatabaseEngine.MYSQL)
                        .sql())
                .isEqualTo("SELECT " + literal + ", ?");
    }

    @Test
    void splitsDumpAndRedirectsItToOwnSchema() {
        String dump = """
                /*M!999999\\- enable the sandbox mode */
                -- Host: db; it's a comment
                SET @@SESSION.SQL_LOG_BIN= 0;
                CREATE DATABASE /*!32312 IF NOT EXISTS*/ `shop` /*!40100 DEFAULT CHARACTER SET latin1 */;
                USE `shop`;
                INSERT INTO t VALUES ('a;b');
                DELIMITER $$
                /*!50003 CREATE*/ /*!50017 DEFINER=`root`@`%`*/ /*!50003 TRIGGER g BEGIN DO 1; END*/$$
                CREATE DEFINER = root@127.0.0.1 PROCEDURE p() BEGIN DO 2; END$$
                DELIMITER ;
                CREATE TABLE u (definer INT CHECK (definer = 1))
                """;

        assertThat(parseSetup(dump))
                .containsExactly(
                        "ALTER DATABASE /*!40100 DEFAULT CHARACTER SET latin1 */",
                        "INSERT INTO t VALUES ('a;b')",
                        "/*!50003 CREATE*/ /*!50017 */ /*!50003 TRIGGER g BEGIN DO 1; END*/",
                        "CREATE PROCEDURE p() BEGIN DO 2; END",
                        "CREATE TABLE u (definer INT CHECK (definer = 1))");
    }

    @Test
    void keepsStoredProgramWholeWithoutDelimiterCommand() {
        assertThat(parseSetup("DO 1; CREATE PROCEDURE p() BEGIN DO 2; DO 3; END", "DO 4"))
                .containsExactly("DO 1", "CREATE PROCEDURE p() BEGIN DO 2; DO 3; END", "DO 4");
    }

    @Test
    void removesEveryDefinerAndRedirectsAlterDatabase() {
        assertThat(parseSetup(
                        "ALTER DATABASE shop CHARSET latin1; ALTER DATABASE CHARSET ascii",
                        "CREATE DEFINER=a PROCEDURE p() DO 1; CREATE DEFINER=a PROCEDURE q() DO 2"))
                .containsExactly(
                        "ALTER DATABASE CHARSET latin1",
                        "ALTER DATABASE CHARSET ascii",
                        "CREATE PROCEDURE p() DO 1; CREATE PROCEDURE q() DO 2");
    }

    @Test
    void rejectsSetupOfTwoDatabases() {
        assertThatThrownBy(() -> parseSetup("USE a", "USE b")).isInstanceOf(InvalidInputException.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/* done */ COMMIT",
                "# undo\nrollback",
                "/*!50000 BEGIN */",
                "SET @@session.autocommit = 1",
                "DO 1; DO 2",
                "-- only a comment",
                "SELECT 'unclosed",
                "SELECT ‘a’",
                "SELECT ?",
                "stock FROM products",
                "INSERT INTO t VALUES (1"
            })
    void rejectsInvalidStep(String sql) {
        assertThatThrownBy(() -> SqlValidator.checkStep(sql, DatabaseEngine.MYSQL))
                .isInstanceOf(InvalidInputException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ROLLBACK TO SAVEPOINT a", "(SELECT 1);", "SELECT 'COMMIT; (‘?’'", "SELECT begin FROM t"})
    void acceptsValidStep(String sql) {
        assertThatCode(() -> SqlValidator.checkStep(sql, DatabaseEngine.MYSQL)).doesNotThrowAnyException();
    }

    @Test
    void rejectsOnlyCommentThatIncludesFoldedLine() {
        assertThatThrownBy(() -> SqlValidator.checkFoldedComments(
                        "SELECT 1 -- lock FOR UPDATE",
                        List.of("- SELECT 1 -- lock", "  FOR UPDATE"),
                        DatabaseEngine.MYSQL))
                .isInstanceOf(InvalidInputException.class);
        assertThatThrownBy(() -> SqlValidator.checkFoldedComments(
                        "SELECT 1 -- FOR UPDATE", List.of("SELECT 1", "--", "FOR UPDATE"), DatabaseEngine.MYSQL))
                .isInstanceOf(InvalidInputException.class);
        assertThatCode(() -> SqlValidator.checkFoldedComments(
                        "SELECT 1 FOR UPDATE -- it's locked",
                        List.of("- 'SELECT 1", "  FOR UPDATE -- it''s locked'"),
                        DatabaseEngine.MYSQL))
                .doesNotThrowAnyException();
    }
}
