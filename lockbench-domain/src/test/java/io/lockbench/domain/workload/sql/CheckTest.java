package io.lockbench.domain.workload.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.workload.order.DatabaseEngine;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckTest {
    @ParameterizedTest
    @CsvSource({
        "SELECT :sold_out = 0, true",
        "SELECT :PLACED = 0, true",
        "SELECT :failed = 0, true",
        "SELECT :stock_after >= 0, false"
    })
    void everyStatusCountDependsOnOutcomes(String sql, boolean expected) {
        assertThat(Check.ofQuery(sql).dependsOnOutcomes(DatabaseEngine.MYSQL)).isEqualTo(expected);
    }
}
