package io.lockbench.domain.workload.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class LiteralRemoverTest {
    private static final String MARK = "[truncated]";

    /** Only literals and comments contain these. */
    private static final Pattern SECRET = Pattern.compile("[Zz\\d한]");

    private static final List<String> TEMPLATES = List.of(
            "SELECT a, @ FROM t WHERE b=@ AND c IN (@,@) OR d BETWEEN @ AND @ LIMIT @",
            "INSERT INTO t (a, b) VALUES (@, f(@)), (@, @) RETURNING @",
            "UPDATE t SET a = a-@, b = CASE WHEN c > @ THEN @ END WHERE d IN (SELECT e FROM u WHERE f LIKE @)",
            "CALL p(@,@,@)");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            MYSQL      | SELECT p1_0.id FROM `t` p1_0 WHERE a = 'x''y' AND b = "z"  | SELECT p1_0.id FROM `t` p1_0 WHERE a = ? AND b = ?
            MYSQL      | DO 1, -2.5e-3, .5, 1.e5, 0x1F, x'1F', b'1', _utf8mb4 'a', N'a'  | DO ?, ?, ?, ?, ?, ?, ?, ?, ?
            MYSQL      | /* id=1 */ SELECT /*+ BKA(t) */  a - 1, a-1 # note     | SELECT a - ?, a-?
            MYSQL      | UPDATE t SET a = null, b = TRUE WHERE c IS NOT NULL;   | UPDATE t SET a = ?, b = ? WHERE c IS NOT NULL
            MYSQL      | SELECT a IN (1, 2), (b) FROM t WHERE (c, d) IN ((1, 2)) | SELECT a IN (...), (b) FROM t WHERE (c, d) IN (...)
            MYSQL      | insert t values(1, now()), (2, now()) on duplicate key update a = values(a) | insert t values (...) on duplicate key update a = values(a)
            MYSQL      | DO a IN (SELECT b FROM t WHERE c IN (1, 2))            | DO a IN (SELECT b FROM t WHERE c IN (...))
            POSTGRESQL | SELECT "a", $12, $tag$ it's $tag$, E'\\'', U&'a', 1_000 | SELECT "a", ?, ?, ?, ?, ?
            POSTGRESQL | SELECT f(('5'::int4), ('a')), f('a'), '1'::uuid LIMIT ('5'::int8) | SELECT f(?, ?), f(?), ?::uuid LIMIT ?
            POSTGRESQL | INSERT INTO t VALUES (('1'::int4), (NULL)), (('2'::int4), ('b')) | INSERT INTO t VALUES (...)
            POSTGRESQL | SELECT a = ANY (ARRAY[1, 2]) /* a /* b */ c */ -- d     | SELECT a = ANY (ARRAY[...])
            """)
    void removesLiterals(DatabaseEngine engine, String sql, String expected) {
        assertThat(LiteralRemover.removeLiterals(sql, engine, false)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(1, 2", "(1, 2), (3, 'a", "(1, 2),", "(1, 2), (", "(1, 2), (3, f(4,", "(1, 2) /* a"})
    void truncatedListsAreEqual(String rows) {
        assertThat(LiteralRemover.removeLiterals("INSERT t VALUES " + rows, DatabaseEngine.MYSQL, true))
                .isEqualTo("INSERT t VALUES (...) " + MARK);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            MYSQL      | SELECT 'a\\', 'secret'
            MYSQL      | SELECT 'a\\', 'secret # a'
            POSTGRESQL | SELECT 'a\\' secret'
            POSTGRESQL | SELECT 'a\\' secret \\' a'
            """)
    void removesStringsOfSessionWithOtherBackslashSetting(DatabaseEngine engine, String sql) {
        assertThat(LiteralRemover.removeLiterals(sql, engine, false))
                .startsWith("SELECT ?")
                .doesNotContain("secret");
    }

    @ParameterizedTest
    @EnumSource(DatabaseEngine.class)
    void noLiteralSurvivesAtAnyTruncation(DatabaseEngine engine) {
        Random random = new Random(17);
        for (int index = 0; index < 100; index++) {
            String template = TEMPLATES.get(index % TEMPLATES.size());
            String sql = Pattern.compile("@")
                    .matcher(template)
                    .replaceAll(_ -> Matcher.quoteReplacement(generateLiteral(random, engine)));

            assertThat(LiteralRemover.removeLiterals(sql, engine, false))
                    .as(sql)
                    .isEqualTo(LiteralRemover.removeLiterals(template.replace("@", "1"), engine, false));
            for (int length = 0; length < sql.length(); length++) {
                String prefix = sql.substring(0, length);
                assertThat(LiteralRemover.removeLiterals(prefix, engine, true))
                        .as(prefix)
                        .endsWith(MARK)
                        .doesNotContainPattern(SECRET);
            }
        }
    }

    @Test
    void longStatementDoesNotOverflowStack() {
        String sql = "INSERT t VALUES " + "(1, f('a')), ".repeat(20_000) + "(1, 2)";

        assertThat(LiteralRemover.removeLiterals(sql, DatabaseEngine.POSTGRESQL, false))
                .isEqualTo("INSERT t VALUES (...)");
    }

    private static String generateLiteral(Random random, DatabaseEngine engine) {
        List<String> fragments = List.of(
                "Z", " ", "'", "\"", "`", "\\", "--", "#", "/*", "*/", "$$", "\n", ";", ")", "(", "’", "한", "7");
        String text = random.ints(random.nextInt(8), 0, fragments.size())
                .mapToObj(index -> fragments.get(index) + "z")
                .collect(joining());
        String escaped = text.replace("\\", "\\\\").replace("'", "\\'").replace("\"", "\\\"");
        int number = random.nextInt(100_000);
        List<String> literals = new ArrayList<>(
                List.of("" + number, number + ".25", number + "e-7", "0x" + number + "F", "X'7" + number + "'"));
        literals.addAll(
                engine == DatabaseEngine.MYSQL
                        ? List.of(
                                "'" + escaped + "'",
                                '"' + escaped + '"',
                                "_binary'" + escaped + "'",
                                "'" + text.replace("\\", "").replace("'", "''") + "'")
                        : List.of(
                                "'" + text.replace("'", "''") + "'",
                                "E'" + escaped + "'",
                                "$q$" + text + "$q$",
                                "('" + number + "'::bigint)",
                                "$" + number));
        return literals.get(random.nextInt(literals.size()));
    }
}
