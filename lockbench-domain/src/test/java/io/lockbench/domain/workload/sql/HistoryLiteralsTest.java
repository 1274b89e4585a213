package io.lockbench.domain.workload.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.workload.order.DatabaseEngine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryLiteralsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
SELECT id FROM lockbench_history WHERE status = 'a' OR STATUS <> 'b'                             | [a, b]
SELECT SUM(status NOT IN ('a', 'b')), 'c' FROM lockbench_history                                 | [a, b]
SELECT IF(status = 'a', 'b', 'c') FROM `lockbench_history`                                       | [a]
SELECT status 'alias' FROM lockbench_history                                                     | []
SELECT 1 FROM lockbench_history AS h JOIN orders o USING (id) WHERE h.status = 'a' AND o.status = 'b' | [a]
SELECT 1 FROM lockbench_history WHERE id IN (SELECT id FROM orders WHERE status = 'a')           | []
""")
    void findsOnlyLiteralsComparedWithTheHistoryColumn(String sql, String expectedLiterals) {
        assertThat(HistoryLiterals.findLiterals(sql, "status", DatabaseEngine.MYSQL))
                .hasToString(expectedLiterals);
    }

    @Test
    void findsLiteralsInPostgreSqlSyntax() {
        String sql = "SELECT 1 FROM \"lockbench_history\" WHERE \"status\" = ANY (ARRAY['a', 'b', $x$c$x$])";

        assertThat(HistoryLiterals.findLiterals(sql, "status", DatabaseEngine.POSTGRESQL))
                .containsExactly("a", "b", "c");
    }
}
