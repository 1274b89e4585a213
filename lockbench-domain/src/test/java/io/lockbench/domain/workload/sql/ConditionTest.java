package io.lockbench.domain.workload.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.operation.AttemptFailedException;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConditionTest {
    private static boolean evaluateCondition(String condition) {
        Variables variables =
                new Variables().setBuiltIn("units", 1).setBuiltIn("product", 7).setBuiltIn("rows", 1);
        variables.setColumns(List.of(
                new Variables.Column("units", 100),
                new Variables.Column("product", new BigDecimal("7.00")),
                new Variables.Column("missing", null),
                new Variables.Column("price", new BigDecimal("0.50")),
                new Variables.Column("label", "it's <b>"),
                new Variables.Column("owner", BinaryValue.of("ab".getBytes(UTF_8))),
                new Variables.Column("high", BinaryValue.of(new byte[] {(byte) 0x80})),
                new Variables.Column("day", new TemporalValue("2024-03-01")),
                new Variables.Column("midnight", new TemporalValue("2024-03-01 00:00:00.000")),
                new Variables.Column("elapsed", new TemporalValue("100:00:00")),
                new Variables.Column(
                        "term", new TypedValue(new IntervalValue("1 mon -2 days +03:00:00.5"), "interval")),
                new Variables.Column("quota", new TypedValue(new IntervalValue("9 days"), "interval")),
                new Variables.Column("address", new OpaqueValue("10.0.0.9")),
                new Variables.Column("rows", null),
                new Variables.Column("twice", 1),
                new Variables.Column("TWICE", 2)));
        return Condition.parse(condition).isMet(variables);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            missing == NULL              | true
            missing != null              | false
            price == NULL                | false
            price != NULL                | true
            missing == missing           | false
            missing != 1                 | true
            missing < 1                  | false
            price == 0.5                 | true
            :price > FALSE               | true
            '0.500' == price             | true
            product == 7                 | true
            'it''s <b>' == label         | true
            label == 'it\\'s <b>'        | true
            owner == 'ab'                | true
            high > owner                 | true
            day == midnight              | true
            '2024-3-1 00:00:01' > day    | true
            term > quota                 | true
            term == '675:00:00.5'        | true
            '1 week 48 hours' == quota   | true
            quota > '-1 years'           | true
            quota < 'infinity'           | true
            address == '10.0.0.9'        | true
            elapsed > '99:59'            | true
            elapsed > '-200:00:00'       | true
            """)
    void comparesBySqlType(String condition, boolean expected) {
        assertThat(evaluateCondition(condition)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "price < NULL",
                "price + 1 > 2",
                "price = 1",
                "prise > 1",
                "units > 0",
                "rows == NULL",
                "twice > 0"
            })
    void rejectsMalformedUnknownOrAmbiguousCondition(String condition) {
        assertThatThrownBy(() -> evaluateCondition(condition)).isInstanceOf(InvalidInputException.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "price > label",
                "day > elapsed",
                "day > 5",
                "owner == 1",
                "quota > '1 day ago'",
                "address < '10.0.0.10'"
            })
    void failsOrderIfTypesCannotBeCompared(String condition) {
        assertThatThrownBy(() -> evaluateCondition(condition)).isInstanceOf(AttemptFailedException.class);
    }
}
