package io.lockbench.adapters.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.workload.order.DatabaseEngine;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportedTextTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MYSQL      | DELETE FROM `lockbench_0123456789abcdef`.products  | DELETE FROM products
            MYSQL      | DELETE FROM `lockbench_0123456789abcdef_products`  | DELETE FROM products
            MYSQL      | DROP SCHEMA `lockbench_0123456789abcdef_17`        | DROP SCHEMA `lockbench`
            POSTGRESQL | DELETE FROM "lockbench_0123456789abcdef_17"."t"    | DELETE FROM "t"
            POSTGRESQL | DELETE FROM lockbench_history                      | DELETE FROM lockbench_history
            """)
    void removesNamesThatDifferBetweenTrials(DatabaseEngine engine, String sql, String expected) {
        assertThat(ReportedText.normalizeStatement(sql, engine, false)).isEqualTo(expected);
    }
}
